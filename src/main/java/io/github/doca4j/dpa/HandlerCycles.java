package io.github.doca4j.dpa;

import io.github.doca4j.Backend;

/**
 * The time that a DPA thread has spent on its handler's work, by the DPA's own cycle counter. The thread reads the counter
 * before and after each batch, so the time includes moving the data and leaves out polling for work.
 */
public final class HandlerCycles {
    private final long total;
    private final long handled;
    private final boolean isEmulated = Backend.current().kind() == Backend.Kind.EMULATOR;

    /** Describes a handler that has taken the total cycles for so many requests or packets. */
    public HandlerCycles(long total, long handled) {
        this.total = total;
        this.handled = handled;
    }

    /** {@return the cycles of all batches so far} Subtract an earlier snapshot's total to get those of a period. */
    public long total() {
        return total;
    }

    /** {@return the mean cycles for each request or packet so far, or 0 before the first} */
    public double mean() {
        return handled == 0 ? 0 : (double) total / handled;
    }

    /** {@return whether the emulator has counted} Its cycles are the host's nanoseconds, and mean nothing about a DPA. */
    public boolean isEmulated() {
        return isEmulated;
    }

    @Override
    public String toString() {
        return Math.round(mean()) + " cycles each" + (isEmulated ? " (emulator: means nothing about a DPA)" : "");
    }
}
