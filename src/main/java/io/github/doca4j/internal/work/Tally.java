package io.github.doca4j.internal.work;

import io.github.doca4j.WorkStatistics;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/** Counts the work of a {@link Source}, or of several that share the tally. It takes no lock. */
public final class Tally {
    private static final class Counts extends WorkStatistics {
        Counts(long accepted, long finished, long failed, long waitsForRoom) {
            super(accepted, finished, failed, waitsForRoom);
        }
    }

    private final AtomicLong accepted = new AtomicLong();
    private final AtomicLong finished = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private final AtomicLong waitsForRoom = new AtomicLong();

    void noteAccepted() {
        accepted.incrementAndGet();
    }

    void noteOutcome(boolean hasFailed) {
        (hasFailed ? failed : finished).incrementAndGet();
    }

    /** Records that a call has found no room. Each call counts once, however long it waits. */
    public void noteWait() {
        waitsForRoom.incrementAndGet();
    }

    /** {@return one call's attempt to get room, which records a wait the first time that it fails} */
    public BooleanSupplier countingWait(BooleanSupplier attempt) {
        AtomicBoolean hasWaited = new AtomicBoolean();
        return () -> {
            boolean hasRoom = attempt.getAsBoolean();
            if (!hasRoom && !hasWaited.getAndSet(true)) {
                noteWait();
            }
            return hasRoom;
        };
    }

    public WorkStatistics read() {
        // The outcomes are read first, so that they never exceed what has been accepted.
        long finishedSoFar = finished.get();
        long failedSoFar = failed.get();
        return new Counts(accepted.get(), finishedSoFar, failedSoFar, waitsForRoom.get());
    }
}
