/** Writes Java source from an app's manifest. Not API. */
@NullMarked
package io.github.doca4j.generate;

import org.jspecify.annotations.NullMarked;
