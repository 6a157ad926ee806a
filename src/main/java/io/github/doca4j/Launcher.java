package io.github.doca4j;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.jfr.Span;
import org.jspecify.annotations.Nullable;

/**
 * The steps around the variadic launch call. Both of the context's locks, and that of the event that the launch waits
 * for, are held from {@link #begin} to {@link #end}.
 *
 * <p>A plain launch completes on its {@link LaunchTracker} bit. One that is chained or signals an event cannot, having
 * only one completion event, and takes the further steps of {@link Relay}.
 */
final class Launcher {
    private Launcher() {}

    static @Nullable Span span(Calls calls, Launch launch, String kernel) {
        return Span.ofLaunch(kernel, calls, requireNonNull(launch, "launch").threads);
    }

    /** {@return the slot that tracks the launch, and admits its arguments} */
    static LaunchTracker.Slot begin(Calls calls, Launch launch, @Nullable Span span) {
        int maxThreads = calls.limits.maxThreadsPerLaunch();
        if (launch.threads > maxThreads) {
            throw new IllegalArgumentException(
                    "This device runs at most %s threads in a launch, not %s. Let each thread do more."
                            .formatted(maxThreads, launch.threads));
        }
        boolean isRelayed = launch.isRelayed;
        if (isRelayed) {
            calls.relay.closeSpentLinks();
        }
        calls.lock();
        calls.eventLock.lock();
        try {
            calls.admitCall(null);
            LaunchTracker.Slot slot = calls.tracker.reserve(isRelayed);
            if (isRelayed) {
                calls.relay.prepare(launch, slot);
            }
            if (launch.waitEvent != null) {
                slot.admit(launch.waitEvent);
                Internals.node(launch.waitEvent).enter();
            }
            return slot;
        } catch (RuntimeException | Error e) {
            unlock(calls, span, false);
            throw e;
        }
    }

    static boolean isRelayed(Launch launch) {
        return launch.isRelayed;
    }

    static long waitEvent(Launch launch) {
        return launch.waitEvent == null
                ? 0
                : Internals.node(launch.waitEvent).pointer().address();
    }

    static long threshold(Launch launch) {
        return launch.threshold;
    }

    static int threads(Launch launch) {
        return launch.threads;
    }

    static Launched finish(int code, String kernel, LaunchTracker.Slot slot, Calls calls) {
        calls.check("doca_dpa_kernel_launch_update_add", code);
        return slot.commit(kernel);
    }

    static void end(Calls calls, Launch launch, @Nullable Span span, boolean succeeded) {
        if (launch.waitEvent != null) {
            Internals.node(launch.waitEvent).exit();
        }
        unlock(calls, span, succeeded);
    }

    private static void unlock(Calls calls, @Nullable Span span, boolean succeeded) {
        calls.eventLock.unlock();
        calls.exit(span, succeeded);
    }
}
