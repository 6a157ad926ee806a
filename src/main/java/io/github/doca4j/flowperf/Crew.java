package io.github.doca4j.flowperf;

import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DeviceTable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/** A DPA context with the workers of one workload, on fresh tables. */
final class Crew implements AutoCloseable {
    private static final Duration STALL_LIMIT = Duration.ofSeconds(60);
    private static final long SHORTEST_PAUSE_NANOS = 10_000;
    private static final long LONGEST_PAUSE_NANOS = 10_000_000;
    private static final long LOOK_AROUND_NANOS = 100_000_000;

    interface Rpcs {
        void startRound(DeviceTable<?> workers, int count, long operations);

        void startReplace(DeviceStruct<?> worker, long index, long path);

        void startDisable(DeviceStruct<?> worker, long index);

        long entryOfPacket(long packet, int tableSize, boolean isIdentity);

        long countPacketsOnPath(DeviceStruct<?> worker, long path, int packets, int tableSize, boolean isIdentity);
    }

    private final Dpa dpa;
    private final Rpcs rpcs;
    private final List<Worker> workers;
    private final DeviceTable<?> arguments;

    /** If this throws, the context stays open until its device closes. */
    Crew(Ports ports, DpaApp app, Workload workload) {
        dpa = ports.startDpa(app);
        rpcs = dpa.base().bind(Rpcs.class);
        workers = IntStream.range(0, workload.workers())
                .mapToObj(rank -> new Worker(dpa, workload, rank))
                .toList();
        arguments =
                DeviceTable.upload(dpa, workers.stream().map(Worker::argument).toList());
    }

    Rpcs rpcs() {
        return rpcs;
    }

    List<Worker> workers() {
        return workers;
    }

    /**
     * Runs that many operations, checks the tables, and returns the seconds that the operations alone took.
     *
     * @param progress is told now and then how many are complete
     */
    double round(long operations, LongConsumer progress) {
        int count = workers.size();
        for (int rank = 0; rank < count; rank++) {
            workers.get(rank).expect(operations / count + (rank < operations % count ? 1 : 0));
        }
        long start = System.nanoTime();
        rpcs.startRound(arguments, count, operations);
        awaitIdle(remaining -> progress.accept(operations - remaining));
        double seconds = (System.nanoTime() - start) / 1e9;
        workers.forEach(Worker::check);
        return seconds;
    }

    /**
     * {@link SyncEvent#awaitAtLeast} can oversleep by an eighth of the wait, which would end up in the timings. This
     * sleeps for a thousandth of it.
     *
     * @throws CancellationException if the thread is interrupted
     */
    void awaitIdle(LongConsumer onRemaining) {
        long start = System.nanoTime();
        long lookedAt = start;
        long movedAt = start;
        long before = -1;
        for (long remaining = remaining(); remaining > 0; remaining = remaining()) {
            long now = System.nanoTime();
            if (Thread.currentThread().isInterrupted()) {
                throw new CancellationException("Interrupted with " + remaining + " operations to go.");
            }
            if (remaining != before) {
                before = remaining;
                movedAt = now;
            } else if (now - movedAt > STALL_LIMIT.toNanos()) {
                throw new DocaException(
                        "The workers completed nothing for %s s, with %s operations to go. Run again with --debug to see DOCA's log."
                                .formatted(STALL_LIMIT.toSeconds(), remaining));
            }
            if (now - lookedAt > LOOK_AROUND_NANOS) {
                lookedAt = now;
                dpa.checkHealth();
                onRemaining.accept(remaining);
            }
            LockSupport.parkNanos(Math.clamp((now - start) / 1000, SHORTEST_PAUSE_NANOS, LONGEST_PAUSE_NANOS));
        }
    }

    private long remaining() {
        long sum = 0;
        for (Worker worker : workers) {
            sum += worker.remaining();
        }
        return sum;
    }

    /** {@return what the workers have counted so far, summed} */
    Counters counters() {
        List<Worker.Tally> tallies = workers.stream().map(Worker::tally).toList();
        return new Counters(
                tallies.stream()
                        .mapToLong(tally -> tally.requests().completed())
                        .sum(),
                tallies.stream().mapToLong(Worker.Tally::bursts).sum(),
                tallies.stream().mapToLong(Worker.Tally::polls).sum(),
                tallies.stream().mapToLong(Worker.Tally::activations).sum());
    }

    @Override
    public void close() {
        dpa.base().close();
    }
}
