package io.github.doca4j.internal.base;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaInterruptedException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;

/** A point in time by which a wait must end, and the pauses of a loop that polls until then. For one thread. */
public final class Deadline {
    /** How much longer a wait may take to get locks once its time is up. Without that, any short call could fail it. */
    public static final long GRACE_NANOS = 100_000_000;

    private static final Duration LONGEST = Duration.ofDays(100 * 365);
    private static final long SPIN_NANOS = 2_000;
    private static final long YIELD_NANOS = 500_000;
    private static final long USUAL_PARK_NANOS = 2_000_000;
    private static final long LONGEST_PARK_NANOS = 20_000_000;

    private final long start = System.nanoTime();
    private final long nanos;

    private long graceNanos = GRACE_NANOS;

    private Deadline(long nanos) {
        this.nanos = nanos;
    }

    public static Deadline after(Duration timeout) {
        return new Deadline(nanosOf(timeout));
    }

    /** Checks a timeout, for a wait that may not allocate. Adding any time of a program's life to it does not overflow. */
    public static long nanosOf(Duration timeout) {
        if (requireNonNull(timeout, "timeout").isNegative()) {
            throw new IllegalArgumentException("A timeout cannot be negative: " + timeout);
        }
        return (timeout.compareTo(LONGEST) > 0 ? LONGEST : timeout).toNanos();
    }

    public static Deadline never() {
        return after(LONGEST);
    }

    public long remainingNanos() {
        return Math.max(0, nanos - (System.nanoTime() - start));
    }

    /** Takes the lock, unless the deadline passes first. It ignores interrupts, and keeps the status. */
    public boolean lock(Lock lock) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return lockInterruptibly(lock);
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

    private boolean lockInterruptibly(Lock lock) throws InterruptedException {
        if (lock.tryLock()) {
            return true;
        }
        long remaining = remainingNanos();
        long before = System.nanoTime();
        try {
            return lock.tryLock(remaining + graceNanos, TimeUnit.NANOSECONDS);
        } finally {
            graceNanos -= Math.clamp(System.nanoTime() - before - remaining, 0, graceNanos);
        }
    }

    public static boolean isSlow(long elapsed) {
        return elapsed > YIELD_NANOS;
    }

    /** Spins at first, then yields, then sleeps. Returns false once the deadline has passed. Ignores interrupts. */
    public boolean pause() {
        long elapsed = System.nanoTime() - start;
        if (elapsed >= nanos) {
            return false;
        }
        pause(elapsed, nanos - elapsed);
        return true;
    }

    /** One pause of a wait that keeps its own times, in nanoseconds. */
    public static void pause(long elapsed, long remaining) {
        if (elapsed < SPIN_NANOS) {
            Thread.onSpinWait();
        } else if (elapsed < YIELD_NANOS) {
            yieldCore();
        } else {
            boolean interrupted = Thread.interrupted();
            LockSupport.parkNanos(Math.min(remaining, parkNanos(elapsed)));
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Waking costs a virtual machine up to 0.2 ms, so a long wait accepts being late by a small share of itself. */
    private static long parkNanos(long elapsed) {
        return Math.min(elapsed / 8, Math.clamp(elapsed / 32, USUAL_PARK_NANOS, LONGEST_PARK_NANOS));
    }

    @SuppressWarnings("ThreadPriorityCheck") // The shortest sleep takes longer than most kernels.
    private static void yieldCore() {
        Thread.yield();
    }

    /** Sets the interrupt status again, for those who caught an {@link InterruptedException}. */
    public static DocaInterruptedException interrupted(Object awaited) {
        Thread.currentThread().interrupt();
        return new DocaInterruptedException("Interrupted while waiting for " + awaited + ".");
    }

    @Override
    public String toString() {
        return BigDecimal.valueOf(nanos, 9)
                        .round(new MathContext(4))
                        .stripTrailingZeros()
                        .toPlainString() + " s";
    }
}
