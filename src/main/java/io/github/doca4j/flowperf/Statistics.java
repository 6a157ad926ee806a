package io.github.doca4j.flowperf;

import java.util.Arrays;
import java.util.List;

/**
 * A summary of iteration times, in seconds.
 *
 * @param standardDeviation of a sample, so NaN for a single time
 */
record Statistics(double average, double median, double maximum, double standardDeviation) {
    static final double QUOTABLE_SPREAD = 0.10;

    /** Takes at least one time. */
    static Statistics of(List<Double> seconds) {
        double[] sorted =
                seconds.stream().mapToDouble(Double::doubleValue).sorted().toArray();
        int count = sorted.length;
        double average = Arrays.stream(sorted).sum() / count;
        double squares = Arrays.stream(sorted)
                .map(time -> (time - average) * (time - average))
                .sum();
        return new Statistics(
                average,
                (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                sorted[count - 1],
                Math.sqrt(squares / (count - 1)));
    }

    double kopsPerSecond(long operations) {
        return operations / median / 1000;
    }

    /** {@return the standard deviation as a share of the median} */
    double spread() {
        return standardDeviation / median;
    }

    boolean isQuotable() {
        return spread() <= QUOTABLE_SPREAD;
    }
}
