package io.github.doca4j.doctor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Backend;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaError;
import io.github.doca4j.cli.Main;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The made-up installs are copies of the emulator's tree, so each report must still name the emulator. */
class DoctorIT {
    @TempDir
    Path directory;

    private Path home;

    private void install(String release) {
        home = directory.resolve("my doca");
        Child.of("cp", "-a", Child.emulatorTree(release), home).succeed();
    }

    private void script(Path file, String body) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, "#!/bin/sh\n" + body + "\n");
        assertThat(file.toFile().setExecutable(true)).isTrue();
    }

    private void claimVersions(String caps, String dpacc) throws IOException {
        script(home.resolve("tools/doca_caps"), "echo 'DOCA Version: " + caps + "'");
        Files.move(home.resolve("tools/dpacc"), home.resolve("tools/stand-in"));
        script(
                home.resolve("tools/dpacc"),
                "[ \"$1\" != --version ] || exec printf 'Built with 15.0.7\\ndpacc version %s\\n' " + dpacc
                        + "\nexec \"$(dirname \"$0\")/stand-in\" \"$@\"");
    }

    private Child doctor(Object... arguments) {
        return Child.cli("doctor", "--backend", "auto").with(arguments).env("DOCA_HOME", home);
    }

    /** {@return the output, with each run of white space as one space} */
    private static String report(Child doctor, int status) {
        Commands.Result result = doctor.run();
        assertThat(result.status())
                .as("%s%n%s", result.output(), result.errors())
                .isEqualTo(status);
        assertThat(result.errors()).doesNotContain("\tat ");
        return result.output().replaceAll("\\s+", " ");
    }

    @Test
    void theApiLaunchesAKernelAndChangesNoSetting() {
        Doca.open().close();
        Map<Object, Object> before = Map.copyOf(System.getProperties());
        Report report = Doctor.examine();
        assertThat(report.canRunDpa()).as("%s", report).isTrue();
        assertThat(report.backend().map(Backend::kind))
                .contains(Backend.current().kind());
        assertThat(report.findings()).extracting(Finding::check).doesNotHaveDuplicates();
        assertThat(System.getProperties()).containsAllEntriesOf(before);

        Report wrongDevice = Doctor.examine("mlx5_99");
        assertThat(wrongDevice.canRunDpa()).isFalse();
        assertThat(wrongDevice.findings())
                .filteredOn(finding -> finding.status() == Finding.Status.FAILED)
                .singleElement()
                .satisfies(finding -> assertThat(finding.detail()).contains("mlx5_99"))
                .satisfies(finding -> assertThat(finding.nextStep()).isNotBlank());
    }

    @Test
    void healthy() throws IOException {
        install("3.0.0000");
        claimVersions("3.0.0058", "1.11.0.6");
        assertThat(report(doctor("--json"), 0))
                .startsWith("{ \"formatVersion\": 1, \"backend\": \"emulator\",")
                .contains(
                        "found through DOCA_HOME",
                        "\"canRunDpa\": true",
                        "\"doca_dpa\": \"" + home.toRealPath() + "/lib/libdoca_dpa.so.3.0.0000\"",
                        "\"runtime\": \"3.0.0000\"",
                        "\"doca_caps\": \"3.0.0058\"",
                        "\"check\": \"dpacc\", \"status\": \"ok\", \"detail\": \"1.11.0.6 fits",
                        "\"availableExecutionUnits\": 190",
                        "\"check\": \"packets\", \"status\": \"absent\", \"detail\": \"Packets need DOCA 3.3",
                        "\"doca_dpa_completion_get_id\"")
                .doesNotContain("\"doca_dpa_rpc\"", "\"failed\"", "does not fit");
    }

    @Test
    void aContextThatDoesNotStartGetsThePartitionAsItsNextStep() {
        assumeTrue(Emulator.isInUse());
        try (Emulator emulator = Emulator.open()) {
            emulator.strict(true);
            assertThat(Doctor.examine().canRunDpa()).isTrue();
            emulator.failCall("doca_dpa_start", 1, DocaError.DRIVER);
            assertThat(Doctor.examine().findings())
                    .filteredOn(finding -> finding.status() == Finding.Status.FAILED)
                    .singleElement()
                    .satisfies(finding -> assertThat(finding.nextStep()).contains("dpaeumgmt", "partition"));
        }
    }

    @Test
    void versionSkew() throws IOException {
        Child.assumeInstalled("pkg-config");
        install("3.0.0000");
        claimVersions("3.2.1025", "1.9.0-6");
        Path module = home.resolve("lib/pkgconfig/doca-common.pc");
        Files.writeString(module, Files.readString(module).replace("3.0.0000", "3.1.0105"));
        assertThat(report(doctor(), 1))
                .contains(
                        "WARNING pkg-config 3.1.0105 does not fit the runtime, 3.0.0000 Next: Install",
                        "WARNING doca_caps 3.2.1025 does not fit",
                        "WARNING dpacc 1.9.0-6 belongs to another release: DOCA 3.0 comes with dpacc 1.11",
                        "FAILED launch",
                        "DPA cannot run");
    }

    @Test
    void tooOld() throws IOException {
        home = directory.resolve("old");
        Path library = Files.createDirectories(home.resolve("lib64")).resolve("libdoca_common.so.2");
        Child.of("cc", "-shared", "-fPIC", "-o", library, "-x", "c", "-")
                .input("const char *doca_version_runtime(void) { return \"2.5.0108\"; }")
                .succeed();
        assertThat(report(doctor("--json"), 1))
                .contains("\"backend\": \"none\"", "\"canRunDpa\": false", "DOCA 2.5.0108", "Upgrade DOCA");
    }

    @Test
    void noDevice() {
        install("3.6.1001");
        assertThat(report(doctor().env("DOCA4J_EMULATOR_PROFILE", "none"), 1))
                .contains("FAILED devices DOCA lists no device Next: Check", "DPA cannot run");
    }

    @Test
    void blueField2WithoutDpacc() throws IOException {
        install("3.6.1001");
        Files.delete(home.resolve("tools/dpacc"));
        assertThat(report(doctor().env("DOCA4J_EMULATOR_PROFILE", "bluefield-2"), 1))
                .contains("FAILED devices no device has a DPA", "PF no", "Next: Use a BlueField-3")
                .contains("FAILED dpacc", "Next: Install the dpacc package of DOCA 3.6");
    }

    @Test
    void neitherMissingGpiNorAnUnknownDpaccNorAnOldDriverStopsTheDpa() throws IOException {
        install("3.6.1001");
        try (DirectoryStream<Path> files = Files.newDirectoryStream(home.resolve("lib"), "libdoca_gpi*")) {
            for (Path file : files) {
                Files.delete(file);
            }
        }
        claimVersions("3.6.1001", "7.7.0.1");
        Path cuda = directory.resolve("cuda");
        script(cuda.resolve("bin/nvcc"), "echo 'Cuda compilation tools, release 13.0, V13.0.88'");
        script(cuda.resolve("bin/nvidia-smi"), "[ $# = 0 ] && echo '| CUDA Version: 12.4 |' || echo 550.54.15");
        Child doctor = doctor("--device", "3B:00.1")
                .env("CUDA_HOME", cuda)
                .env("PATH", cuda.resolve("bin") + ":" + System.getenv("PATH"));
        assertThat(report(doctor, 0))
                .contains(
                        "ABSENT gpi GPI cannot run",
                        "OK packets mlx5_1 has Ethernet queues",
                        "UNKNOWN dpacc 7.7.0.1",
                        "OK cuda-driver 550.54.15, for CUDA up to 12.4",
                        "WARNING cuda-toolkit 13.0 is too new",
                        "right results on mlx5_1 of the emulator");
    }

    @Test
    void deniedNativeAccessIsReportedWithItsFlag() {
        String denial =
                Runtime.version().feature() >= 24 ? "--illegal-native-access=deny" : "--enable-native-access=java.sql";
        assertThat(report(Child.jvm(denial).with(Main.class.getName(), "doctor"), 1))
                .contains("FAILED backend", "--enable-native-access=ALL-UNNAMED");
    }
}
