package io.github.doca4j.internal.base;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The lock of a DPA context, which every RPC takes. It is reentrant, and safe for virtual threads. All other locks are
 * {@link java.util.concurrent.locks.ReentrantLock}s.
 *
 * <p>Uncontended, it costs one atomic instruction. A ReentrantLock also pays for a fence when it unlocks, and for the
 * collector's barrier when it stores its owner. Without that fence an unlock can miss a thread that is just going to
 * sleep, so a sleeper looks again by itself, soon at first and then rarely.
 *
 * <p>A running thread may overtake those that sleep, until one of them has waited for a millisecond. The lock is then
 * handed straight to that one, so that nobody starves.
 */
public final class ContextLock implements Lock {
    private static final long NOBODY = 0;
    private static final int SPINS = 64;
    private static final long FIRST_PARK_NANOS = 50_000;
    private static final long LONGEST_PARK_NANOS = 100_000_000;
    private static final long OVERDUE_NANOS = 1_000_000;
    private static final VarHandle OWNER;

    static {
        try {
            OWNER = MethodHandles.lookup().findVarHandle(ContextLock.class, "owner", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("ContextLock.owner", e);
        }
    }

    private static final class Waiter {
        final Thread thread = Thread.currentThread();
        final long since = System.nanoTime();
    }

    /** The waiting threads, oldest first. Its monitor guards it, and is never held while a thread sleeps. */
    private final SequencedSet<Waiter> waiters = new LinkedHashSet<>();

    private volatile boolean hasWaiters;

    /** The id of the thread that holds it. Thread ids are positive and never reused. */
    private volatile long owner = NOBODY;

    private int reentries;
    private @Nullable String purpose;

    private static long self() {
        return Thread.currentThread().threadId();
    }

    @Override
    public void lock() {
        if (!tryLock()) {
            var _ = Deadline.never().lock(this);
        }
    }

    /** Locks, and records what for, so that a thread which cannot get the lock can say why. */
    @SuppressWarnings("ReferenceEquality") // It only saves the store, whose barrier can cost as much as the lock.
    public void lockFor(String what) {
        if (!OWNER.compareAndSet(this, NOBODY, self())) {
            lock();
        }
        if (purpose != what) {
            purpose = what;
        }
    }

    /** {@return what its holder gave to {@link #lockFor}} It is read without the lock, so it suits only messages. */
    public Optional<String> purpose() {
        return owner == NOBODY ? Optional.empty() : Optional.ofNullable(purpose);
    }

    @Override
    public boolean tryLock() {
        if (OWNER.compareAndSet(this, NOBODY, self())) {
            purpose = null;
            return true;
        }
        if (owner != self()) {
            return false;
        }
        reentries++;
        return true;
    }

    @Override
    public boolean tryLock(long time, TimeUnit unit) throws InterruptedException {
        if (tryLock()) {
            return true;
        }
        if (!spin() && !sleepInLine(unit.toNanos(time))) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            return false;
        }
        purpose = null;
        return true;
    }

    @Override
    public void lockInterruptibly() throws InterruptedException {
        var _ = tryLock(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    }

    /** {@return whether this thread has taken the lock, or has been handed it} */
    private boolean spin() {
        for (int i = 0; i < SPINS; i++) {
            long holder = owner;
            if (holder == self() || (holder == NOBODY && OWNER.compareAndSet(this, NOBODY, self()))) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    private boolean sleepInLine(long nanos) {
        Waiter waiter = new Waiter();
        synchronized (waiters) {
            waiters.add(waiter);
            hasWaiters = true;
        }
        for (long park = FIRST_PARK_NANOS; !spin(); park = Math.min(2 * park, LONGEST_PARK_NANOS)) {
            long remaining = nanos - (System.nanoTime() - waiter.since);
            if (remaining <= 0 || waiter.thread.isInterrupted()) {
                break;
            }
            LockSupport.parkNanos(this, Math.min(park, remaining));
        }
        synchronized (waiters) {
            waiters.remove(waiter);
            hasWaiters = !waiters.isEmpty();
        }
        // The lock may have been handed over just as the wait ended.
        return owner == self();
    }

    @Override
    public void unlock() {
        if (owner != self()) {
            throw new IllegalMonitorStateException();
        }
        if (reentries > 0) {
            reentries--;
        } else if (hasWaiters) {
            releaseToWaiter();
        } else {
            OWNER.setRelease(this, NOBODY);
        }
    }

    private void releaseToWaiter() {
        Waiter first;
        synchronized (waiters) {
            first = waiters.isEmpty() ? null : waiters.getFirst();
            owner = first != null && System.nanoTime() - first.since > OVERDUE_NANOS ? first.thread.threadId() : NOBODY;
        }
        if (first != null) {
            LockSupport.unpark(first.thread);
        }
    }

    @Override
    public Condition newCondition() {
        throw new UnsupportedOperationException("Nothing waits while it holds a context.");
    }
}
