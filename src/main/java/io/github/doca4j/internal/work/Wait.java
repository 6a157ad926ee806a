package io.github.doca4j.internal.work;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Span;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Node;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;

/** The one loop that waits by polling. DOCA's own waits have no timeout and miss faults. It allocates nothing. */
public final class Wait {
    public enum Look {
        DONE,
        /** Something has happened, so the next look comes soon. */
        MOVED,
        STILL
    }

    public interface Goal {
        /**
         * Looks once.
         *
         * @param isSlow whether the wait has lasted so long, or is so near its end, that it should ask DOCA about a fault
         * @param lockNanos how long this look may wait for a lock
         */
        Look look(boolean isSlow, long lockNanos) throws InterruptedException;
    }

    private Wait() {}

    /** {@return false if the time runs out first} An interrupt ends the wait for the named thing. */
    public static boolean until(Goal goal, long nanos, Object awaited) {
        try {
            return poll(goal, nanos);
        } catch (InterruptedException e) {
            throw Deadline.interrupted(awaited);
        }
    }

    /** Like {@link #until}, for a close or a thread of ours. It ignores interrupts, and keeps the status. */
    public static boolean uninterruptibly(Goal goal, Deadline deadline) {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return poll(goal, deadline.remainingNanos());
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

    private static boolean poll(Goal goal, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        long lastMove = start;
        for (long now = start; ; now = System.nanoTime()) {
            long remaining = nanos - (now - start);
            boolean isSlow = remaining <= 0 || Deadline.isSlow(now - lastMove);
            Look look = goal.look(isSlow, Math.max(0, remaining + Deadline.GRACE_NANOS));
            if (look == Look.DONE) {
                return true;
            }
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            if (remaining <= 0) {
                return false;
            }
            if (look == Look.MOVED) {
                lastMove = now;
            }
            Deadline.pause(now - lastMove, remaining);
        }
    }

    /**
     * Waits until a condition holds, which is tested under the guard. It returns false at the deadline, and throws if the
     * node's context faults or its peer is lost first.
     */
    public static boolean forCondition(
            Node node, Lock guard, BooleanSupplier condition, Deadline deadline, Object awaited) {
        Goal goal = (isSlow, lockNanos) -> {
            // Asked first, since the condition may come true just before the fault.
            Failure fault = node.fault(isSlow);
            if (!tryLock(guard, lockNanos)) {
                return Look.STILL;
            }
            try {
                if (condition.getAsBoolean()) {
                    return Look.DONE;
                }
            } finally {
                guard.unlock();
            }
            node.requireNotLost();
            if (fault != null) {
                throw fault.report();
            }
            return Look.STILL;
        };
        return recorded(goal, deadline.remainingNanos(), awaited);
    }

    /** Like {@link #until}, with an event in a flight recording. */
    static boolean recorded(Goal goal, long nanos, Object awaited) {
        Span span = Span.ofWait(awaited);
        boolean reached = false;
        try {
            reached = until(goal, nanos, awaited);
            return reached;
        } finally {
            Span.end(span, reached);
        }
    }

    /** A free lock is taken also by an interrupted thread, so that work which has ended is seen to have. */
    static boolean tryLock(Lock lock, long nanos) throws InterruptedException {
        return lock.tryLock() || (nanos > 0 && lock.tryLock(nanos, TimeUnit.NANOSECONDS));
    }
}
