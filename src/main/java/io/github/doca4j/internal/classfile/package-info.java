/**
 * Writes the few kinds of class that doca4j defines at run time. JDK 22 has no final API for that, and loading a bytecode
 * library would lengthen every start.
 */
@NullMarked
package io.github.doca4j.internal.classfile;

import org.jspecify.annotations.NullMarked;
