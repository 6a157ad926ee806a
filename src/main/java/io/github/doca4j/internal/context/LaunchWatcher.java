package io.github.doca4j.internal.context;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * The thread that submits a context's launches from the host as room appears, and completes the futures of launches. It
 * exists only while there are such launches or futures.
 */
final class LaunchWatcher {
    private record Watch(Submission launch, CompletableFuture<Void> future) {}

    private final Launches launches;
    private final Queue<Watch> watches = new ConcurrentLinkedQueue<>();

    /** The first failure of this thread's own calls that no caller has been told of. */
    private final AtomicReference<@Nullable DocaException> unreported = new AtomicReference<>();

    /** Guarded by the lock of the launches. */
    private boolean isRunning;

    LaunchWatcher(Launches launches) {
        this.launches = launches;
    }

    CompletableFuture<Void> watch(Submission launch) {
        if (launch.isDone()) {
            return CompletableFuture.completedFuture(null);
        }
        Watch watch = new Watch(launch, new CompletableFuture<>());
        watches.add(watch);
        Locks.run(launches.lock, this::start);
        return watch.future;
    }

    /** Throws, once, what DOCA has reported to this thread. A wait or a close would otherwise have met it itself. */
    void reportFailure() {
        if (unreported.get() != null) {
            DocaException failure = unreported.getAndSet(null);
            if (failure != null) {
                throw failure;
            }
        }
    }

    /** The caller holds the lock of the launches. */
    void start() {
        if (!isRunning) {
            Daemons.start("launches", this::run);
            isRunning = true;
        }
    }

    private void run() {
        for (Deadline quiet = Deadline.never(); Locks.get(launches.lock, this::isStillNeeded); quiet.pause()) {
            if (quiet.isSlow()) {
                launches.context.faults().poll();
            }
            boolean submitted = submitBacklog();
            if (watches.removeIf(this::settle) || submitted) {
                quiet = Deadline.never();
            }
        }
    }

    private boolean isStillNeeded() {
        isRunning = launches.hasBacklog() || !watches.isEmpty();
        return isRunning;
    }

    /** It waits only briefly for the context, so that an RPC does not hold up the futures. */
    private boolean submitBacklog() {
        Lock context = launches.context.lock();
        try {
            if (!Locks.get(launches.lock, launches::canSubmitBacklog)
                    || !Deadline.after(Duration.ZERO).lock(context)) {
                return false;
            }
            try {
                return Locks.get(launches.lock, launches::submitBacklog);
            } finally {
                context.unlock();
            }
        } catch (DocaException refused) {
            // Reading an event or submitting a relay has failed, and is tried again.
            unreported.compareAndSet(null, refused);
            return false;
        }
    }

    /** Each future completes in a thread of its own, so that its callbacks run under no lock and delay no other. */
    private boolean settle(Watch watch) {
        Faults faults = launches.context.faults();
        try {
            // Read first, since the launch may end just before the fault.
            boolean faulted = faults.hasFaulted();
            if (watch.launch.hasSucceeded()) {
                Thread.startVirtualThread(() -> watch.future.complete(null));
                return true;
            }
            if (faulted) {
                faults.requireHealthy();
            }
            return watch.future.isDone();
        } catch (RuntimeException failure) {
            Thread.startVirtualThread(() -> watch.future.completeExceptionally(failure));
            return true;
        }
    }
}
