/** Checks Java calls against an app's C signatures, converts their arguments and makes them. Not API. */
@NullMarked
package io.github.doca4j.internal.call;

import org.jspecify.annotations.NullMarked;
