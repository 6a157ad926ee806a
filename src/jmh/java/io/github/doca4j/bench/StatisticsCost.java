package io.github.doca4j.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/**
 * What another thread's snapshots, 100 a second, take from the rate of a busy stream. It prints as Probes does.
 *
 * <p>A machine's speed drifts by far more than that, so time is cut into pairs of 10 ms slices. One slice of each pair,
 * chosen at random, has a snapshot of the stream and its context, and the result is the median over the pairs.
 */
final class StatisticsCost {
    private static final long SLICE_NANOS = 10_000_000;
    private static final int WARM_UP_PAIRS = 60;
    private static final int PAIRS = 200;

    /** This far into its slice, so that all that a snapshot disturbs falls within that slice. */
    private static final long SNAPSHOT_NANOS = SLICE_NANOS / 5;

    private final StreamCost load = new StreamCost();
    private final int[] observedSlices =
            new SplittableRandom().ints(WARM_UP_PAIRS + PAIRS, 0, 2).toArray();
    private final AtomicInteger snapshots = new AtomicInteger();
    private final long start = System.nanoTime();

    private StatisticsCost() {}

    public static void main(String[] arguments) throws InterruptedException {
        new StatisticsCost().measure();
    }

    private long startOf(int pair, int slice) {
        return start + (2L * pair + slice) * SLICE_NANOS;
    }

    private void measure() throws InterruptedException {
        MemorySegment requests = load.doca.allocate(JAVA_LONG, 2L * StreamCost.BATCH);
        MemorySegment replies = load.doca.allocate(JAVA_LONG, StreamCost.BATCH);
        Thread observer = Thread.ofPlatform().daemon().start(this::observe);
        double[] lostPercent = new double[PAIRS];
        for (int pair = 0; pair < observedSlices.length; pair++) {
            double[] nanos = {
                load.timeUntil(startOf(pair, 1), requests, replies), load.timeUntil(startOf(pair, 2), requests, replies)
            };
            int observed = observedSlices[pair];
            if (pair >= WARM_UP_PAIRS) {
                lostPercent[pair - WARM_UP_PAIRS] = 100 * (1 - nanos[1 - observed] / nanos[observed]);
            }
        }
        observer.join();
        Context.require(snapshots.get() == observedSlices.length, "a snapshot");
        System.out.println("statistics.lostPercent " + Samples.median(lostPercent));
    }

    private void observe() {
        for (int pair = 0; pair < observedSlices.length; pair++) {
            long due = startOf(pair, observedSlices[pair]) + SNAPSHOT_NANOS;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            if (load.stream.statistics().failed() == 0 && !load.dpa.statistics().hasFaulted()) {
                snapshots.incrementAndGet();
            }
        }
    }
}
