package io.github.doca4j.internal.call;

import io.github.doca4j.internal.context.LaunchPlan;
import io.github.doca4j.internal.context.Submission;

/** The public types of a launch, which stand in a layer above this one. */
public interface LaunchTypes {
    /** {@return what a kernel's method takes first} */
    Class<?> description();

    /** {@return what it returns} */
    Class<?> result();

    LaunchPlan planOf(Object description);

    Object wrap(Submission launch);
}
