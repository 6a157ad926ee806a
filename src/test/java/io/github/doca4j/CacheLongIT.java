package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The first use of a cache, into which the jar's kit is unpacked and the emulator is built. */
class CacheLongIT {
    @TempDir
    Path directory;

    public static final class Probe {
        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                DpaApp app = DpaApp.compile("__dpa_rpc__ unsigned long answer(void) { return 42; }");
                System.out.println(doca.dpaDevice().startDpa(app).call("answer"));
            } catch (DocaLoadException e) {
                System.out.println(e.getMessage());
            }
        }
    }

    private static Child probe(Path cache) {
        // The emulator's speed does not matter here, and that of its build does.
        return Child.java(Probe.class, "-Ddoca4j.backend=emulator", "-Ddoca4j.cache=" + cache)
                .env("CFLAGS", "-O0");
    }

    @Test
    void jvmsCanRaceToFillItAndItIsPrivateAndSurvivesACleaner() throws IOException {
        Path cache = directory.resolve("new cache");
        try (ExecutorService racers = Executors.newCachedThreadPool()) {
            List<Future<String>> answers = Stream.generate(() -> racers.submit(probe(cache)::succeed))
                    .limit(2)
                    .toList();
            assertThat(answers).allSatisfy(answer -> assertThat(answer.get()).isEqualTo("42"));
        }
        assertThat(Files.getPosixFilePermissions(cache)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(cache.toFile().list()).hasSize(3).allMatch(name -> name.matches("apps|leases|kit-\\p{XDigit}+"));

        // One test, since each needs a build of the emulator.
        Child.of("find", cache, "-name", "*.awk", "-delete").succeed();
        for (String name : List.of("libdoca_dpa.so.3*", "Makefile.dpa", "kernels.c", "libkernels.so", "cuda.c")) {
            assertThat(Child.of("find", cache, "-name", name, "-print", "-exec", "truncate", "-s", "-4096", "{}", "+")
                            .succeed())
                    .isNotEmpty();
        }
        assertThat(probe(cache).succeed()).isEqualTo("42");
        assertThat(cache.toFile().list()).hasSize(3);
    }

    @ParameterizedTest
    @CsvSource({"bash, bash", "cc, the C compiler 'cc' was not found"})
    void aMissingToolIsNamed(String tool, String message) throws IOException {
        Path tools = Files.createDirectory(directory.resolve("bin"));
        Child.of("sh", "-c", "ln -s /usr/bin/* . && rm \"$0\" tar", tool)
                .in(tools)
                .succeed();
        String output = probe(directory.resolve("cache"))
                .env("PATH", tools)
                .env("CC", "")
                .succeed();
        // JUnit would warn of each link as it removes the directory.
        Directories.delete(tools.toFile());
        assertThat(output).contains(message).doesNotContain("Cannot write");
    }

    @Test
    void oneThatOthersCanWriteToIsRefused() throws IOException {
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
        assertThat(probe(directory).succeed()).contains("Other users can write", "-Ddoca4j.cache");
    }

    /** Root may write whatever the permissions say, so this takes a real mount, in a namespace of its own. */
    @ParameterizedTest
    @CsvSource({"ro, read-only", "noexec, noexec"})
    void aMountThatCannotServeNamesTheSetting(String option, String cause) {
        Child mounted = Child.of(
                "unshare",
                "-rm",
                "sh",
                "-c",
                "mount -t tmpfs -o \"mode=700,$0\" tmpfs \"$1\" && shift && exec \"$@\"",
                option,
                directory);
        assumeTrue(
                Child.isInstalled("unshare")
                        && Child.of(mounted.builder().command().toArray())
                                        .with("true")
                                        .run()
                                        .status()
                                == 0,
                "needs a mount namespace");
        assertThat(mounted.with(probe(directory).builder().command().toArray()).succeed())
                .contains(cause, "-Ddoca4j.cache (or DOCA4J_CACHE)");
    }
}
