package io.github.doca4j.internal.call;

import io.github.doca4j.internal.launch.LaunchPlan;
import io.github.doca4j.internal.launch.Submission;
import java.util.function.Function;

/**
 * The public types of a launch, which stand in a layer above this one.
 *
 * @param description what a kernel's method takes first
 * @param result what that method returns
 */
public record LaunchTypes(
        Class<?> description,
        Class<?> result,
        Function<Object, LaunchPlan> planOf,
        Function<Submission, Object> wrap) {}
