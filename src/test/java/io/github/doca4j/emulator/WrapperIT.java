package io.github.doca4j.emulator;

import static io.github.doca4j.testing.DpaTest.assertRefused;
import static io.github.doca4j.testing.DpaTest.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.Dpa;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a wrapper forks, a close ends it, and a fault is still reported. */
class WrapperIT {
    /** Each has its processes note their ids, and {@code $dpa} starts the DPA process in that way. */
    private static final List<String> WRAPPERS = List.of(
            "sh -c \"$dpa\"; true",
            "sh -c \"$dpa\" &",
            "sh -c \"$dpa\"; exec sleep 600",
            "sleep 600 & echo $! >>\"$pids\"; exec \"$1\"",
            "setsid sh -c \"$dpa\" & wait");

    private static final String PROLOGUE = """
            #!/bin/sh
            pids=$0.pids
            dpa="echo \\$\\$ >>'$pids'; exec $1"
            echo $$ >>"$pids"
            """;

    @Test
    void noWrapperHangsACloseHidesAFaultOrLeavesAProcess(@TempDir Path directory) throws IOException {
        assumeTrue(Emulator.isInUse());
        Path wrapper = Files.createFile(
                directory.resolve("wrapper"),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        Child.java(UnderWrappers.class, "-Djava.io.tmpdir=" + directory)
                .env("DOCA4J_EMULATOR_WRAPPER", wrapper)
                .succeed();
    }

    /** It needs a JVM of its own, since the wrapper is named in the environment. */
    static final class UnderWrappers {
        public static void main(String[] arguments) throws IOException {
            Path wrapper = Path.of(System.getenv("DOCA4J_EMULATOR_WRAPPER"));
            Path pids = Path.of(wrapper + ".pids");
            for (String body : WRAPPERS) {
                Files.writeString(wrapper, PROLOGUE + body);
                try (Emulator emulator = Emulator.open();
                        Doca doca = Doca.open()) {
                    assertThat(start(doca).call("add_signed", 3, 4)).isEqualTo(7);
                    Dpa faulty = start(doca);
                    assertRefused(DeviceFaultException.class, () -> faulty.call("forge_handle", 42), "no live");
                    assertThat(emulator.violations()).as(body).hasSize(1);
                }
                assertAllEnd(pids);
            }
            Files.writeString(wrapper, PROLOGUE + "exit 3");
            try (Doca doca = Doca.open()) {
                assertRefused(DocaCallException.class, () -> start(doca), "ended as it started");
            }
        }

        private static Dpa start(Doca doca) {
            return doca.dpaDevice().startDpa(Apps.get("faults"));
        }

        private static void assertAllEnd(Path pids) throws IOException {
            List<String> started = Files.readAllLines(pids);
            assertThat(started).hasSize(4);
            // An orphan that nobody reaps keeps its entry in /proc, but not its executable.
            eventually(() -> started.stream().noneMatch(pid -> Files.exists(Path.of("/proc", pid, "exe"))));
            Files.delete(pids);
        }
    }
}
