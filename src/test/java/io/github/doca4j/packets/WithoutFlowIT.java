package io.github.doca4j.packets;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.InOwnJvm;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Installs that cannot steer packets still do all else. The made-up one is a copy of the emulator's tree. */
class WithoutFlowIT {
    @TempDir
    Path directory;

    private Child make(Path home, String kernel) {
        return Child.of("make", "--silent", "-f", "Makefile.dpa")
                .with("DOCA_HOME=" + home, "SRC=" + Apps.source(kernel), "OUT=" + directory)
                .env("DOCA4J_BACKEND", "auto");
    }

    @Test
    void onlyBuildingAnAppThatReceivesAndOpeningAPortNeedFlow() throws IOException {
        Path home = directory.resolve("doca");
        Child.of("cp", "-a", Child.emulatorTree("3.6.1001"), home).succeed();
        String app = make(home, "ethernet_queues").succeed().strip();
        assertThat(Child.of("readelf", "-W", "--dynamic", "--dyn-syms", app).succeed())
                .contains("doca4j_flow_match_v1")
                .doesNotContain("doca_flow");

        Files.delete(home.resolve("include/doca_flow.h"));
        try (DirectoryStream<Path> libraries = Files.newDirectoryStream(home.resolve("lib"), "libdoca_flow*")) {
            for (Path library : libraries) {
                Files.delete(library);
            }
        }
        Files.delete(Path.of(app));
        assertThat(make(home, "ethernet_queues").fail(2)).contains("has no doca_flow.h", "Install");
        // The doctor builds and launches an app that takes no packets.
        assertThat(Child.cli("doctor", "--backend", "auto")
                        .env("DOCA_HOME", home)
                        .succeed()
                        .replaceAll("\\s+", " "))
                .containsPattern("ABSENT packets .* has no libdoca_flow")
                .contains("right results");
    }

    @Test
    @InOwnJvm({"-Ddoca4j.backend=emulator", "-Ddoca4j.emulator.release=3.0"})
    void anOlderReleaseIsRefusedWithTheReason() {
        try (Doca doca = Doca.open()) {
            DpaTest.assertRefused(
                    MissingFunctionException.class,
                    () -> EthernetPort.open(doca.dpaDevice(), Apps.get("threads")),
                    "DOCA 3.3 or later",
                    "3.0");
        }
    }
}
