package io.github.doca4j.flowperf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.junit.jupiter.api.Test;

class StatisticsTest {
    private static Measurement measured(Double... seconds) {
        return new Measurement(
                Workloads.sweep("operations=9000").getFirst(), List.of(seconds), new Counters(0, 0, 0, 0));
    }

    @Test
    void anEvenCountMatchesKnownValues() {
        Measurement run = measured(9.0, 4.0, 2.0, 5.0, 4.0, 7.0, 4.0, 5.0);
        assertThat(run.statistics().average()).isEqualTo(5);
        assertThat(run.statistics().median()).isEqualTo(4.5);
        assertThat(run.statistics().maximum()).isEqualTo(9);
        assertThat(run.statistics().standardDeviation()).isCloseTo(2.1380899353, within(1e-9));
        assertThat(run.kopsPerSecond()).isEqualTo(2);
    }

    @Test
    void anOutlierLeavesTheRateAloneButGetsAWarning() {
        Measurement run = measured(3.0, 100.0, 1.0);
        assertThat(run.kopsPerSecond()).isEqualTo(3);
        assertThat(run.warning().orElseThrow()).contains("too wide");
    }

    @Test
    void theLimitOfTheSpreadIsATenthOfTheMedian() {
        assertThat(measured(91.0, 100.0, 109.0).warning()).isEmpty();
        assertThat(measured(89.0, 100.0, 111.0).warning().orElseThrow()).contains("11.0%");
    }

    @Test
    void oneTimeHasNoDeviation() {
        assertThat(measured(2.0).statistics()).isEqualTo(new Statistics(2, 2, 2, Double.NaN));
        assertThat(measured(2.0).warning().orElseThrow()).contains("One iteration");
    }
}
