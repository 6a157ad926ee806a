package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.cli.Main;
import io.github.doca4j.emulator.CheckerTest.WithBothCompilers;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Coverage and assertions in kernels, and the clean exit that tools need. */
class CoverageIT extends DpaTest {
    private static final Path SOURCE = Apps.source("covered");

    @TempDir
    Path directory;

    @BeforeEach
    void needsTheEmulator() {
        emulator();
    }

    private static String count(String comment, int times) {
        return "DA:" + Apps.line("covered", comment).replace("covered.c:", "") + "," + times;
    }

    private List<String> report() {
        try (Stream<Path> apps = Files.list(directory.resolve("the coverage"))) {
            Path file = apps.findAny().orElseThrow().resolve("lcov.info");
            return Files.exists(file) ? Files.readAllLines(file) : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @WithBothCompilers
    void theCountsOfAllContextsAddUpUnderTheSourcesOwnName(String compiler) throws IOException {
        Path source = Files.copy(SOURCE, directory.resolve("my kernel.c"));
        Commands.Result build = Builds.make(compiler, source, "OUT=" + directory, "DPA_STRICT=true")
                .with("DPA_COVERAGE=" + directory.resolve("the coverage"))
                .run();
        assumeFalse(System.getenv("CI") == null && build.errors().contains("coverage"), build.errors());
        assertThat(build.status()).as(build.errors()).isZero();
        DpaApp app = DpaApp.load(Path.of(build.output()));

        for (int contexts = 1; contexts <= 2; contexts++) {
            try (Dpa dpa = doca.dpaDevice().startDpa(app)) {
                assertThat(dpa.call("halve", 8)).isEqualTo(4);
            }
            assertThat(report())
                    .startsWith("SF:" + source)
                    .contains("FNDA:" + contexts + ",halve", count("always runs", contexts), count("never runs", 0))
                    .containsOnlyOnce("end_of_record");
        }
    }

    @Test
    void aJvmThatHaltsWithItsContextOpenStillGetsAReport() {
        Child.java(Halting.class, "-Ddoca4j.emulator.coverage=the coverage")
                .with(SOURCE)
                .in(directory)
                .succeed();

        eventually(() -> report().contains(count("always runs", 1)));
    }

    @Test
    void aPackagedAppIsCountedInARelativeDirectoryOrSaysThatItIsNot() {
        String setting = "-Ddoca4j.emulator.coverage=the coverage";
        Object[] build = {"build", "--name=covered", SOURCE, "--output=classes"};
        Child run = Child.java(
                        Packaged.class,
                        setting,
                        Child.LOG_TO_STDERR,
                        "-cp",
                        System.getProperty("java.class.path") + ":classes")
                .in(directory);
        Child.java(Main.class).with(build).in(directory).succeed();
        assertThat(run.run().errors()).contains("covered was built without coverage");

        Child.java(Main.class, setting).with(build).in(directory).succeed();
        assertThat(run.run().errors()).doesNotContain("coverage");
        assertThat(report()).contains("SF:" + SOURCE, count("always runs", 1));
    }

    static final class Packaged {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                doca.dpaDevice()
                        .startDpa(DpaApp.load(Packaged.class, "covered"))
                        .call("halve", 2);
            }
        }
    }

    static final class Halting {
        public static void main(String[] arguments) {
            Doca.open()
                    .dpaDevice()
                    .startDpa(DpaApp.compile(Path.of(arguments[0])))
                    .call("halve", 2);
            Runtime.getRuntime().halt(0);
        }
    }

    @Test
    void aWrapperSeesACleanExitAndMayWriteAfterIt() throws IOException {
        Path wrapper = Files.writeString(directory.resolve("wrapper"), "#!/bin/sh\n\"$1\"\necho $? >\"$0.status\"\n");
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();
        Child.cli("run", Apps.get("covered").path(), "halve", 2)
                .env("DOCA4J_EMULATOR_WRAPPER", wrapper)
                .succeed();

        assertThat(directory.resolve("wrapper.status")).hasContent("0");
    }

    @Test
    void aFailedAssertionIsAFaultThatNamesItsLine() {
        Dpa dpa = start("covered");
        assertThat(dpa.call("halve", 2)).isEqualTo(1);

        assertRefused(
                DeviceFaultException.class,
                () -> dpa.call("halve", 0),
                "Assertion failed at " + Apps.line("covered", "asserts") + ": number != 0");
    }
}
