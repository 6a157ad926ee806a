/** Deadlines, locks, settings, loggers and other parts that know nothing of DOCA. Not API. */
@NullMarked
package io.github.doca4j.internal.base;

import org.jspecify.annotations.NullMarked;
