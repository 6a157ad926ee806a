/** Event-driven DPA programs: threads, their completions, and the memory that they work in. */
@NullMarked
package io.github.doca4j.dpa;

import org.jspecify.annotations.NullMarked;
