/** Flight Recorder events. */
@NullMarked
package io.github.doca4j.internal.jfr;

import org.jspecify.annotations.NullMarked;
