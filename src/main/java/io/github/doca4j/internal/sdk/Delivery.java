package io.github.doca4j.internal.sdk;

import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Logs;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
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

    private record Batch(String lines, Consumer<String> consumer) {
        long cost() {
            return lines.length() + (long) BATCH_BYTES;
        }
    }

    private final String what;

    /** Listeners belong to the application that asked for them, also where several share one doca4j. */
    private final @Nullable ClassLoader loader;

    private final Lock lock = new ReentrantLock();
    private final Deque<Batch> backlog = new ArrayDeque<>();
    private long backlogBytes;
    private long dropped;
    private long lastWarning = System.nanoTime();
    private volatile @Nullable Thread thread;

    // Batches taken and batches delivered so far. A warning of dropped lines counts as one.
    private volatile long accepted;
    private volatile long delivered;

    private volatile long lastProgress;

    /** @param what names the lines, in the warning of those that were dropped */
    Delivery(String what, @Nullable ClassLoader loader) {
        this.what = what;
        this.loader = loader;
    }

    /** Has each line that is not blank given to the consumer, later. It never waits for users' code. */
    void offer(String lines, Consumer<String> consumer) {
        Batch batch = new Batch(lines, consumer);
        Locks.run(lock, () -> {
            if (backlogBytes + batch.cost() > MAX_BACKLOG_BYTES) {
                dropped += lines.lines().filter(line -> !line.isBlank()).count();
            } else {
                enqueue(batch);
            }
        });
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Under the lock.
    private void enqueue(Batch batch) {
        backlog.add(batch);
        backlogBytes += batch.cost();
        accepted++;
        if (thread == null) {
            lastProgress = System.nanoTime();
            Thread deliverer = Daemons.unstarted("listener", this::deliverBacklog);
            deliverer.setContextClassLoader(loader);
            deliverer.start();
            thread = deliverer;
        }
    }

    private void enqueueWarning() {
        if (dropped > 0) {
            String warning = "Dropped " + dropped + " " + what
                    + ", which came faster than they could be delivered. Write fewer, or make their listener or appender quicker.";
            dropped = 0;
            lastWarning = System.nanoTime();
            enqueue(new Batch(warning, Logs::warn));
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread at a time delivers.
    private void deliverBacklog() {
        for (Batch batch; (batch = next()) != null; delivered++) {
            Consumer<String> consumer = batch.consumer;
            batch.lines.lines().filter(line -> !line.isBlank()).forEach(line -> deliver(line, consumer));
        }
    }

    private @Nullable Batch next() {
        lock.lock();
        try {
            if (backlog.isEmpty() || System.nanoTime() - lastWarning > WARNING_INTERVAL_NANOS) {
                enqueueWarning();
            }
            Batch batch = backlog.poll();
            if (batch == null) {
                thread = null;
            } else {
                backlogBytes -= batch.cost();
            }
            return batch;
        } finally {
            lock.unlock();
        }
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
        long target = Locks.get(lock, () -> {
            enqueueWarning();
            return accepted;
        });
        Deadline pauses = Deadline.after(Duration.ofNanos(deadline.remainingNanos()));
        while (delivered < target
                && !Thread.currentThread().equals(thread)
                && System.nanoTime() - lastProgress < STUCK_NANOS) {
            if (!pauses.pause()) {
                return;
            }
        }
    }
}
