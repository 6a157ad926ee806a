package io.github.doca4j.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits that are bounded and throw nothing checked, so that listeners can use them and no test can hang in one. */
public final class Threads {
    private Threads() {}

    public static <T> Future<T> start(Thread.Builder kind, Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        kind.start(task);
        return task;
    }

    public static <T> Future<T> start(Callable<T> work) {
        return start(Thread.ofPlatform().daemon(), work);
    }

    public static <T> T resultOf(Future<T> work) {
        try {
            return work.get(DpaTest.SOON.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException | InterruptedException | TimeoutException e) {
            throw new AssertionError("The other thread failed, or is held up", e);
        }
    }

    /** Returns whether the latch opened in time. */
    public static boolean await(CountDownLatch latch, Duration limit) {
        try {
            return latch.await(limit.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    public static void sleep(Duration time) {
        await(new CountDownLatch(1), time);
    }
}
