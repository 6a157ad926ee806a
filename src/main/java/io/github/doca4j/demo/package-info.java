/** The programs behind {@code doca4j demo}. They are not part of the API, and are written to be copied. */
@NullMarked
package io.github.doca4j.demo;

import org.jspecify.annotations.NullMarked;
