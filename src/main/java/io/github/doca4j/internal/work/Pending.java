package io.github.doca4j.internal.work;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Node;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One piece of work, from when its {@link Source} accepts it. Its outcome is final. It holds its nodes until the device has
 * let go of them, which can be later than a failure. The methods that change it need the lock of its source.
 */
public class Pending implements Wait.Goal {
    private record Watch<T>(CompletableFuture<T> future, Supplier<T> result) {}

    private final Source<?> source;

    /** What may not be destroyed while it is in flight. */
    final List<Node> held;

    // Its place among the work of its source, which is linked through the work so that accepting allocates nothing.
    @Nullable
    Pending previous;

    @Nullable
    Pending next;

    boolean isInFlight;

    private @Nullable Failure failure;

    /** Written after the failure, and after whatever result a subclass stores. */
    private volatile boolean isDone;

    private final List<Watch<?>> watches = new ArrayList<>(0);

    /** When {@link #isDone} first found it unfinished, or 0. */
    private volatile long firstAsked;

    public Pending(Source<?> source, List<Node> held) {
        this.source = source;
        this.held = held;
    }

    /** {@return the resource whose close throws its failure, if nothing else has} */
    protected Node owner() {
        return source.node;
    }

    /** {@return whether it only waits for somebody else to act} A close cancels an offer, and reports none. */
    protected boolean isOffer() {
        return false;
    }

    /** {@return whether the statistics of its source count it as one piece of work} */
    protected boolean isCounted() {
        return !isOffer();
    }

    /** Makes it new, for a source that uses one object for work that no caller can keep. */
    void reset() {
        failure = null;
        isDone = false;
    }

    /** Records that the device has finished with it. It has then succeeded, unless it has failed before. */
    public final void finish() {
        settle(null);
        source.release(this);
    }

    /** Records that it has failed, and that the device has finished with it or never had it. */
    public final void fail(Failure reason) {
        settle(reason);
        source.release(this);
    }

    /** Records that it has failed, although the device may still use its nodes. {@link #finish} follows later. */
    public final void failWhileRunning(Failure reason) {
        settle(reason);
        if (isOffer()) {
            source.release(this);
        }
    }

    private void settle(@Nullable Failure reason) {
        if (isDone) {
            return;
        }
        if (reason != null && !isOffer()) {
            owner().keepForClose(reason);
        }
        if (isInFlight && isCounted()) {
            source.tally.noteOutcome(reason != null);
        }
        failure = reason;
        isDone = true;
        if (!watches.isEmpty()) {
            watches.forEach(this::complete);
            watches.clear();
        }
    }

    /** Each future completes in a thread of its own, so that its callbacks run under no lock and delay no other. */
    private void complete(Watch<?> watch) {
        // A future that was cancelled, or has timed out, takes no failure.
        if (!watch.future.isDone()) {
            if (failure != null) {
                var _ = failure.report();
            }
            Thread.startVirtualThread(() -> deliver(watch));
        }
    }

    private <T> void deliver(Watch<T> watch) {
        try {
            throwIfFailed();
            watch.future.complete(watch.result.get());
        } catch (Throwable thrown) {
            watch.future.completeExceptionally(thrown);
        }
    }

    /** {@return whether it is known to have an outcome} Unlike {@link #isDone}, this makes no progress. */
    public final boolean hasOutcome() {
        return isDone;
    }

    /** {@return whether the device may still be working on it} For the holder of the source's lock. */
    public final boolean isInFlight() {
        return isInFlight;
    }

    /** {@return whether a future still waits for it} For the holder of the source's lock. */
    public final boolean isWatched() {
        return watches.stream().anyMatch(watch -> !watch.future.isDone());
    }

    public final void throwIfFailed() {
        if (isDone && failure != null) {
            throw failure.report();
        }
    }

    /** {@return whether it has an outcome} A caller that keeps asking learns of a fault, as a wait would. */
    public final boolean isDone() {
        if (!isDone) {
            long now = System.nanoTime();
            if (firstAsked == 0) {
                firstAsked = now;
            }
            source.tryProgress(this, Deadline.isSlow(now - firstAsked));
        }
        return isDone;
    }

    /** {@return false if it has no outcome in time} It throws the failure, if there is one. */
    public final boolean await(Duration timeout) {
        return Wait.recorded(this, Deadline.nanosOf(timeout), this);
    }

    @Override
    public Wait.Look look(boolean isSlow, long lockNanos) throws InterruptedException {
        if (!isDone) {
            source.progress(this, isSlow, lockNanos);
        }
        if (!isDone) {
            return Wait.Look.STILL;
        }
        throwIfFailed();
        return Wait.Look.DONE;
    }

    /**
     * {@return a future of its outcome} The caller holds no lock.
     *
     * @param result runs outside all locks, once the work has succeeded
     */
    public final <T> CompletableFuture<T> toFuture(Supplier<T> result) {
        CompletableFuture<T> later = isDone() ? null : Locks.get(source.lock, () -> isDone ? null : watch(result));
        if (later != null) {
            return later;
        }
        Watch<T> now = new Watch<>(new CompletableFuture<>(), result);
        deliver(now);
        return now.future;
    }

    /** Like {@link #toFuture}, for the holder of the source's lock while there is no outcome yet. */
    public final <T> CompletableFuture<T> watch(Supplier<T> result) {
        Watch<T> watch = new Watch<>(new CompletableFuture<>(), result);
        watches.removeIf(earlier -> earlier.future.isDone());
        watches.add(watch);
        source.poller.serve(watch.future);
        return watch.future;
    }
}
