package io.github.doca4j.flowperf;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The iterations of one workload that finished and passed their check; there is at least one. */
record Measurement(Workload workload, List<Double> iterationSeconds, Counters counters) {
    Statistics statistics() {
        return Statistics.of(iterationSeconds);
    }

    double kopsPerSecond() {
        return statistics().kopsPerSecond(workload.numOperations());
    }

    /** {@return why the rate should not be quoted} */
    Optional<String> warning() {
        Statistics statistics = statistics();
        if (statistics.isQuotable()) {
            return Optional.empty();
        }
        return Optional.of(
                iterationSeconds.size() == 1
                        ? "One iteration shows no spread, so do not quote this rate. Raise --num-iterations."
                        : String.format(
                                Locale.ROOT,
                                "The spread is too wide to quote this rate: the standard deviation is %.1f%% of the median, and the limit is %.0f%%. Raise --num-operations, add --warmup, or use a quieter machine.",
                                100 * statistics.spread(),
                                100 * Statistics.QUOTABLE_SPREAD));
    }
}
