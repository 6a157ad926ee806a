package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkDemosLongIT {
    @ParameterizedTest
    @CsvSource({"rdma, 1", "collectives, 2", "comch, 1", "verbs, 4", "gpi, 2", "kv, 2"})
    void eachChecksItsDataOnAHostAndOnTheArmSide(String demo, int checks) {
        for (String profile : List.of("bluefield-3", "bluefield-3-arm")) {
            String output =
                    Child.cli("demo", demo, "--strict", "--emulate", profile).succeed();
            assertThat(output.lines().filter(line -> line.startsWith("OK: ")))
                    .as(output)
                    .hasSize(checks);
        }
    }

    @Test
    void theDeviceAndTheGidCanBeChosen() {
        assertThat(Child.cli(
                                "demo",
                                "rdma",
                                "--emulate",
                                "bluefield-3-arm",
                                "--rdma-device",
                                "mlx5_2",
                                "--gid-index",
                                "1")
                        .succeed())
                .contains("RDMA:    mlx5_2", "OK: ");
        assertThat(Child.cli("demo", "verbs", "--emulate", "bluefield-3", "--gid-index", "7")
                        .fail(1))
                .contains("has no GID 7");
    }
}
