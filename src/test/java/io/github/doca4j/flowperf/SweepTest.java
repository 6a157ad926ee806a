package io.github.doca4j.flowperf;

import static io.github.doca4j.testing.DpaTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SweepTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            burst=24                                | 24 does not divide 1 x 256
            queue=100                               | --queue-size must be a power of two
            queue=0                                 | --queue-size must be a power of two
            queue=-2147483648                       | --queue-size must be a power of two
            workers=0                               | --workers must be from 1 to 8
            workers=1,9                             | --workers must be from 1 to 8
            workers=                                | at least one value
            hash=identity operation=disable_enable  | identity cannot be combined
            burst=128                               | --burst-size 128 could never complete
            burst=0                                 | --burst-size 0 could never complete
            threshold=65                            | --completion-threshold 65 could never complete
            threshold=0                             | --completion-threshold 0 could never complete
            tables=2147483647 size=2147483647       | exceed memory
            tables=-1 size=-256                     | --num-tables must be at least 1
            size=0                                  | --table-size must be at least 1
            operations=3 workers=4                  | at least --workers
            iterations=0                            | --num-iterations must be from 1
            workers=1,2,3,4,5,6,7 tables=1,2,3,4,5,6,7 size=1,2,3,4,5,6 | 256 combinations
            """)
    void aBrokenRuleIsNamed(String settings, String rule) {
        assertRefused(RefusedException.class, () -> Workloads.sweep(settings), rule);
    }

    @Test
    void listsGiveEveryCombinationOnce() {
        List<Workload> points = Workloads.sweep("workers=1,2,4 policy=random,sequential");
        assertThat(points).hasSize(6).doesNotHaveDuplicates();
        assertThat(Sweep.varying(points)).containsExactly("workers", "work_policy");
    }

    @ParameterizedTest
    @CsvSource({"queue=128, 32, 64", "queue=8, 8, 4", "queue=1, 1, 1", "size=100, 4, 32", "size=7 tables=3, 1, 32"})
    void defaultsFitTheOtherOptions(String settings, int burst, int threshold) {
        Workload workload = Workloads.sweep(settings).getFirst();
        assertThat(List.of(workload.burstSize(), workload.completionThreshold()))
                .containsExactly(burst, threshold);
    }
}
