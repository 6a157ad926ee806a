/** Reads apps and their manifests. Not API. */
@NullMarked
package io.github.doca4j.internal.app;

import org.jspecify.annotations.NullMarked;
