package io.github.doca4j.internal.launch;

import io.github.doca4j.internal.context.Arguments;

/** A kernel that DOCA's variadic launch function has been linked for. */
public interface Kernel {
    String name();

    /** Calls {@code doca_dpa_kernel_launch_update_set}, and returns its status. Pointers are addresses. */
    int launch(long dpa, long waitEvent, long threshold, long doneEvent, long count, int threads, Arguments arguments);
}
