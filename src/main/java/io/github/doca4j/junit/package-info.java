/** A JUnit 5 extension for tests of kernels. It needs JUnit Jupiter, which doca4j does not bring along. */
@NullMarked
package io.github.doca4j.junit;

import org.jspecify.annotations.NullMarked;
