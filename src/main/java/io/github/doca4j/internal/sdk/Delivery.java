package io.github.doca4j.internal.sdk;

import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs users' code, such as listeners and appenders, in order and on a thread that holds no lock of ours. The thread
 * exists only while there is something to deliver. What does not fit in the backlog is dropped, and counted in a warning.
 */
final class Delivery {
    private static final long MAX_BACKLOG_BYTES = 16 << 20;

    /** About what a batch costs beside its text. */
    private static final int BATCH_BYTES = 128;

    /** A listener that takes this long over one record may be waiting for the thread that waits for it. */
    private static final long STUCK_NANOS = 1_000_000_000;

    private static final long WARNING_INTERVAL_NANOS = 1_000_000_000;

    private final String what;

    /** It has at most one thread, which ends as soon as the backlog is empty. */
    private final Executor executor;

    private volatile @Nullable Thread thread;
    private volatile long lastProgress;

    // Batches taken and batches delivered so far. A warning of dropped lines counts as one.
    private long accepted;
    private final AtomicLong delivered = new AtomicLong();

    private long backlogBytes;
    private long dropped;
    private long lastWarning = System.nanoTime();

    /**
     * @param what names the lines, in the warning of those that were dropped
     * @param loader that of the application which asked for the listeners, also where several share one doca4j
     */
    Delivery(String what, @Nullable ClassLoader loader) {
        this.what = what;
        executor = new ThreadPoolExecutor(0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
            Thread created = Daemons.unstarted("listener", work);
            created.setContextClassLoader(loader);
            lastProgress = System.nanoTime();
            thread = created;
            return created;
        });
    }

    /** Has each line that is not blank given to the consumer, later. It never waits for users' code. */
    synchronized void offer(String lines, Consumer<String> consumer) {
        if (backlogBytes + cost(lines) > MAX_BACKLOG_BYTES) {
            dropped += lines.lines().filter(line -> !line.isBlank()).count();
        } else {
            enqueue(lines, consumer);
        }
    }

    private static long cost(String lines) {
        return lines.length() + (long) BATCH_BYTES;
    }

    private synchronized void enqueue(String lines, Consumer<String> consumer) {
        backlogBytes += cost(lines);
        accepted++;
        executor.execute(() -> {
            leaveBacklog(lines);
            lines.lines().filter(line -> !line.isBlank()).forEach(line -> deliver(line, consumer));
            delivered.incrementAndGet();
        });
    }

    private synchronized void leaveBacklog(String lines) {
        backlogBytes -= cost(lines);
        if (backlogBytes == 0 || System.nanoTime() - lastWarning > WARNING_INTERVAL_NANOS) {
            enqueueWarning();
        }
    }

    /** {@return how many batches have been accepted, with the warning} */
    private synchronized long enqueueWarning() {
        if (dropped > 0) {
            String warning = "Dropped " + dropped + " " + what
                    + ", which came faster than they could be delivered. Write fewer, or make their listener or appender quicker.";
            dropped = 0;
            lastWarning = System.nanoTime();
            enqueue(warning, Logs::warn);
        }
        return accepted;
    }

    private void deliver(String line, Consumer<String> consumer) {
        try {
            consumer.accept(line);
        } catch (Throwable thrown) {
            report(thrown);
        }
        // An interrupt that is meant for one record must not fail all later ones.
        var _ = Thread.interrupted();
        lastProgress = System.nanoTime();
    }

    private static void report(Throwable thrown) {
        try {
            Logs.library().error("A listener failed on a line from DOCA", thrown);
        } catch (Throwable appenderFailed) {
            System.err.println("doca4j: A listener or appender failed with a "
                    + thrown.getClass().getName());
        }
    }

    /** Waits until what has been offered so far is delivered, unless that is stuck or is this thread's own work. */
    void await(Deadline deadline) {
        long target = enqueueWarning();
        Deadline pauses = Deadline.after(Duration.ofNanos(deadline.remainingNanos()));
        while (delivered.get() < target
                && !Thread.currentThread().equals(thread)
                && System.nanoTime() - lastProgress < STUCK_NANOS) {
            if (!pauses.pause()) {
                return;
            }
        }
    }
}
