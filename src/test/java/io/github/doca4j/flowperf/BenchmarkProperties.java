package io.github.doca4j.flowperf;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

class BenchmarkProperties {
    private static <T> T any(Random random, T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    @Provide
    Arbitrary<Workload> validWorkloads() {
        return Arbitraries.randomValue(random -> {
            int queue = 1 << random.nextInt(10);
            int tables = 1 + random.nextInt(4);
            int size = 1 + random.nextInt(1 << random.nextInt(10));
            int[] bursts = IntStream.rangeClosed(1, queue)
                    .filter(burst -> tables * size % burst == 0)
                    .toArray();
            int workers = 1 + random.nextInt(8);
            Workload.Operation operation = any(random, Workload.Operation.values());
            return new Workload(
                    operation,
                    (long) workers + random.nextInt(1 << random.nextInt(13)),
                    1 + random.nextInt(3),
                    bursts[random.nextInt(bursts.length)],
                    queue,
                    1 + random.nextInt(queue),
                    tables,
                    size,
                    workers,
                    operation == Workload.Operation.UPDATE
                            ? any(random, Workload.HashAlgorithm.values())
                            : Workload.HashAlgorithm.RANDOM,
                    any(random, Workload.WorkPolicy.values()),
                    any(random, Workload.PipelinePolicy.values()),
                    random.nextBoolean());
        });
    }

    /** A wrong table makes the run throw, and BenchmarkTest shows that it does. */
    @Property(tries = 60, shrinking = ShrinkingMode.OFF)
    void validSettingsEndWithCorrectTables(@ForAll("validWorkloads") Workload workload, @ForAll boolean selfTest) {
        try (Doca doca = Doca.open()) {
            Measurement run = Workloads.run(Ports.open(doca, null, null), List.of(workload), selfTest)
                    .measurements()
                    .getFirst();
            assertThat(run.iterationSeconds()).hasSize(workload.numIterations());
            assertThat(run.counters().requests())
                    .isEqualTo(workload.numOperations() * workload.numIterations()
                            + (workload.warmup() ? workload.shortRound() : 0));
        }
    }
}
