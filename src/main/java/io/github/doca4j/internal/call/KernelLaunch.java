package io.github.doca4j.internal.call;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.launch.Kernel;
import io.github.doca4j.internal.launch.LaunchPlan;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A kernel, as one Java signature launches it. {@link Launches#launch} shows what a launch does. */
record KernelLaunch(String name, Downcall downcall, LaunchTypes types)
        implements BiFunction<Object, @Nullable Object, Object>, Kernel {
    /** Takes a filled {@link Frame} and the public description of the launch, and gives the public result. */
    @Override
    public Object apply(Object frame, @Nullable Object launch) {
        Frame arguments = (Frame) frame;
        LaunchPlan plan = types.planOf(requireNonNull(launch, "launch"));
        // Linking takes milliseconds, so it comes before the locks.
        var _ = downcall.ofLaunch();
        return types.wrap(arguments.caller.launches().launch(this, plan, arguments));
    }

    @Override
    public int launch(
            long dpa, long waitEvent, long threshold, long doneEvent, long count, int threads, Arguments arguments) {
        return downcall.ofLaunch()
                .call(
                        dpa,
                        waitEvent,
                        threshold,
                        doneEvent,
                        count,
                        threads,
                        downcall.key(),
                        arguments.words(),
                        arguments);
    }
}
