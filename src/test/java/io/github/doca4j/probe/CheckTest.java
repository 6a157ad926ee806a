package io.github.doca4j.probe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.doca4j.DocaError;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.probe.Outcome.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class CheckTest {
    private static final Place DEFAULT = new Place("", "", 0);

    private static Arguments change(String check, Consumer<Emulator> change, String observed) {
        return arguments(check, change, observed);
    }

    private static Arguments failing(String check, String function, DocaError error) {
        return change(check, emulator -> emulator.failCall(function, 1, error), error.name());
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
                failing("crash", "doca_dpa_start", DocaError.DRIVER));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("changes")
    void aCheckDiffersOnceTheEmulatorDoes(String name, Consumer<Emulator> change, String observed) {
        assumeTrue(Emulator.isInUse());
        Check check = Check.named(name);
        try (Emulator emulator = Emulator.open()) {
            assertThat(check.run(DEFAULT)).extracting(Outcome::verdict).isEqualTo(Verdict.AGREES);
            change.accept(emulator);
            Outcome outcome = check.run(DEFAULT);
            assertThat(outcome.verdict()).isEqualTo(Verdict.DIFFERS);
            assertThat(outcome.observed()).contains(observed);
        }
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
