package io.github.doca4j.flowperf;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.testing.DpaTest;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchmarkTest extends DpaTest {
    private Benchmark run(String settings, boolean selfTest) {
        return Workloads.run(Ports.open(doca, null, null), Workloads.sweep(settings), selfTest);
    }

    private Counters count(String settings) {
        return run(settings, false).measurements().getFirst().counters();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            size=256                            | 1   | value of entry 0 in table 0 is 0 and should be 1
            tables=4 size=64                    | 300 | value of entry 43 in table 0 is 44 and should be 300
            tables=4 size=64                    | 200 | value of entry 7 in table 3 is 0 and should be 200
            pipeline=resources                  | 6   | resource 250 is 0 and should be 6
            operation=disable_enable burst=8    | 3   | disabled_at of entry 2 in table 0 is 0 and should be 3
            operation=disable_enable burst=8    | 11  | enabled_at of entry 2 in table 0 is 0 and should be 11
            policy=random                       | 256 | should be 256
            workers=4                           | 100 | for worker
            """)
    void aLostUpdateFailsTheCheck(String settings, long nth, String finding) {
        emulator().dropCopy(nth);
        assertRefused(DocaException.class, () -> run(settings, false), "The check failed", finding);
    }

    @Test
    void theSelfTestCoversEachKindOfTable() {
        List<SelfTest> tests = run("hash=random,identity pipeline=entries,resources workers=1,2 iterations=1", true)
                .selfTests();
        assertThat(tests).extracting(SelfTest::removal).containsExactly("disabled", "replaced", "disabled", "replaced");
        assertThat(tests.get(1).packetsWithValue()).isEqualTo(SelfTest.PACKETS / 256);
        assertThat(tests.get(0).packetsWithValue()).isBetween(180L, 330L);
    }

    @ParameterizedTest
    @CsvSource({"1, was set to 65432", "2, was disabled"})
    void theSelfTestFailsIfARequestIsLost(long nth, String step) {
        emulator().dropCopy(nth);
        assertRefused(DocaException.class, () -> run("", true), "self-test failed", step);
    }

    @Test
    void tenTimesTheOperationsAreTenTimesTheWork() {
        Counters few = count("operations=1024 iterations=1 burst=16");
        Counters many = count("operations=10240 iterations=1 burst=16");
        assertThat(List.of(few.requests(), few.bursts())).containsExactly(1024L, 64L);
        assertThat(List.of(many.requests(), many.bursts())).containsExactly(10240L, 640L);
    }

    @Test
    void aWorkerGivesUpItsExecutionUnitDuringALongRound() {
        assertThat(count("operations=10240 iterations=1").activations()).isGreaterThanOrEqualTo(10);
    }

    @Test
    void theWarmUpIsWorkButNoIteration() {
        Measurement run = run("warmup=on operations=2000", false).measurements().getFirst();
        assertThat(run.iterationSeconds()).hasSize(2);
        assertThat(run.counters().requests()).isEqualTo(1024 + 2 * 2000);
    }

    @Test
    void aThresholdOfOnePollsAfterEveryFlushedRequest() {
        assertThat(count("iterations=1 burst=1 queue=256 threshold=1").polls()).isGreaterThanOrEqualTo(256);
    }

    @Test
    void aVirtualFunctionRunsOnAnExtendedContext() {
        emulator().profile(Profile.CONNECTX_8);
        Ports ports = Ports.open(doca, childFunction().info().ibName(), "mlx5_1");
        assertThat(ports.owner().info().ibName()).isEqualTo("mlx5_0");
        assertThat(Workloads.run(ports, Workloads.sweep("workers=2"), true)
                        .measurements()
                        .getFirst()
                        .counters()
                        .requests())
                .isEqualTo(512);
    }

    @ParameterizedTest
    @CsvSource({
        "BLUEFIELD_2, , , BlueField-2",
        "BLUEFIELD_2, mlx5_0, , BlueField-2",
        "BLUEFIELD_3_ARM, mlx5_2, , --device must be a PF or a VF",
        "BLUEFIELD_3_ARM, , mlx5_3, --passive-device must be a PF or a VF",
        "CONNECTX_9, , mlx5_1, has one port",
        "BLUEFIELD_3, , 3B:00.0, must differ",
        "BLUEFIELD_3, , mlx5_9, No device has the name"
    })
    void unfitDevicesAreRefused(Profile profile, String active, String passive, String rule) {
        emulator().profile(profile);
        assertRefused(RuntimeException.class, () -> Ports.open(doca, active, passive), rule);
    }

    @Test
    void tablesThatDoNotFitAreRefusedBeforeAnyThreadExists() {
        emulator().startTrace();
        assertRefused(RefusedException.class, () -> run("size=256,268435456 workers=8", false), "exceed memory");
        emulator().failCall("doca_dpa_mem_alloc", 1, DocaError.DRIVER);
        assertRefused(RefusedException.class, () -> run("", false), "exceed memory", "DPA heap");
        assertThat(emulator().trace().toString())
                .contains("doca_dpa_mem_alloc")
                .doesNotContain("doca_dpa_thread_create");
    }
}
