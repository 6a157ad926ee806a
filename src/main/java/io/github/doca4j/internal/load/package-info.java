/** Finds and loads a DOCA install or the emulator. Not API. */
@NullMarked
package io.github.doca4j.internal.load;

import org.jspecify.annotations.NullMarked;
