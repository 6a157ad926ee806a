package io.github.doca4j.internal.launch;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import org.jspecify.annotations.Nullable;

/** How to run a kernel: on how many threads, after what, with which signal at its end, and in which chain. */
public record LaunchPlan(
        int threads,
        @Nullable Gate gate,
        @Nullable Signal signal,
        @Nullable Chain chain) {
    /** The largest count that DOCA can wait for. */
    public static final int MAX_THRESHOLD = 254;

    public record Gate(Resource event, long threshold, boolean hostCanOpen) {
        Node node() {
            return Internals.node(event);
        }

        /** {@return whether it is shut, and nothing has been given the means to open it} */
        boolean canNeverOpen() {
            return !hostCanOpen && threshold > 0 && !node().isShared();
        }
    }

    public record Signal(Resource event, long value, boolean adds) {}

    /** {@return how many launches of the relay kernel follow the kernel; see {@link Submitter}} */
    int relays() {
        return (signal == null ? 0 : 1) + (chain == null ? 0 : 1);
    }

    int threadsWithRelays() {
        return threads + relays();
    }
}
