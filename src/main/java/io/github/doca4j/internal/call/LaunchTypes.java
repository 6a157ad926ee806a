package io.github.doca4j.internal.call;

import io.github.doca4j.internal.launch.LaunchPlan;
import io.github.doca4j.internal.launch.Submission;

/** The public types of a launch, which stand in a layer above this one. */
public interface LaunchTypes {
    /** {@return what a kernel's method takes first} */
    Class<?> description();

    /** {@return what it returns} */
    Class<?> result();

    LaunchPlan planOf(Object description);

    Object wrap(Submission launch);
}
