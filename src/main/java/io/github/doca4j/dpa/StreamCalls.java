package io.github.doca4j.dpa;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Source;
import io.github.doca4j.internal.work.Wait;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The batches that a stream has accepted. The poller collects the replies for which no caller waits, and wakes the DPA
 * thread. Callers leave that to it, since on a device an RPC has no timeout, and returns milliseconds after the replies.
 *
 * <p>No wake-up is lost, because every unanswered request has either been left to the poller, or has a caller that keeps
 * calling {@link #keepThreadGoing} while the DPA thread sleeps. It takes only that each side's stores arrive at some time.
 */
final class StreamCalls extends Source<StreamBatch> {
    private static final String ADVICE =
            "Check that the handler returns. A slow one needs a longer timeout, or more streams.";

    private final StreamThread thread;
    private final StreamRing ring;

    /** Held until a whole batch is in the ring, so that its requests have consecutive numbers. */
    private final ReentrantLock turn = new ReentrantLock();

    // Guarded by the lock.
    /** The batches whose callers have gone. */
    private final Deque<StreamBatch> left = new ArrayDeque<>();

    /** That of the last call, so that a caller who waits for its replies allocates nothing. */
    private @Nullable StreamBatch spare;

    /** Why the thread cannot be woken, after which the stream can only be closed. */
    private @Nullable Failure stopped;

    /** The poller sees to it that all requests before this one are answered. */
    private final AtomicLong wanted = new AtomicLong();

    // For the poller.
    private long answered;

    StreamCalls(Setup setup, StreamThread thread) {
        super(setup, new ReentrantLock(), "stream");
        this.thread = thread;
        ring = thread.ring();
    }

    /** Waits for all replies. */
    void call(MemorySegment requests, MemorySegment replies, long count, Duration timeout) {
        StreamBatch batch = exchange(requests, replies, count, timeout, true);
        batch.forgetSegments();
        lock.lock();
        try {
            batch.finish();
            spare = batch;
        } finally {
            lock.unlock();
        }
    }

    /** Waits until the requests are in the ring. The result is made once all replies are in their segment. */
    <T> CompletableFuture<T> submit(
            MemorySegment requests, MemorySegment replies, long count, Duration timeout, Supplier<T> result) {
        StreamBatch batch = exchange(requests, replies, count, timeout, false);
        // Still in its turn, so that the poller meets futures in the order of their replies.
        try {
            leave(batch);
        } finally {
            passTurn();
        }
        return batch.toFuture(result);
    }

    /** It returns with the turn still held if the caller does not stay for the replies. */
    private StreamBatch exchange(
            MemorySegment requests, MemorySegment replies, long count, Duration timeout, boolean staysForReplies) {
        long allowed = Deadline.nanosOf(timeout);
        long start = System.nanoTime();
        node.requireUsable();
        if (!awaitTurn(allowed)) {
            // Only a caller that waits for room keeps the turn for long.
            noteWait();
            throw timedOut(timeout, count, 0, 0);
        }
        StreamBatch batch = null;
        try {
            batch = acceptBatch();
            batch.begin(requests, replies, count, staysForReplies);
            if (!Wait.until(batch, Math.max(0, allowed - (System.nanoTime() - start)), node)) {
                throw timedOut(timeout, count, batch.sent, batch.received);
            }
            return batch;
        } catch (RuntimeException | Error thrown) {
            passTurn();
            if (batch != null) {
                batch.forgetSegments();
                leave(batch);
                // After a failure a close does not wait for callers, and what they then meet in the ring is only a
                // symptom.
                batch.throwIfFailed();
            }
            throw thrown;
        }
    }

    private boolean awaitTurn(long nanos) {
        try {
            return turn.tryLock(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Deadline.interrupted(node);
        }
    }

    void passTurn() {
        if (turn.isHeldByCurrentThread()) {
            turn.unlock();
        }
    }

    private StreamBatch acceptBatch() {
        lock.lock();
        try {
            Context.of(node).faults().requireHealthy();
            node.requireUsable();
            if (stopped != null) {
                throw stopped.report();
            }
            StreamBatch batch = spare == null ? new StreamBatch(this, ring, thread.parts()) : spare;
            spare = null;
            accept(batch);
            return batch;
        } finally {
            lock.unlock();
        }
    }

    private void leave(StreamBatch batch) {
        Locks.run(lock, () -> {
            if (batch.received == batch.sent) {
                batch.finish();
            } else if (batch.isInFlight()) {
                left.add(batch);
                keepThreadGoing();
            }
        });
    }

    void noteWait() {
        tally.noteWait();
    }

    /** {@return the figures of the ring} They take no lock that a caller holds, and make no DOCA call. */
    RequestStream.Statistics snapshot(boolean hasCycles) {
        StreamRing.Progress progress = ring.progress();
        long answered = progress.answered();
        // The thread can answer a request in the moment before its caller has counted it.
        long accepted = Math.max(ring.submitted(), answered);
        return new RequestStream.Statistics(
                accepted,
                answered,
                progress.isFinal() ? accepted - answered : 0,
                tally.read().waitsForRoom(),
                hasCycles ? new HandlerCycles(progress.cycles(), answered) : null);
    }

    void lookForFailure(StreamBatch batch) {
        tryProgress(batch, true);
    }

    /** Has the poller wake the DPA thread as need be, until the requests so far are answered. */
    void keepThreadGoing() {
        long submitted = ring.submitted();
        if (wanted.get() < submitted && wanted.getAndAccumulate(submitted, Math::max) < submitted) {
            summonPoller();
        }
    }

    @Override
    protected boolean advance() {
        int before = left.size();
        while (!left.isEmpty() && left.getFirst().takeReplies()) {
            left.removeFirst().finish();
        }
        return left.size() < before;
    }

    @Override
    protected boolean needsTending() {
        return count() > 0 && (answered < wanted.get() || Locks.get(lock, () -> !left.isEmpty()));
    }

    @Override
    protected boolean tend() {
        // With no work in flight, a close may have freed the ring.
        if (count() == 0) {
            return false;
        }
        boolean isAwake = ring.isAwake();
        long before = answered;
        answered = ring.answered();
        if (thread.waker().isDue(answered < ring.submitted(), isAwake, answered)) {
            tryWake();
        }
        return answered != before;
    }

    private void tryWake() {
        try {
            thread.waker().tryWake();
        } catch (DocaException refused) {
            Failure failure = failureOf(refused);
            Locks.run(lock, () -> {
                advance();
                failAll(failure);
            });
        }
    }

    @Override
    protected void failAll(Failure failure) {
        stopped = failure;
        ring.freeze();
        left.clear();
        super.failAll(failure);
    }

    @Override
    protected String describe(List<StreamBatch> batches) {
        long requests = batches.stream()
                .mapToLong(batch -> batch.count - batch.received)
                .sum();
        return requests + (requests == 1 ? " request" : " requests");
    }

    @Override
    protected String adviceOn(List<StreamBatch> batches) {
        return ADVICE;
    }

    private DocaTimeoutException timedOut(Duration timeout, long count, long sent, long received) {
        return new DocaTimeoutException(
                "%s took %s of %s requests within %s, and answered %s. It still handles those that it took, and drops their replies. %s"
                        .formatted(
                                node,
                                sent,
                                count,
                                Deadline.after(timeout),
                                received,
                                Context.of(node).explainTimeout(ADVICE)));
    }
}
