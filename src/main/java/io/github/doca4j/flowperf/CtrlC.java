package io.github.doca4j.flowperf;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Lets a thread report what it has finished when a signal ends the JVM. */
public final class CtrlC {
    private static final long GRACE_SECONDS = 10;

    private CtrlC() {}

    /** Runs the work and then the report. A signal cuts the work short, and the JVM waits for the report. */
    public static void runThenReport(Runnable work, Runnable report) {
        Thread caller = Thread.currentThread();
        CountDownLatch ended = new CountDownLatch(1);
        Thread hook = new Thread(() -> interruptAndAwait(caller, ended), "flow-dpa-perf-interrupt");
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            try {
                work.run();
            } catch (RuntimeException failure) {
                // doca4j's own hook closes the devices at the same time, so a signal can surface as any exception.
                if (removeUnlessExiting(hook)) {
                    throw failure;
                }
            }
            report.run();
        } finally {
            ended.countDown();
            var _ = removeUnlessExiting(hook);
        }
    }

    private static boolean removeUnlessExiting(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
            return true;
        } catch (IllegalStateException exiting) {
            return false;
        }
    }

    private static void interruptAndAwait(Thread caller, CountDownLatch ended) {
        caller.interrupt();
        try {
            var _ = ended.await(GRACE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
