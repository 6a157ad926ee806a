package io.github.doca4j.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two threads from calling DOCA on one object at once. Reentrant, and safe for virtual threads.
 *
 * <p>Uncontended, it costs one atomic instruction. A {@link ReentrantLock} also pays for a fence when it unlocks, and
 * for the collector's barrier when it stores its owner. Without that fence an unlock can miss a thread that is just
 * going to sleep, so a sleeper looks again by itself, soon at first and then rarely.
 */
public final class CallLock {
    private static final long NOBODY = 0;
    private static final int SPINS = 64;
    private static final long FIRST_PARK_NANOS = 50_000;
    private static final long LONGEST_PARK_NANOS = 100_000_000;
    private static final VarHandle OWNER;

    static {
        try {
            OWNER = MethodHandles.lookup().findVarHandle(CallLock.class, "owner", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("CallLock.owner", e);
        }
    }

    /** Orders the threads that wait, so that only the first competes for the lock. */
    private final ReentrantLock queue = new ReentrantLock();

    /** A thread's id, which is positive and never reused. It is negated while that thread is in a marked call. */
    private volatile long owner = NOBODY;

    private int reentries;
    /** The first of the queue, while it wants to be woken. */
    private volatile @Nullable Thread sleeper;

    private static long self() {
        return Thread.currentThread().threadId();
    }

    public void lock() {
        if (!tryLock()) {
            acquire(Deadline.never());
        }
    }

    public boolean tryLock() {
        long self = self();
        if (OWNER.compareAndSet(this, NOBODY, self)) {
            return true;
        }
        if (Math.abs(owner) != self) {
            return false;
        }
        reentries++;
        return true;
    }

    /**
     * Locks, and marks the holder as being in a call until {@link #unlockMarked}. The mark shares the lock's one store,
     * since a second beside it costs a tenth of an RPC.
     *
     * @return false, without locking, if this thread has marked it already
     */
    public boolean lockMarked() {
        if (OWNER.compareAndSet(this, NOBODY, -self())) {
            return true;
        }
        if (owner == -self()) {
            return false;
        }
        lock();
        owner = -self();
        return true;
    }

    public boolean isMarked() {
        return owner < NOBODY;
    }

    public void unlockMarked() {
        if (reentries > 0) {
            owner = self();
        }
        release();
    }

    /** Ignores interrupts, and keeps the status. */
    public boolean tryLock(Deadline deadline) {
        return tryLock() || acquire(deadline);
    }

    private boolean acquire(Deadline deadline) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return queue.tryLock(deadline.remainingNanos(), TimeUnit.NANOSECONDS) && acquireAsFirst(deadline);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private boolean acquireAsFirst(Deadline deadline) throws InterruptedException {
        try {
            for (long park = FIRST_PARK_NANOS; !spin(); park = Math.min(2 * park, LONGEST_PARK_NANOS)) {
                if (sleeper == null) {
                    sleeper = Thread.currentThread();
                    park = FIRST_PARK_NANOS;
                    if (tryLock()) {
                        break;
                    }
                }
                if (deadline.remainingNanos() == 0) {
                    return false;
                }
                LockSupport.parkNanos(this, Math.min(park, deadline.remainingNanos()));
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
            }
            return true;
        } finally {
            sleeper = null;
            queue.unlock();
        }
    }

    private boolean spin() {
        for (int i = 0; i < SPINS; i++) {
            if (owner == NOBODY && tryLock()) {
                return true;
            }
            Thread.onSpinWait();
        }
        return false;
    }

    public void unlock() {
        if (Math.abs(owner) != self()) {
            throw new IllegalMonitorStateException();
        }
        release();
    }

    private void release() {
        if (reentries > 0) {
            reentries--;
            return;
        }
        OWNER.setRelease(this, NOBODY);
        if (sleeper != null) {
            wake();
        }
    }

    /** If the sleeper changes meanwhile, the new one is forgotten as if the unlock had missed it. */
    private void wake() {
        Thread first = sleeper;
        sleeper = null;
        LockSupport.unpark(first);
    }

    public <T> T get(Supplier<T> action) {
        lock();
        try {
            return action.get();
        } finally {
            unlock();
        }
    }

    public void run(Runnable action) {
        lock();
        try {
            action.run();
        } finally {
            unlock();
        }
    }
}
