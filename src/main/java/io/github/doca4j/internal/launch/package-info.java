/** Launches of kernels, from the host's queue to their end. Not API. */
@NullMarked
package io.github.doca4j.internal.launch;

import org.jspecify.annotations.NullMarked;
