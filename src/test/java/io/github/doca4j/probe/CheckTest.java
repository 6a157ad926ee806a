package io.github.doca4j.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.doca4j.Doca;
import io.github.doca4j.DocaError;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.probe.Outcome.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class CheckTest {
    private static final Place DEFAULT = new Place("", "", 0, List.of());
    private static final Place CABLED = new Place("", "", 0, List.of("mlx5_0", "mlx5_1"));

    private static Arguments change(String check, Consumer<Emulator> change, String observed) {
        return arguments(check, change, observed);
    }

    private static Arguments failing(String check, String function, DocaError error) {
        return change(check, emulator -> emulator.failCall(function, 1, error), error.name());
    }

    private static void narrowFarPort(Emulator emulator) {
        try (Doca doca = Doca.open()) {
            emulator.wire(doca.device("mlx5_1")).mtu(500);
        }
    }

    static Stream<Arguments> changes() {
        return Stream.of(
                change("context", emulator -> emulator.profile(Profile.BLUEFIELD_2), "DPA"),
                change("async-copy", emulator -> emulator.dropCopy(1), "the target holds 0"),
                change("watchdog-limit", emulator -> emulator.watchdog(Duration.ofMinutes(2)), "120 s"),
                change("unit-ids", emulator -> emulator.failCall("doca_dpa_thread_start", 1, DocaError.DRIVER), "id 1"),
                failing("launch-adds", "doca_dpa_kernel_launch_update_add", DocaError.NOT_SUPPORTED),
                failing("wait-threshold", "doca_dpa_kernel_launch_update_set", DocaError.DRIVER),
                failing("rdma-port", "doca_rdma_connect", DocaError.CONNECTION_ABORTED),
                failing("verbs-doorbell", "doca_verbs_qp_modify", DocaError.DRIVER),
                failing("packet-long-frame", "doca_verbs_eth_rq_recover_from_error", DocaError.DRIVER),
                change("packet-long-frame", CheckTest::narrowFarPort, "syndrome 0x1"),
                failing("crash", "doca_dpa_start", DocaError.DRIVER));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void aCheckDiffersOnceTheEmulatorDoes(String name, Consumer<Emulator> change, String observed) {
        assumeTrue(Emulator.isInUse());
        Check check = Check.named(name);
        try (Emulator emulator = Emulator.open()) {
            assertThat(check.run(CABLED)).extracting(Outcome::verdict).isEqualTo(Verdict.AGREES);
            change.accept(emulator);
            Outcome outcome = check.run(CABLED);
            assertThat(outcome.verdict()).isEqualTo(Verdict.DIFFERS);
            assertThat(outcome.observed()).contains(observed);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            verbs-small-doorbell | UNKNOWN | [true, true, true]
            packet-limits        | AGREES  | 100 gives a ring of 128
            packet-full-queue    | UNKNOWN | returned 0
            packet-without-flow  | UNKNOWN | the frame arrived
            packet-segments      | UNKNOWN | [0, 1, 2, 3]
            packet-counter       | AGREES  | sends count from 0 to 4463; receives count from 0 to 4463
            packet-wake          | AGREES  | saw 34 of 34 frames
            packet-lengths       | UNKNOWN | {14=14, 42=42, 59=59, 60=60, 64=64, 68=68}
            packet-empty-ring    | AGREES  | [100]
            packet-buffers       | AGREES  | 12 came back right through the heap, and 12 through host memory
            packet-catch-all     | AGREES  | it took all four
            packet-misses        | AGREES  | under the rule: true
            packet-checksum      | AGREES  | arrived as 0x1234
            packet-user-index    | AGREES  | came as 0x123456
            """)
    void theChecksOfQueuesRunOnTheWire(String name, Verdict verdict, String observed) {
        assumeTrue(Emulator.isInUse());
        try (Emulator emulator = Emulator.open()) {
            emulator.strict(!Check.named(name).is(Check.Trait.HAZARDOUS));
            Outcome outcome = Check.named(name).run(CABLED);
            assertThat(outcome.observed()).contains(observed);
            assertThat(outcome.verdict()).isEqualTo(verdict);
            assertThat(emulator.violations()).isEmpty();
            assertThat(emulator.liveObjects()).isEmpty();
        }
    }

    @Test
    void noFrameIsSentOrTakenUnlessThePortsAreNamed() {
        assumeTrue(Emulator.isInUse());
        try (Emulator emulator = Emulator.open();
                Doca doca = Doca.open()) {
            emulator.strict(false).startTrace();
            assertThat(Check.all())
                    .filteredOn(check -> check.is(Check.Trait.PACKETS))
                    .allSatisfy(check -> assertThat(check.run(DEFAULT).reason().contains("--cable"))
                            .isEqualTo(check.is(Check.Trait.CABLED)));
            assertThat(emulator.trace()).noneMatch(call -> call.function().startsWith("doca_flow_"));
            assertThat(emulator.wire(doca.dpaDevice()).sent()).isZero();

            emulator.wire(doca.device("mlx5_0")).hasAddress(true);
            assertThat(Check.named("packet-catch-all").run(CABLED).reason()).contains("cut this host off");
        }
    }

    @Test
    void aFunctionThatTakesNoPacketsIsNoDifference() {
        assumeTrue(Emulator.isInUse());
        Outcome outcome = Check.named("packet-limits").run(new Place("mlx5_2", "", 0, List.of()));
        assertThat(outcome.verdict()).isEqualTo(Verdict.SKIPPED);
        assertThat(outcome.reason()).contains("physical function");
    }

    @Test
    void whatTheEmulatorDoesNotModelIsUnknownUnlessItFails() {
        assumeTrue(Emulator.isInUse());
        Check check = Check.named("copy-latency");
        try (Emulator emulator = Emulator.open()) {
            Outcome outcome = check.run(DEFAULT);
            assertThat(outcome.verdict()).isEqualTo(Verdict.UNKNOWN);
            assertThat(outcome.observed()).endsWith("us on the emulator");
            emulator.failCall("doca_dpa_d2h_memcpy", 1, DocaError.DRIVER);
            assertThat(check.run(DEFAULT).verdict()).isEqualTo(Verdict.DIFFERS);
        }
    }

    @Test
    void theManualGivesTheRuleOfEachCheck() throws IOException {
        assertThat(Files.readString(Path.of("docs/hardware.md")))
                .contains(Check.all().stream()
                        .map(check -> "`" + check.name() + "`")
                        .toList());
    }
}
