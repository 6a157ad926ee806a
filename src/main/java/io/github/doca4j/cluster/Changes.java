package io.github.doca4j.cluster;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.work.Wait;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/** The lock of a peer's messages or a job's exchanges. Their threads announce each change, so those who wait need not poll. */
final class Changes {
    final Lock lock = new ReentrantLock();

    private final Condition changed = lock.newCondition();

    /** Makes a change under the lock, and wakes all who wait. */
    void make(Runnable change) {
        lock.lock();
        try {
            change.run();
            changed.signalAll();
        } finally {
            lock.unlock();
        }
    }

    void wakeAll() {
        make(() -> {});
    }

    /** {@return false if the attempt has not succeeded by the deadline} It runs under the lock, after each change. */
    @SuppressWarnings("WaitNotInLoop") // Wait.until is the loop.
    boolean await(BooleanSupplier attempt, Deadline deadline, Object awaited) {
        Wait.Goal goal = (_, _) -> {
            lock.lock();
            try {
                if (attempt.getAsBoolean()) {
                    return Wait.Look.DONE;
                }
                var _ = changed.awaitNanos(deadline.remainingNanos());
                return attempt.getAsBoolean() ? Wait.Look.DONE : Wait.Look.MOVED;
            } finally {
                lock.unlock();
            }
        };
        return Wait.until(goal, deadline.remainingNanos(), awaited);
    }
}
