/** App files, their signature manifests, and Java values as C values. Not API. */
@NullMarked
package io.github.doca4j.internal.app;

import org.jspecify.annotations.NullMarked;
