package io.github.doca4j.internal.work;

import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that drives one source while no caller does: for its futures, and for what it has put off. Each source has
 * its own, so that a context which is stuck in a DOCA call holds up no other. It exists only while it is needed.
 */
final class Poller implements Wait.Goal {
    /** How long the thread stays after its last task, since starting one costs more than most work. */
    private static final long LINGER_NANOS = 1_000_000_000;

    private final Source<?> source;
    private final String name;

    /** Those that have not been seen to be done. */
    private final Queue<CompletableFuture<?>> futures = new ConcurrentLinkedQueue<>();

    private volatile boolean isSummoned;
    private volatile boolean isClosed;

    /** Guarded by this. */
    private @Nullable Thread thread;

    Poller(Source<?> source, String name) {
        this.source = source;
        this.name = name;
    }

    /** Drives the source until the future is done. */
    void serve(CompletableFuture<?> future) {
        futures.add(future);
        summon();
    }

    synchronized void summon() {
        isSummoned = true;
        if (thread == null) {
            thread = Daemons.start(name, this::run);
        } else {
            LockSupport.unpark(thread);
        }
    }

    private void run() {
        do {
            var _ = Wait.uninterruptibly(this, Deadline.never());
            if (!isSummoned && !isClosed) {
                LockSupport.parkNanos(LINGER_NANOS);
            }
        } while (isStillNeeded());
    }

    private synchronized boolean isStillNeeded() {
        if (!isSummoned) {
            thread = null;
        }
        return isSummoned;
    }

    @Override
    public Wait.Look look(boolean isSlow, long lockNanos) throws InterruptedException {
        boolean hasMoved = isSummoned;
        isSummoned = false;
        hasMoved |= source.drive(isSlow);
        hasMoved |= futures.removeIf(CompletableFuture::isDone);
        if (isClosed || (futures.isEmpty() && !source.needsTending())) {
            return Wait.Look.DONE;
        }
        return hasMoved ? Wait.Look.MOVED : Wait.Look.STILL;
    }

    /** For the end of a close, when all work has its outcome: waits until the futures have it too, and for the thread. */
    void close(Deadline deadline) {
        isClosed = true;
        Wait.Goal delivered = (_, _) -> {
            futures.removeIf(CompletableFuture::isDone);
            return futures.isEmpty() ? Wait.Look.DONE : Wait.Look.STILL;
        };
        var _ = Wait.uninterruptibly(delivered, deadline);
        Thread last;
        synchronized (this) {
            last = thread;
        }
        if (last != null) {
            LockSupport.unpark(last);
            Daemons.join(last, deadline.remainingNanos());
        }
    }
}
