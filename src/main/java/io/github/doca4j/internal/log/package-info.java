/** Carries DOCA's log lines to Log4j. Not API. */
@NullMarked
package io.github.doca4j.internal.log;

import org.jspecify.annotations.NullMarked;
