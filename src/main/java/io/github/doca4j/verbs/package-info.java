/** Queue pairs on which kernels post work requests, starting from a {@link io.github.doca4j.verbs.VerbsContext}. */
@NullMarked
package io.github.doca4j.verbs;

import org.jspecify.annotations.NullMarked;
