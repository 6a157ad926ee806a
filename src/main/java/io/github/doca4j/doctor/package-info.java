/** Says whether DPA and GPI can run on this machine, and what to do where they cannot. Start at {@link io.github.doca4j.doctor.Doctor}. */
@NullMarked
package io.github.doca4j.doctor;

import org.jspecify.annotations.NullMarked;
