/** {@code doca4j probe}: an experiment for each thing that doca4j assumes about a device. */
@NullMarked
package io.github.doca4j.probe;

import org.jspecify.annotations.NullMarked;
