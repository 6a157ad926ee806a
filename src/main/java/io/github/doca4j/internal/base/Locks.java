package io.github.doca4j.internal.base;

import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;

/** Runs an action under a lock. */
public final class Locks {
    private Locks() {}

    public static <T> T get(Lock lock, Supplier<T> action) {
        lock.lock();
        try {
            return action.get();
        } finally {
            lock.unlock();
        }
    }

    public static void run(Lock lock, Runnable action) {
        lock.lock();
        try {
            action.run();
        } finally {
            lock.unlock();
        }
    }
}
