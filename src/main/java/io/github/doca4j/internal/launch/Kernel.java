package io.github.doca4j.internal.launch;

import io.github.doca4j.internal.context.Arguments;

/**
 * A kernel that DOCA's variadic launch function has been linked for.
 *
 * @param key the address that DOCA knows the kernel by
 */
public record Kernel(String name, long key, Linked linked) {
    /** Calls {@code doca_dpa_kernel_launch_update_set}, and returns its status. Pointers are addresses. */
    public interface Linked {
        int call(
                long dpa,
                long waitEvent,
                long threshold,
                long doneEvent,
                long count,
                int threads,
                long key,
                long[] words,
                Arguments arguments);
    }
}
