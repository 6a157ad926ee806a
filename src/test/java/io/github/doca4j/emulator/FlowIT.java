package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.testing.Child;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only C can fill in Flow's structs, so a C program makes the assertions about pipes. */
class FlowIT {
    @Test
    void pipesSteerAsTheyAreToldAndTheWrongOrderIsAViolation(@TempDir Path directory) {
        assumeTrue(Emulator.isInUse());
        Path home = Loader.libraries().install().home();
        Path lib = home.resolve("lib");
        Path core = lib.resolve("doca4j-emu");
        Path program = directory.resolve("flow");
        Child.of("cc", "-Wall", "-Wextra", "-Werror", "-I", home.resolve("include"), "-o", program)
                .with("src/test/resources/c/flow.c", "-L", lib, "-L", core)
                .with("-ldoca_flow", "-ldoca_common", "-ldoca4j_emu")
                .succeed();
        assertThat(Child.of(program)
                        .env("LD_LIBRARY_PATH", lib + ":" + core)
                        .env("DOCA4J_EMULATOR_PROFILE", Profile.BLUEFIELD_3)
                        .succeed())
                .containsSubsequence(
                        "doca_flow_init must come first",
                        "initialised once",
                        "must outlive flow_port",
                        "a Flow port is still started",
                        "live: []");
    }
}
