package io.github.doca4j.flowperf;

import io.github.doca4j.flowperf.Workload.HashAlgorithm;
import io.github.doca4j.flowperf.Workload.Operation;
import io.github.doca4j.flowperf.Workload.PipelinePolicy;
import io.github.doca4j.flowperf.Workload.WorkPolicy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values given for each option. A null list asks for the default that depends on the other options. */
public record Sweep(
        List<Operation> operations,
        List<Long> numOperations,
        List<Integer> numIterations,
        @Nullable List<Integer> burstSizes,
        List<Integer> queueSizes,
        @Nullable List<Integer> completionThresholds,
        List<Integer> numTables,
        List<Integer> tableSizes,
        List<Integer> workers,
        List<HashAlgorithm> hashAlgorithms,
        List<WorkPolicy> workPolicies,
        List<PipelinePolicy> pipelinePolicies,
        boolean warmup) {
    private static final int MAX_POINTS = 256;
    private static final int PREFERRED_BURST_SIZE = 32;

    /**
     * {@return every combination of the values}
     *
     * @throws RefusedException if any of them breaks a rule
     */
    public List<Workload> points() {
        List<Workload> points = new ArrayList<>();
        Odometer odometer = new Odometer();
        do {
            if (points.size() == MAX_POINTS) {
                throw new RefusedException("A sweep can have " + MAX_POINTS + " combinations. Shorten the lists.");
            }
            points.add(point(odometer));
        } while (odometer.advance());
        return List.copyOf(points);
    }

    private Workload point(Odometer odometer) {
        int queueSize = odometer.pick(queueSizes);
        int tables = odometer.pick(numTables);
        int tableSize = odometer.pick(tableSizes);
        int fittingBurst =
                (int) Math.min(Math.min(PREFERRED_BURST_SIZE, queueSize), Long.lowestOneBit((long) tables * tableSize));
        return new Workload(
                odometer.pick(operations),
                odometer.pick(numOperations),
                odometer.pick(numIterations),
                burstSizes == null ? fittingBurst : odometer.pick(burstSizes),
                queueSize,
                completionThresholds == null ? Math.max(1, queueSize / 2) : odometer.pick(completionThresholds),
                tables,
                tableSize,
                odometer.pick(workers),
                odometer.pick(hashAlgorithms),
                odometer.pick(workPolicies),
                odometer.pick(pipelinePolicies),
                warmup);
    }

    /** {@return the parameters that differ between the points} */
    static List<String> varying(List<Workload> points) {
        return points.getFirst().parameters().keySet().stream()
                .filter(name -> points.stream()
                                .map(point -> point.parameters().get(name))
                                .distinct()
                                .count()
                        > 1)
                .toList();
    }

    /** Reads the number of a combination as one digit for each list. */
    private static final class Odometer {
        private int combination;
        private int digitsLeft;
        private boolean isLast = true;

        <T> T pick(List<T> values) {
            if (values.isEmpty()) {
                throw new RefusedException("A comma list needs at least one value.");
            }
            int digit = digitsLeft % values.size();
            digitsLeft /= values.size();
            isLast &= digit == values.size() - 1;
            return values.get(digit);
        }

        boolean advance() {
            boolean hasNext = !isLast;
            digitsLeft = ++combination;
            isLast = true;
            return hasNext;
        }
    }
}
