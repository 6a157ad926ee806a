package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeCommandLongIT {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"3.6.1001, bluefield-3, false", "3.0, bluefield-3-arm, true"})
    void theEmulatorAgreesWithWhatItModels(String release, String profile, boolean strict) {
        String json = Child.java(
                        Main.class, "-Ddoca4j.emulator.release=" + release, "-Ddoca4j.emulator.strict=" + strict)
                .with("probe", "--json", "--emulate", profile)
                .succeed()
                .replaceAll("\n *", " ");
        assertThat(json)
                .startsWith("{ \"formatVersion\": 1, \"backend\": \"emulator\", \"docaVersion\": \"" + release)
                .containsPattern("\"name\": \"receive-ack\", \"expected\": \"[^\"]+\", "
                        + "\"observed\": \"\\[5, 2, 3, 4]\", \"verdict\": \"agrees\" }")
                .containsPattern("\"name\": \"window-latency\"[^}]*\"verdict\": \"unknown\"[^}]*\"nanoseconds\": \\d+")
                .containsPattern("\"name\": \"stream-latency\"[^}]*an RPC takes[^}]*\"nanoseconds\": \\d+")
                .containsPattern("\"name\": \"pointer-member\"[^}]*it builds [^}]*take_pointer_member")
                .containsPattern("\"name\": \"message-size-to-dpa\"[^}]*32 arrive\", \"verdict\": \"agrees")
                .containsPattern("\"name\": \"message-size-to-host\"[^}]*32 arrive\", \"verdict\": \"agrees")
                .containsPattern("\"name\": \"crash\"[^}]*\"skipped\", \"reason\": \"it needs --disruptive\"");
        assertThat(json.split("\"verdict\": \"agrees\"", -1)).hasSizeGreaterThan(15);
    }

    @Test
    void aCheckThatHangsInNativeCodeCostsOnlyItself() throws IOException {
        Path wrapper = Files.writeString(directory.resolve("wrapper"), """
                #!/bin/sh
                if ! mkdir "$0.first" 2>/dev/null && mkdir "$0.second" 2>/dev/null; then exec sleep 600; fi
                exec "$1"
                """);
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();
        Commands.Result result = Child.cli(
                        "probe", "--backend=emulator", "--only=stack,watchdog", "--disruptive", "--timeout=2")
                .env("DOCA4J_EMULATOR_WRAPPER", wrapper)
                .env("DOCA4J_EMULATOR_WATCHDOG_MS", 100)
                .run();
        assertThat(result.output())
                .containsSubsequence("differs  stack", "killed after 2 s", "agrees   watchdog", "differs: 1");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void withNoContextTheRestIsSkipped() {
        Commands.Result result = Child.cli("probe", "--emulate", "none").run();
        assertThat(result.output()).contains("differs  context", "the check context failed", "agrees: 0, differs: 1");
        assertThat(result.status()).isEqualTo(1);
    }

    @Test
    void theCableReachesTheChecksAndHasTwoEnds() {
        assertThat(Child.cli("probe", "--backend=emulator", "--only=packet-checksum", "--cable=mlx5_0,mlx5_1")
                        .succeed())
                .contains("agrees   packet-checksum");
        assertThat(Child.cli("probe", "--cable=mlx5_0").fail(2)).contains("the two ports");
    }

    @Test
    void anUnknownCheckIsWrongUsage() {
        assertThat(Child.cli("probe", "--only", "nope").fail(2)).contains("no check 'nope'", "launch-order");
    }
}
