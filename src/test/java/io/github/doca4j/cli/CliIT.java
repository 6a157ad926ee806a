package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Backend;
import io.github.doca4j.DpaApp;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CliIT {
    @TempDir
    Path directory;

    private Path kernels() throws IOException {
        return Files.writeString(directory.resolve("my kernels.c"), """
                #include <doca_dpa_dev.h>
                __dpa_rpc__ uint64_t subtract(uint64_t a, int16_t b) { return a - b; }
                __dpa_global__ void greet(uint8_t n) { DOCA_DPA_DEV_LOG_INFO("hello %u %u\\n", n, doca_dpa_dev_thread_rank()); }
                """);
    }

    @ParameterizedTest
    @CsvSource({"launch, 3", "threads, 3", "stream, 4", "upgrade, 3"})
    void eachDemoChecksItsResultAndNamesTheBackend(String example, int checks) {
        String output = Child.cli("demo", example, "--strict").succeed();
        assertThat(output).startsWith("Backend: " + Backend.current());
        assertThat(output.lines().filter(line -> line.startsWith("OK: "))).hasSize(checks);
    }

    @Test
    void theEmulatorStartsItsProcessThroughTheWrapper() throws IOException {
        Path wrapper =
                Files.writeString(directory.resolve("my wrapper"), "#!/bin/sh\necho $# >\"$0.ran\"\nexec \"$1\"\n");
        assertThat(wrapper.toFile().setExecutable(true)).isTrue();
        assertThat(Child.cli("run", "--backend", "emulator", kernels(), "subtract", "9", "2")
                        .env("DOCA4J_EMULATOR_WRAPPER", wrapper)
                        .succeed())
                .isEqualTo("7");
        assertThat(directory.resolve("my wrapper.ran")).hasContent("1");
    }

    @Test
    void runPrintsAnRpcsValueUnsigned() throws IOException {
        assertThat(Child.cli("run", kernels(), "subtract", "0x10", "17").succeed())
                .isEqualTo("18446744073709551615");
        Path app = DpaApp.compile(kernels()).path();
        assertThat(Child.cli("run", app, "subtract", "18446744073709551610", "-5")
                        .succeed())
                .isEqualTo("18446744073709551615");
    }

    @Test
    void runLaunchesAKernelAndLogsToStderr() throws IOException {
        Commands.Result result =
                Child.cli("run", kernels(), "greet", "200", "--threads", "2").run();
        assertThat(result.output()).isEqualTo("greet ended on 2 threads");
        assertThat(result.errors()).contains("INFO  kernel: hello 200 0", "hello 200 1", "Backend: ");
    }

    @Test
    void failuresExitWith1AndNoStackTrace() throws IOException {
        assertThat(Child.cli("run", kernels(), "greet", "256").fail(1))
                .contains("256 does not fit")
                .doesNotContain("\tat ");
        assertThat(Child.cli("run", kernels(), "nope", "--debug").fail(1)).contains("uint64_t subtract(", "\tat ");
        assertThat(Child.cli("run", Apps.source("faults"), "spin", "--timeout", "0.3")
                        .fail(1))
                .contains("did not return within 0.3 s");
        assertThat(Child.cli("demo", "--emulate", "bluefield-2").fail(1)).contains("No device can start a DPA context");
        assertThat(Child.cli("demo", "--emulate", "connectx-9", "--device", "3B:00.1")
                        .fail(1))
                .contains("NOT_SUPPORTED");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "frobnicate",
                "run k.c",
                "run k.c f 1.5",
                "run k.c f --threads 0",
                "run k.c f --timeout NaN",
                "demo --emulate bf9",
                "demo --emulate none --backend native"
            })
    void wrongUsageExitsWith2(String arguments) {
        assertThat(Child.cli((Object[]) (arguments.isEmpty() ? new String[0] : arguments.split(" ")))
                        .fail(2))
                .startsWith("doca4j: ")
                .contains("--help");
    }

    @Test
    void helpListsTheSharedOptions() {
        assertThat(Child.cli("run", "--help").succeed())
                .contains("--backend", "--device", "--emulate", "bluefield-3-arm");
    }

    @Test
    void aMissingJdkOrCompilerSaysWhatToInstall() throws IOException {
        assertThat(Child.of("bin/doca4j", "demo").env("CC", "no-such-cc").fail(1))
                .contains("no-such-cc", "build-essential");
        Path tools = Files.createDirectory(directory.resolve("bin"));
        for (String tool : List.of("bash", "env", "dirname", "realpath", "sed", "cc", "make", "readelf")) {
            Files.createSymbolicLink(
                    tools.resolve(tool),
                    Path.of(Child.of("sh", "-c", "command -v " + tool).succeed()));
        }
        assertThat(Child.of(
                                "env",
                                "-i",
                                "PATH=" + tools,
                                "HOME=" + directory,
                                "DOCA4J_JDK_DIRS=" + directory,
                                "bin/doca4j",
                                "demo")
                        .fail(1))
                .contains("no JDK 22 or later", "Install", "JAVA_HOME");
    }
}
