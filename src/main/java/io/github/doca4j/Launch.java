package io.github.doca4j;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** How to run a kernel: on how many threads, after what, and with which signal at its end. Immutable and reusable. */
public final class Launch {
    /** The largest threshold that DOCA can wait for. */
    public static final int MAX_THRESHOLD = 254;

    final int threads;
    final @Nullable SyncEvent waitEvent;
    final long threshold;
    final @Nullable Signal signal;
    final @Nullable LaunchChain chain;
    final boolean isRelayed;

    record Signal(SyncEvent event, long value, boolean adds) {}

    private Launch(
            int threads,
            @Nullable SyncEvent waitEvent,
            long threshold,
            @Nullable Signal signal,
            @Nullable LaunchChain chain) {
        this.threads = threads;
        this.waitEvent = waitEvent;
        this.threshold = threshold;
        this.signal = signal;
        this.chain = chain;
        isRelayed = chain != null || signal != null;
    }

    /** {@return a launch on that many threads, which starts at once and in no order with others} */
    public static Launch threads(int count) {
        if (count < 1) {
            throw new IllegalArgumentException("A launch needs at least 1 thread, not " + count + ".");
        }
        return new Launch(count, null, 0, null, null);
    }

    /** {@return this launch, held back until the event is at least the threshold (0 to 254)} */
    public Launch after(SyncEvent event, long threshold) {
        if (threshold < 0 || threshold > MAX_THRESHOLD) {
            throw new IllegalArgumentException("DOCA's wait threshold is 0 to " + MAX_THRESHOLD + ", not " + threshold
                    + ". For longer sequences use a LaunchChain.");
        }
        if (event.direction().endsAtHost()) {
            throw new IllegalArgumentException("A launch cannot wait for " + event
                    + ", whose one subscriber is the host. Use a DPA_TO_DPA event or a LaunchChain.");
        }
        if (waitEvent != null) {
            throw new IllegalStateException(
                    "DOCA lets a launch wait for one event, and this one already waits for " + waitEvent + ".");
        }
        return new Launch(threads, event, threshold, signal, chain);
    }

    /** {@return this launch, which sets the event to the value once all its threads have ended} */
    public Launch thenSet(SyncEvent event, long value) {
        return then(new Signal(event, value, false));
    }

    /** {@return this launch, which adds to the event once all its threads have ended} */
    public Launch thenAdd(SyncEvent event, long amount) {
        return then(new Signal(event, amount, true));
    }

    private Launch then(Signal next) {
        if (next.event.direction() == SyncEvent.Direction.HOST_TO_DPA
                || next.event.direction().isRemote()) {
            throw new IllegalArgumentException("A launch cannot update " + next.event
                    + ", whose one publisher is the host or a peer. Use a DPA_TO_HOST or DPA_TO_DPA event.");
        }
        if (signal != null) {
            throw new IllegalStateException(
                    "DOCA lets a launch update one event, and this one already updates " + signal.event + ".");
        }
        return new Launch(threads, waitEvent, threshold, next, chain);
    }

    /**
     * {@return this launch, run after the chain's earlier launches} It can also wait for an event only if those have
     * ended when it is submitted, since DOCA gives a launch one thing to wait for.
     */
    public Launch in(LaunchChain chain) {
        return new Launch(threads, waitEvent, threshold, signal, requireNonNull(chain, "chain"));
    }

    @Override
    public String toString() {
        return "Launch[" + threads + " threads" + (waitEvent == null ? "" : ", after " + waitEvent + " >= " + threshold)
                + (chain == null ? "" : ", in " + chain)
                + (signal == null ? "" : ", then " + signal.event + (signal.adds ? " += " : " = ") + signal.value)
                + "]";
    }
}
