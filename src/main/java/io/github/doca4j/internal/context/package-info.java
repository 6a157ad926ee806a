/** A started DPA context, with its heap, faults and launches. Not API. */
@NullMarked
package io.github.doca4j.internal.context;

import org.jspecify.annotations.NullMarked;
