package io.github.doca4j.cli;

import static io.github.doca4j.cli.Invocation.doca4j;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.NeedsEmulator;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PacketCommandsIT {
    @NeedsEmulator
    @Test
    void theDemoChecksItsEchoesAndEveryCount() {
        assertThat(Child.cli("demo", "packets", "--strict").succeed().lines())
                .filteredOn(line -> line.startsWith("OK: "))
                .hasSize(7)
                .last()
                .asString()
                .contains("6001 received", "emulator");
    }

    @Test
    void generateWritesTheRecordsOfAHandlersStateAndNothingOfTheHeaders(@TempDir Path directory) {
        Invocation generated = doca4j(
                "generate",
                "--name=packets",
                "dpa-src/packets/packets.c",
                "--interface=p.Packets",
                "--output",
                directory);
        Invocation.javac(directory, generated.file()).succeed();
        assertThat(generated.errors()).doesNotContain("doca4j_packet");
        assertThat(generated.file())
                .content()
                .contains("record Service(", "record Blocklist(", "record Flow(")
                .doesNotContain("doca4j_packet", "DOCA4J_PACKET");
    }
}
