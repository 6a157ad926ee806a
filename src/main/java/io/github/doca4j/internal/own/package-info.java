/** The ownership graph, and closing it in order. Not API. */
@NullMarked
package io.github.doca4j.internal.own;

import org.jspecify.annotations.NullMarked;
