/** The test kit: chooses what the emulator imitates, makes its calls fail, and shows what it saw. */
@NullMarked
package io.github.doca4j.emulator;

import org.jspecify.annotations.NullMarked;
