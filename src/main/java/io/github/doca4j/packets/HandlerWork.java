package io.github.doca4j.packets;

import io.github.doca4j.CloseException;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.work.Pending;
import io.github.doca4j.internal.work.Source;
import io.github.doca4j.internal.work.Wait;
import io.github.doca4j.packets.HandlerMemory.Report;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What Java has asked of a packet handler's threads: to post their buffers, to send frames, to copy state and to end.
 * All open orders together are one piece of work. The poller wakes threads for them, and stays as long as the handler
 * runs, because only the host can recover a receive queue that a long frame has stopped.
 */
final class HandlerWork extends Source<Pending> {
    private static final Duration START_TIMEOUT = Duration.ofSeconds(10);
    private static final long SEND_FAILED = 0x200;
    private static final long SYNDROME = 0xff;
    private static final long LENGTH_SYNDROME = 1;
    private static final String ADVICE = "Check that the handler returns, and that the port's link is up.";

    private final HandlerThread[] threads;

    /** One thread sends all of Java's frames, which therefore leave in order. */
    private final HandlerMemory sender;

    private final Pending orders;
    private final Until framesCome = new Until(this::hasFramesForHost);
    private final Until roomComes;

    /** Held from ordering a copy of the state until its result has been taken. */
    private final ReentrantLock stateTurn = new ReentrantLock();

    private volatile @Nullable Steering steering;

    // Guarded by the lock.
    private @Nullable Failure failure;
    private boolean isClosing;
    private boolean isDestroyed;
    private int nextToReceiveFrom;

    /** For the poller. */
    private long lastOrdersDone;

    HandlerWork(Setup setup, List<HandlerThread> threads) {
        super(setup, new ReentrantLock(), "packets");
        this.threads = threads.toArray(HandlerThread[]::new);
        sender = this.threads[0].memory;
        roomComes = new Until(() -> isClosing || sender.hasRoomToSend());
        // This node needs the memory, so a close comes to it while the memory is still there.
        Node results = new NodeSpec(
                        "PacketResults",
                        threads.stream()
                                .flatMap(thread -> thread.parts.stream())
                                .toList())
                .touchingNoDevice()
                .create(own -> {
                    own.onCloseRun(() -> Locks.run(lock, this::keepResults));
                    return own.node();
                });
        orders = new Pending(this, List.of(node, results));
    }

    /** Has the threads post their buffers, and only then takes the traffic, so that no frame meets an empty queue. */
    void start(Traffic traffic) {
        Locks.run(lock, () -> {
            requireRunning();
            memories().forEach(HandlerMemory::orderOpening);
            acceptOrders();
        });
        if (!orders.await(START_TIMEOUT)) {
            RuntimeException late = timedOut("did not post its buffers", START_TIMEOUT, "");
            Locks.run(lock, () -> failAll(Failure.known(late)));
            throw late;
        }
        steering = Steering.start(
                traffic, Stream.of(threads).map(thread -> thread.receiveQueue).toList());
        // A close that began meanwhile may have missed the steering.
        node.requireUsable();
    }

    private Stream<HandlerMemory> memories() {
        return Stream.of(threads).map(thread -> thread.memory);
    }

    private void requireRunning() {
        node.requireUsable();
        Context.of(node).faults().requireHealthy();
        if (failure != null) {
            throw failure.report();
        }
    }

    private void acceptOrders() {
        if (!orders.isInFlight()) {
            accept(orders);
            summonPoller();
        }
    }

    /** A wait for a condition, which is tested under the lock. It ends early once the threads can do no more. */
    private final class Until implements Wait.Goal {
        private final BooleanSupplier condition;

        Until(BooleanSupplier condition) {
            this.condition = condition;
        }

        @Override
        public Wait.Look look(boolean isSlow, long lockNanos) {
            // Asked first, since the condition may come true just before the fault.
            Failure fault = node.fault(isSlow);
            lock.lock();
            try {
                if (condition.getAsBoolean()) {
                    return Wait.Look.DONE;
                }
                if (isDestroyed || (isClosing && failure == null && !orders.isInFlight())) {
                    throw node.refused();
                }
                Failure known = failure != null ? failure : fault;
                if (known != null) {
                    throw known.report();
                }
                return Wait.Look.STILL;
            } finally {
                lock.unlock();
            }
        }

        /** {@return false if the time that is allowed from the start runs out first} */
        boolean await(long start, long allowed) {
            return Wait.until(this, Math.max(0, allowed - (System.nanoTime() - start)), node);
        }
    }

    private boolean hasFramesForHost() {
        for (HandlerThread thread : threads) {
            if (thread.memory.hasFramesForHost()) {
                return true;
            }
        }
        return false;
    }

    int receive(FrameBatch batch, Duration timeout) {
        long allowed = Deadline.nanosOf(timeout);
        long start = System.nanoTime();
        batch.clear();
        while (batch.size() == 0 && framesCome.await(start, allowed)) {
            lock.lock();
            try {
                // Each thread comes first in turn, so that a busy thread starves no other.
                nextToReceiveFrom = (nextToReceiveFrom + 1) % threads.length;
                for (int i = 0; i < threads.length; i++) {
                    threads[(nextToReceiveFrom + i) % threads.length].memory.takeFrames(batch);
                }
            } finally {
                lock.unlock();
            }
        }
        return batch.size();
    }

    void send(MemorySegment frame, Duration timeout) {
        long allowed = Deadline.nanosOf(timeout);
        long start = System.nanoTime();
        for (boolean isFirstTry = true; !trySend(frame, isFirstTry); isFirstTry = false) {
            if (!roomComes.await(start, allowed)) {
                throw timedOut("had no room for a frame", timeout, "The frame was not sent. ");
            }
        }
    }

    private boolean trySend(MemorySegment frame, boolean isFirstTry) {
        lock.lock();
        try {
            requireRunning();
            if (!sender.hasRoomToSend()) {
                if (isFirstTry) {
                    tally.noteWait();
                }
                return false;
            }
            sender.orderSend(frame);
            acceptOrders();
            return true;
        } finally {
            lock.unlock();
        }
    }

    void flush(Duration timeout) {
        long allowed = Deadline.nanosOf(timeout);
        long offered = Locks.get(lock, sender::framesOffered);
        if (!new Until(() -> sender.get(Report.OWN_FRAMES) >= offered).await(System.nanoTime(), allowed)) {
            throw timedOut("did not send its frames", timeout, "They are still sent later. ");
        }
    }

    /**
     * Has each thread copy a member of its local storage, between two of its frames.
     *
     * @param written the new bytes of the member, or null to read the member
     * @return the bytes of the member, for each thread
     */
    List<MemorySegment> copyState(StateMember member, @Nullable MemorySegment written, Duration timeout) {
        long allowed = Deadline.nanosOf(timeout);
        long start = System.nanoTime();
        long bytes = member.type().size();
        Until copied = new Until(() -> memories().noneMatch(HandlerMemory::isCopying));
        boolean hasTurn = awaitStateTurn(allowed);
        try {
            // A caller that has given up may have left its copy open.
            if (!hasTurn || !copied.await(start, allowed)) {
                throw timedOut("did not finish an earlier read or write", timeout, "This call has had no effect. ");
            }
            Locks.run(lock, () -> {
                requireRunning();
                for (HandlerThread thread : threads) {
                    if (written != null) {
                        thread.memory.stateArea(bytes).copyFrom(written);
                    }
                    thread.memory.orderCopy(member.offset(), bytes, written != null);
                }
                acceptOrders();
            });
            if (!copied.await(start, allowed)) {
                throw timedOut(
                        "did not come to " + member.name(),
                        timeout,
                        written == null ? "" : "It is still written later. ");
            }
            return written != null
                    ? List.of()
                    : Locks.get(
                            lock,
                            () -> memories()
                                    .map(memory -> Codec.zeros(bytes).copyFrom(memory.stateArea(bytes)))
                                    .toList());
        } finally {
            if (hasTurn) {
                stateTurn.unlock();
            }
        }
    }

    private boolean awaitStateTurn(long nanos) {
        try {
            return stateTurn.tryLock(nanos, TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Deadline.interrupted(node);
        }
    }

    private DocaTimeoutException timedOut(String what, Duration timeout, String effect) {
        return new DocaTimeoutException("%s %s within %s. %s%s"
                .formatted(
                        node,
                        what,
                        Deadline.after(timeout),
                        effect,
                        Context.of(node).explainTimeout(ADVICE)));
    }

    private long total(Report word) {
        return memories().mapToLong(memory -> memory.get(word)).sum();
    }

    HandlerCounts counts() {
        return Locks.get(
                lock,
                () -> new HandlerCounts(
                        total(Report.SENT),
                        total(Report.DROPPED),
                        total(Report.TO_HOST),
                        total(Report.NO_ROOM),
                        total(Report.TOO_LONG),
                        total(Report.TOO_SHORT),
                        total(Report.HANDLED),
                        total(Report.CYCLES),
                        sender.framesOffered(),
                        sender.get(Report.OWN_FRAMES),
                        failure != null || isDestroyed,
                        tally.read().waitsForRoom()));
    }

    @Override
    protected boolean advance() {
        boolean isOpen = false;
        for (HandlerThread thread : threads) {
            // Read first, since a thread that fails also ends, which closes its orders.
            isOpen |= thread.memory.hasOpenOrders();
            long reported = thread.memory.get(Report.FAILURE);
            if (reported != 0) {
                failAll(new Failure(explain(reported)));
                return true;
            }
        }
        if (!isOpen && orders.isInFlight()) {
            orders.finish();
            return true;
        }
        return false;
    }

    private DocaException explain(long reported) {
        boolean isSend = (reported & SEND_FAILED) != 0;
        return new DocaException("The NIC has failed a %s of %s with the syndrome %#x, and the handler has stopped. %s"
                .formatted(
                        isSend ? "send" : "receive",
                        node,
                        reported & SYNDROME,
                        (reported & SYNDROME) == LENGTH_SYNDROME
                                ? "The port did not take a frame of that length. After lowering the MTU, start a new handler."
                                : "Close the handler, and run `doca4j probe` on this port."));
    }

    @Override
    protected void failAll(Failure cause) {
        if (failure == null && !isDestroyed) {
            failure = cause;
            node.keepForClose(cause);
            // Nothing tends the other threads from now on, so they finish their frames and end too.
            memories().forEach(HandlerMemory::orderClose);
        }
        super.failAll(cause);
    }

    @Override
    protected boolean needsTending() {
        lock.lock();
        try {
            return isRunning();
        } finally {
            lock.unlock();
        }
    }

    private boolean isRunning() {
        return failure == null && !isDestroyed && (!isClosing || orders.isInFlight());
    }

    @Override
    protected boolean tend() {
        try {
            for (HandlerThread thread : threads) {
                if (isSo(thread, one -> one.memory.needsRecovery() && one.memory.get(Report.FAILURE) == 0)) {
                    recover(thread);
                }
                if (isSo(thread, HandlerThread::needsWaking)) {
                    thread.waker.tryWake();
                }
            }
        } catch (DocaException refused) {
            Failure cause = failureOf(refused);
            Locks.run(lock, () -> failAll(cause));
        }
        return hasMoved();
    }

    private boolean isSo(HandlerThread thread, Predicate<HandlerThread> test) {
        lock.lock();
        try {
            return isRunning() && test.test(thread);
        } finally {
            lock.unlock();
        }
    }

    private void recover(HandlerThread thread) {
        // With the context's lock, a close cannot destroy the queue between the test and the call.
        Locks.run(Context.of(node).lock(), () -> {
            if (Internals.node(thread.receiveQueue).isOpen()) {
                thread.receiveQueue.recover();
                Locks.run(lock, () -> {
                    if (isRunning() && !isClosing) {
                        thread.memory.orderOpening();
                        acceptOrders();
                    }
                });
            }
        });
    }

    /** This also finds a failure while no order is open, when nothing else calls {@link #advance}. */
    private boolean hasMoved() {
        lock.lock();
        try {
            long before = lastOrdersDone;
            lastOrdersDone = sender.ordersDone();
            return isRunning() && (advance() || lastOrdersDone != before);
        } finally {
            lock.unlock();
        }
    }

    /** A frame is accepted once it is in a buffer. So the traffic goes back to Linux first, and the threads end last. */
    @Override
    public @Nullable Rest finish(Set<Node> nodes, Deadline deadline) {
        if (nodes.contains(node)) {
            stopSteering(deadline);
            Locks.run(lock, () -> {
                if (isRunning()) {
                    isClosing = true;
                    memories().forEach(HandlerMemory::orderClose);
                    acceptOrders();
                }
            });
        }
        return super.finish(nodes, deadline);
    }

    private void stopSteering(Deadline deadline) {
        Steering taken = steering;
        try {
            if (taken != null) {
                Teardown.close(Internals.node(taken), deadline);
            }
        } catch (CloseException refused) {
            // The steering needs the queues, so the close that destroys those tries again, and reports a refusal.
        }
    }

    private void keepResults() {
        memories().forEach(memory -> memory.keepResults(stateTurn.isLocked()));
        isDestroyed = true;
    }

    @Override
    protected String describe(List<Pending> work) {
        long busy = memories().filter(HandlerMemory::hasOpenOrders).count();
        return "the frames of %s of its %s threads, and %s of Java's"
                .formatted(busy, threads.length, sender.framesUnsent());
    }

    @Override
    protected String adviceOn(List<Pending> work) {
        return ADVICE;
    }
}
