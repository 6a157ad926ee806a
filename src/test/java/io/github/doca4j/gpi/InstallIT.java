package io.github.doca4j.gpi;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.Launch;
import io.github.doca4j.cli.Main;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** GPI on made-up installs, which are edited copies of the emulator's tree. */
class InstallIT {
    @TempDir
    Path directory;

    private Path home;

    @BeforeEach
    void install() {
        home = directory.resolve("my doca");
        Child.of("cp", "-a", Child.emulatorTree("3.6.1001"), home).succeed();
    }

    private void edit(String file, UnaryOperator<String> change) throws IOException {
        Files.writeString(home.resolve(file), change.apply(Files.readString(home.resolve(file))));
    }

    /** Prints what becomes of a kernel call, and of GPI with and without the opt-in. */
    static final class Probe {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                Device device = doca.dpaDevice();
                report(
                        "dpa",
                        () -> device.startDpa(Apps.get("rdma"))
                                .launch("nothing", Launch.threads(1))
                                .await(DpaTest.SOON));
                report("open", () -> Gpi.builder(device).errorMonitor(true).start());
                report("opt-in", () -> Gpi.builder(device).skipHeaderCheck().start());
                report(
                        "gid",
                        () -> Gpi.builder(device)
                                .skipHeaderCheck()
                                .gidIndex(256)
                                .start());
                report(
                        "depth",
                        () -> Gpi.builder(device)
                                .skipHeaderCheck()
                                .start()
                                .newDomain(DomainSettings.endpoints(1)
                                        .binds(1)
                                        .bindSize(1)
                                        .channels(1))
                                .newChannel(Gpu.open(doca), ChannelSettings.entries(65536)));
            }
        }

        private static void report(String name, Runnable action) {
            try {
                action.run();
                System.out.println(name + ": ok");
            } catch (DocaException | IllegalArgumentException refusal) {
                System.out.println(name + ": " + refusal.getMessage().replace('\n', ' '));
            }
        }
    }

    private Map<String, String> probe() {
        return Child.java(Probe.class, "-Ddoca4j.backend=auto")
                .env("DOCA_HOME", home)
                .succeed()
                .lines()
                .map(line -> line.split(": ", 2))
                .filter(parts -> parts.length == 2)
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1], (first, _) -> first));
    }

    @Test
    void valuesAreCheckedAgainstTheHeadersOwnWidths() throws IOException {
        edit(
                "include/doca_gpi.h",
                header -> header.replace(
                                "struct doca_dev;", "#include <stdbool.h>\ntypedef uint16_t depth_t;\nstruct doca_dev;")
                        .replaceAll("uint64_t (\\w+_wqe_num)", "const depth_t $1")
                        .replace("uint64_t gid_index", "unsigned char")
                        .replace("uint64_t enable", "bool enable")
                        .replace("doca_error_t doca_gpi_channel_attr_destroy", "void doca_gpi_channel_attr_destroy")
                        .replace(
                                "doca_error_t doca_gpi_",
                                "__attribute__((deprecated(\"a; (b\"), visibility(\"default\")))\ndoca_error_t doca_gpi_"));
        Map<String, String> outcomes = probe();
        assertThat(outcomes).containsEntry("open", "ok");
        assertThat(outcomes.get("gid")).contains("256 does not fit", "doca_gpi_set_gid_index", "0 to 255");
        assertThat(outcomes.get("depth")).contains("65536 does not fit", "0 to 65535");
    }

    @Test
    void anotherArgumentCountOrKindIsRefusedByNameUnlessTheUserOptsIn() throws IOException {
        edit(
                "include/doca_gpi.h",
                header -> header.replace(
                                "doca_gpi_stop(struct doca_gpi *gpi", "doca_gpi_stop(struct doca_gpi *gpi, int force")
                        .replace("uint64_t port_num", "union doca_data port_num"));
        Map<String, String> outcomes = probe();
        assertThat(outcomes.get("open"))
                .contains("doca_gpi_stop is integer (pointer, integer)", "doca_gpi_set_port_num", "skipHeaderCheck")
                .doesNotContain("doca_gpi_start");
        assertThat(outcomes).containsEntry("opt-in", "ok");
    }

    @Test
    void aMissingHeaderNeedsTheOptIn() throws IOException {
        Files.delete(home.resolve("include/doca_gpi.h"));
        Map<String, String> outcomes = probe();
        assertThat(outcomes.get("open")).contains("doca_gpi.h is missing");
        assertThat(outcomes).containsEntry("opt-in", "ok");
        assertThat(outcomes.get("depth")).contains("0 to 65535");
    }

    @Test
    void aLibraryOfAnotherVersionIsNamed() throws IOException {
        edit("lib/pkgconfig/doca-verbs.pc", text -> text.replaceAll("Version: .*", "Version: 3.5.0001"));
        assertThat(probe().get("opt-in")).contains("doca-verbs: 3.5.0001");
    }

    /** The CUDA driver of a machine without a GPU fails to initialise, with CUDA_ERROR_NO_DEVICE. */
    @Test
    void withoutAGpuTheDoctorDoesNotCallGpiUsable() throws IOException {
        Path library = home.resolve("lib/libdoca_gpunetio.so");
        Path driver = Files.writeString(directory.resolve("driver.c"), "int cuInit(unsigned flags) { return 100; }");
        Path real = library.toRealPath();
        Files.delete(library);
        Child.of("cc", "-shared", "-fPIC", "-o", library, driver, "-Wl,--no-as-needed", real)
                .with("-Wl,-rpath," + real.getParent())
                .succeed();
        assertThat(Child.java(Main.class, "-Ddoca4j.backend=auto")
                        .with("doctor")
                        .env("DOCA_HOME", home)
                        .succeed())
                .contains("GPI is installed, but cannot run: cuInit failed with CUDA error 100");
    }

    @Test
    void withoutGpiTheDpaStillWorks() {
        Child.of("find", home, "-name", "libdoca_gpi*", "-delete").succeed();
        Map<String, String> outcomes = probe();
        assertThat(outcomes).containsEntry("dpa", "ok");
        assertThat(outcomes.get("open")).contains("no libdoca_gpi");
    }
}
