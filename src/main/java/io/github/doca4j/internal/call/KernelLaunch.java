package io.github.doca4j.internal.call;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.launch.Kernel;
import io.github.doca4j.internal.launch.LaunchPlan;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A kernel, as one Java signature launches it. {@link Launches#launch} shows what a launch does. */
record KernelLaunch(Downcall downcall, LaunchTypes types) implements BiFunction<Object, @Nullable Object, Object> {
    /** Takes a filled {@link Frame} and the public description of the launch, and gives the public result. */
    @Override
    public Object apply(Object frame, @Nullable Object launch) {
        Frame arguments = (Frame) frame;
        LaunchPlan plan = types.planOf().apply(requireNonNull(launch, "launch"));
        // Linking takes milliseconds, so it comes before the locks.
        Kernel kernel = downcall.ofKernel();
        return types.wrap().apply(arguments.caller.launches().launch(kernel, plan, arguments));
    }
}
