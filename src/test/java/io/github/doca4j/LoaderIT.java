package io.github.doca4j;

import static io.github.doca4j.raw.doca_gpi_h.doca_gpi_start;
import static io.github.doca4j.raw.doca_version_h.doca_version_runtime;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.dpa.Affinity;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each case needs a JVM of its own. The installs are copies of the emulator's tree in DOCA's layouts. */
class LoaderIT {
    @TempDir
    Path directory;

    public static final class Probe {
        public static void main(String[] arguments) {
            for (int attempt = 0; attempt < 2; attempt++) {
                try (Doca doca = Doca.open()) {
                    System.out.println(doca.backend().kind() + " "
                            + doca.backend().version() + " " + doca.backend().home() + " "
                            + doca.backend().reason());
                    System.out.println("echo "
                            + doca.dpaDevice().startDpa(Apps.get("basics")).call("echo", 42));
                } catch (DocaException e) {
                    System.out.println(e);
                }
            }
            try {
                System.out.println("raw " + doca_version_runtime().getString(0));
            } catch (DocaLoadException e) {
                System.out.println("raw refused");
            }
        }
    }

    private Path install(String release, String libraries) throws IOException {
        Path home = directory.resolve("my doca");
        Child.of("cp", "-a", Child.emulatorTree(release), home).succeed();
        if (!libraries.equals("lib")) {
            Path aside = Files.move(home.resolve("lib"), home.resolve("aside"));
            Files.createDirectories(home.resolve(libraries).getParent());
            Files.move(aside, home.resolve(libraries));
            // The dpacc stand-in looks here for its own parts.
            Files.createSymbolicLink(
                    Files.createDirectories(home.resolve("lib")).resolve("doca4j-emu"),
                    home.resolve(libraries).resolve("doca4j-emu"));
        }
        return home;
    }

    private static Child probe(String... options) {
        return Child.java(
                        Probe.class,
                        Stream.concat(Stream.of("-Ddoca4j.backend=auto"), Stream.of(options))
                                .toArray(String[]::new))
                .env("DOCA_HOME", "");
    }

    private static void assumeNoRealSdk() {
        assumeTrue(!Files.exists(Path.of("/opt/mellanox/doca")), "a real SDK would be found first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"lib", "lib64", "lib/ARCH-linux-gnu"})
    void docaHomeIsSearchedInEachLayout(String layout) throws IOException {
        Path home = install("3.6.1001", layout.replace("ARCH", Install.architecture()));
        Commands.Result result =
                probe("-Ddoca4j.backend=native").env("DOCA_HOME", home).run();
        assertThat(result.output())
                .contains("EMULATOR 3.6.1001 " + home + " found through DOCA_HOME", "echo 42", "raw 3.6.1001");
        assertThat(result.errors())
                .as("the backend is read from the library, not the setting")
                .containsOnlyOnce("not on hardware");
    }

    @Test
    void theExplicitSettingWinsAndOnlyVersionedFilesAreNeeded() throws IOException {
        Path home = install("3.6.1001", "lib");
        Child.of("rm", "libdoca_common.so", "libdoca_common.so.2", "libdoca_dpa.so")
                .in(home.resolve("lib"))
                .succeed();
        assertThat(probe("-Ddoca4j.home=" + home).env("DOCA_HOME", "/nowhere").succeed())
                .contains(home + " found through -Ddoca4j.home", "raw 3.6.1001");
    }

    @Test
    void pkgConfigAndTheSystemSearchFindAnInstall() throws IOException {
        assumeNoRealSdk();
        Child.assumeInstalled("pkg-config");
        Path home = install("3.6.1001", "lib");
        assertThat(probe().env("PKG_CONFIG_PATH", home.resolve("lib/pkgconfig")).succeed())
                .contains(home + " found through pkg-config", "echo 42");
        assertThat(probe().env("LD_LIBRARY_PATH", home.resolve("lib")).succeed())
                .contains(home + " found through the system", "echo 42");
    }

    @Test
    void withoutAnSdkAutoWarnsOnceAndNativeListsWhatItTried() {
        assumeNoRealSdk();
        Commands.Result auto = probe().run();
        assertThat(auto.output()).contains("no DOCA install was found", "echo 42");
        assertThat(auto.errors()).containsOnlyOnce("Running on the doca4j emulator");
        assertThat(probe("-Ddoca4j.backend=native").succeed())
                .contains(
                        "DocaLoadException: No DOCA install",
                        "-Ddoca4j.home: not set",
                        "DOCA_HOME: not set",
                        "pkg-config:",
                        "/opt/mellanox/doca/lib64",
                        "libdoca_common.so.2: cannot open",
                        "raw refused");
    }

    @Test
    void anOldReleaseIsRefusedBeforeAnythingElseIsLoaded() throws IOException {
        Path home = directory.resolve("old");
        Path library = Files.createDirectories(home.resolve("lib64")).resolve("libdoca_common.so.2");
        Child.of("cc", "-shared", "-fPIC", "-o", library, "-x", "c", "-")
                .input("const char *doca_version_runtime(void) { return \"2.9.1008\"; }")
                .succeed();
        assertThat(probe().env("DOCA_HOME", home).succeed())
                .contains("DocaLoadException", "DOCA 2.9.1008", "3.0 or later", "raw refused")
                .doesNotContain("EMULATOR");
    }

    @Test
    void aBrokenInstallIsNeverAReasonToEmulate() throws IOException {
        assertThat(probe().env("DOCA_HOME", directory).succeed())
                .contains("DOCA_HOME is " + directory + ", which has no DOCA libraries")
                .doesNotContain("EMULATOR");
        Path home = install("3.6.1001", "lib");
        Files.writeString(home.resolve("lib/libdoca_dpa.so.3.6.1001"), "not a library");
        assertThat(probe().env("DOCA_HOME", home).succeed())
                .contains("cannot be used", "libdoca_dpa.so: file too short")
                .doesNotContain("EMULATOR");
    }

    @Test
    void anInstallWithoutADeviceIsAnError() throws IOException {
        assertThat(probe().env("DOCA_HOME", install("3.6.1001", "lib"))
                        .env("DOCA4J_EMULATOR_PROFILE", "none")
                        .succeed())
                .contains("lists no devices")
                .doesNotContain("echo");
    }

    @Test
    void badSettingsNameThemselves() throws IOException {
        assertThat(probe("-Ddoca4j.backend=real").succeed())
                .contains("-Ddoca4j.backend (or DOCA4J_BACKEND) must be one of auto, native, emulator, not 'real'");
        assertThat(probe("-Ddoca4j.backend=emulator", "-Ddoca4j.emulator.profile=bf3")
                        .succeed())
                .contains("DOCA4J_EMULATOR_PROFILE", "bluefield-3");
        assertThat(probe("-Ddoca4j.backend=emulator", "-Ddoca4j.cache=" + Files.createFile(directory.resolve("file")))
                        .succeed())
                .contains("Cannot write to the cache", "-Ddoca4j.cache");
        assertThat(probe("-Ddoca4j.backend=emulator", "-Ddoca4j.cache=" + directory.resolve("fresh"))
                        .env("CC", "no-such-cc")
                        .succeed())
                .contains("'no-such-cc' was not found", "build-essential");
    }

    public static final class OnRelease30 {
        public static void main(String[] arguments) {
            Emulator.imitate("3.0");
            try (Doca doca = Doca.open()) {
                assertThat(doca.backend().has("doca_dpa_completion_get_id")).isFalse();
                assertThat(doca.backend().has("doca_dpa_rpc")).isTrue();
                Dpa dpa = doca.dpaDevice().startDpa(Apps.get("threads"));
                assertThat(dpa.device().info().functionType()).isEqualTo(DeviceInfo.FunctionType.UNKNOWN);
                assertThat(dpa.device().info().maxKernelRunTime()).isEmpty();
                assertThat(dpa.uarId()).isPositive();
                Completion completion = Completion.polled(dpa, 4);
                for (int attempt = 0; attempt < 2; attempt++) {
                    DpaTest.assertRefused(
                            MissingFunctionException.class, completion::id, "doca_dpa_completion_get_id", "3.0.0000");
                }
                DpaTest.assertRefused(
                        MissingFunctionException.class,
                        DpaThread.builder(dpa, "handle").affinity(new Affinity.Group(0))::start,
                        "doca_dpa_eu_group_affinity_create");
                DpaTest.assertRefused(
                        MissingFunctionException.class,
                        () -> DpaThread.builder(dpa, "handle").eventChannel(2),
                        "event_channel");
                DpaTest.assertRefused(
                        MissingFunctionException.class,
                        () -> doca_gpi_start(MemorySegment.NULL),
                        "doca_gpi_start",
                        "no libdoca_gpi");
                DpaTest.assertRefused(DpaAppException.class, () -> Apps.get("newer"), "doca_dpa_dev_thread_retrigger");
                DpaTest.assertRefused(IllegalStateException.class, () -> Emulator.imitate("3.6"), "JVM of its own");
                System.out.println(dpa.call("has_element", completion));
            }
        }
    }

    @Test
    void aMissingSymbolCostsOnlyItsOwnFeature() {
        assertThat(Child.java(OnRelease30.class).succeed()).isEqualTo("0");
    }
}
