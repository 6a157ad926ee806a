package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A prebuilt app on a machine that is not a developer's. The install is the one that this JVM runs on. */
class ProductionMachineIT {
    @TempDir
    Path directory;

    public static final class Probe {
        public static void main(String[] arguments) {
            System.out.println(attempt(Path.of(arguments[0])));
        }

        static String attempt(Path app) {
            try (Doca doca = Doca.open()) {
                return doca.dpaDevice().startDpa(DpaApp.load(app)).call("echo", 42) + " "
                        + doca.backend().reason();
            } catch (DocaException e) {
                return e.getMessage().replace('\n', ' ');
            }
        }
    }

    /** It uses up all descriptors, and gives back one after another until a call works. */
    public static final class Starved {
        public static void main(String[] arguments) throws IOException {
            Path app = Path.of(arguments[0]);
            // The JDK itself cannot recover from a failure to initialise its files, its linker or its processes.
            Probe.attempt(app);
            Deque<FileInputStream> hoard = new ArrayDeque<>();
            try {
                while (true) {
                    hoard.push(new FileInputStream("/dev/null"));
                }
            } catch (IOException limitReached) {
                for (String outcome = "";
                        !outcome.startsWith("42 ");
                        hoard.pop().close()) {
                    outcome = Probe.attempt(app);
                    System.out.println(outcome);
                }
            }
        }
    }

    private static Child probe(String... options) {
        return Child.jvm("--enable-native-access=ALL-UNNAMED", "-Ddoca4j.backend=native")
                .with((Object[]) options)
                .with(Probe.class.getName(), Apps.get("basics").path())
                .env("DOCA_HOME", Backend.current().home());
    }

    private Child homeless() throws IOException {
        // Not even root can make a directory in a plain file.
        Path home = Files.write(directory.resolve("home"), new byte[0]);
        return probe("-Ddoca4j.cache=", "-Djava.io.tmpdir=" + directory)
                .env("DOCA4J_CACHE", "")
                .env("XDG_CACHE_HOME", "")
                .env("HOME", home);
    }

    @Test
    void withoutAHomeTheCacheIsAPrivateTemporaryDirectory() throws IOException {
        assertThat(homeless().env("PATH", "/nowhere").succeed()).startsWith("42 ");
        Path cache = directory.resolve("doca4j-cache-" + Files.getAttribute(directory, "unix:uid"));
        assertThat(Files.getPosixFilePermissions(cache)).isEqualTo(PosixFilePermissions.fromString("rwx------"));

        Files.createSymbolicLink(cache, Files.move(cache, directory.resolve("elsewhere")));
        assertThat(homeless().succeed())
                .contains("Cannot write to the cache " + directory.resolve("home"), "Other users can write")
                .containsOnlyOnce("-Ddoca4j.cache");
    }

    @Test
    void javaLibraryPathIsSearched() {
        assumeTrue(Backend.current().kind() == Backend.Kind.EMULATOR && !Files.exists(Path.of("/opt/mellanox/doca")));
        Path libraries = Backend.current().home().resolve("lib");
        assertThat(probe("-Djava.library.path=/nowhere:" + libraries)
                        .env("DOCA_HOME", "")
                        .succeed())
                .isEqualTo("42 found through java.library.path");
        assertThat(probe("-Djava.library.path=:/nowhere")
                        .env("DOCA_HOME", "")
                        .in(libraries)
                        .succeed())
                .contains("No DOCA install", "java.library.path: no libdoca_common in :/nowhere");
    }

    @Test
    void runningOutOfFileDescriptorsSaysSoAtEachStep() throws Exception {
        // A class in a directory could not be loaded without a descriptor, and a jar stays open.
        Path jar = directory.resolve("doca4j.jar");
        Path classes = Path.of(
                Doca.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "-c0f", jar.toString(), "-C", classes.toString(), "io");
        Child starved = Child.java(Starved.class, "-cp", jar + ":" + System.getProperty("java.class.path"))
                .with(Apps.get("basics").path());
        List<String> outcomes = Child.of("prlimit", "--nofile=256")
                .with(starved.builder().command().toArray())
                .succeed()
                .lines()
                .toList();
        assertThat(outcomes.subList(0, outcomes.size() - 1))
                .anyMatch(outcome -> outcome.contains("doca_dpa_start"))
                .allMatch(outcome -> outcome.contains("run out of file descriptors"));
    }
}
