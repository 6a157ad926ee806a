package io.github.doca4j.cluster;

import java.time.Duration;

/**
 * The time during which this process has run, so that its own pause does not count as another's silence. Its owner reads
 * it at least once in each {@link #TICK}, and so a much longer gap between two readings is a pause.
 */
final class AwakeClock {
    static final Duration TICK = Duration.ofMillis(250);

    private static final long LONGEST_COUNTED_NANOS = 2 * TICK.toNanos();

    private long lastReading = System.nanoTime();
    private long awakeNanos;
    private long pauseNanos;
    private long awakeAfterPause;

    synchronized long nanos() {
        long now = System.nanoTime();
        long gap = now - lastReading;
        lastReading = now;
        awakeNanos += Math.min(gap, LONGEST_COUNTED_NANOS);
        if (gap > LONGEST_COUNTED_NANOS) {
            pauseNanos = gap;
            awakeAfterPause = awakeNanos;
        }
        return awakeNanos;
    }

    /** {@return the length of a pause that has only just ended, or zero} */
    synchronized Duration recentPause() {
        return nanos() - awakeAfterPause <= 2 * LONGEST_COUNTED_NANOS ? Duration.ofNanos(pauseNanos) : Duration.ZERO;
    }
}
