/** Calls into GPI, whose C types are not public, and the checks that make those safe. */
@NullMarked
package io.github.doca4j.internal.gpi;

import org.jspecify.annotations.NullMarked;
