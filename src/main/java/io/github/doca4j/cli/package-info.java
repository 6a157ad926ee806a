/** The command line. Its commands and options are stable; its classes are not API. */
@NullMarked
package io.github.doca4j.cli;

import org.jspecify.annotations.NullMarked;
