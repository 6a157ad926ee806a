/** Queues of short messages between Java and kernels. */
@NullMarked
package io.github.doca4j.comch;

import org.jspecify.annotations.NullMarked;
