package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.lang.module.ModuleDescriptor;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drives a real jshell. */
class ShellLongIT {
    @TempDir
    Path directory;

    @Test
    void aSittingSurvivesAnEditACrashAndAReset() {
        String snippets = """
                devices()
                System.out.println("listed" + doca.devices());
                String source = \"""
                    #include <dpaintrin.h>
                    #include "factor.h"
                    struct pair { unsigned a, b; } __dpa_global__;
                    __dpa_rpc__ unsigned long add(struct pair p) { return p.a + p.b; }
                    __dpa_global__ void scale(unsigned long at) { *(long *)at *= FACTOR; __dpa_thread_memory_writeback(); }
                    \""";
                record Pair(int a, int b) {}
                interface Kernels { long add(Pair p); Launched scale(Launch launch, DeviceBuffer at); }
                Dpa start(int factor) throws IOException {
                    Files.writeString(Path.of("factor.h"), "#define FACTOR " + factor);
                    return device().startDpa(DpaApp.compile(source));
                }
                long scale(Dpa dpa) {
                    DeviceBuffer value = dpa.upload(new long[] {7});
                    dpa.bind(Kernels.class).scale(Launch.threads(1), value).await(Duration.ofSeconds(10));
                    return value.toLongArray()[0];
                }
                Dpa dpa = start(2);
                System.out.println(dpa.app() + "\\nfirst " + scale(dpa) + " " + dpa.bind(Kernels.class).add(new Pair(1, 2)));
                System.out.println(dpa.bind(Kernels.class));
                try {
                    dpa.launch("scale", Launch.threads(1), 8).await(Duration.ofSeconds(10));
                } catch (DeviceFaultException e) {
                    System.out.println("crashed " + dpa.hasFaulted());
                }
                System.out.println("edited " + scale(dpa = start(3)));
                tree()
                show(dpa.upload(new byte[] {72, 105}))
                show(dpa.upload(new int[2 * 33]), "pair", Pair.class)
                record Pair(int b, int a, int extra) {}
                record Pair(int b, int a) {}
                System.out.println("redefined " + dpa.bind(Kernels.class).add(new Pair(4, 5)));
                System.out.println("pid " + ProcessHandle.current().pid());
                ProcessHandle.current().children().forEach(child -> System.out.println("pid " + child.pid()));
                /reset
                System.out.println("after reset " + doca.isOpen() + " " + device().info().supportsDpa());
                System.out.println("pid " + ProcessHandle.current().pid());
                /exit 3
                """;
        Commands.Result result =
                Child.cli("shell", "-").in(directory).input(snippets).run();
        assertThat(result.output())
                .as(result.errors())
                .containsSubsequence(
                        "NAME ",
                        "listed\nNAME ",
                        "__dpa_rpc__ uint64_t add(struct pair p)",
                        "first 14 3",
                        "Kernels[add, scale]",
                        "crashed true",
                        "edited 21",
                        "      DeviceBuffer#",
                        "0000  48 69 ",
                        "[31] Pair[",
                        "and 1 more",
                        "redefined 9",
                        "after reset true true");
        assertThat(result.status()).isEqualTo(3);
        List<Long> processes = result.output()
                .lines()
                .filter(line -> line.startsWith("pid "))
                .map(line -> Long.valueOf(line.substring("pid ".length())))
                .toList();
        assertThat(processes).hasSizeGreaterThan(1);
        DpaTest.eventually(() -> processes.stream().noneMatch(ShellLongIT::isRunning));
    }

    /** An orphan that has ended may stay a zombie, which has no command. */
    private static boolean isRunning(long pid) {
        return ProcessHandle.of(pid)
                .flatMap(process -> process.info().command())
                .isPresent();
    }

    @Test
    @Timeout(180)
    void theSuggestedLinesWorkAndASignalLeavesNothingRunning() throws IOException {
        Process shell = Child.cli("shell").builder().redirectErrorStream(true).start();
        try (BufferedReader output = shell.inputReader();
                Writer input = shell.outputWriter()) {
            String line;
            boolean greeted = false;
            while ((line = output.readLine()) != null && !line.contains("==> 42")) {
                greeted |= line.contains("Welcome");
                if (!greeted && line.startsWith("  ")) {
                    input.append(line).append('\n').flush();
                }
            }
            assertThat(line).as("the result of twice(21)").isNotNull();
            List<ProcessHandle> started = shell.descendants().toList();
            assertThat(started).hasSizeGreaterThan(1);
            // A test run in the background inherits SIGINT as ignored; the JVM ends in the same way on SIGTERM.
            shell.toHandle().destroy();
            DpaTest.eventually(
                    () -> !shell.isAlive() && started.stream().noneMatch(process -> isRunning(process.pid())));
        } finally {
            shell.destroy();
        }
    }

    @Test
    void aDeviceThatIsNotThereStopsItFromStarting() {
        assertThat(Child.cli("shell", "--device", "\"); System.exit(0); //", "-")
                        .fail(1))
                .contains("No device has the name");
    }

    @Test
    void itImportsEachExportedPackage() throws IOException {
        ModuleDescriptor module =
                ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(Path.of("target/classes/module-info.class"))));
        assertThat(Files.readAllLines(Path.of("src/main/resources/io/github/doca4j/cli/shell.jsh")))
                .containsAll(module.exports().stream()
                        .map(ModuleDescriptor.Exports::source)
                        .filter(name -> !name.endsWith(".raw") && !name.endsWith(".junit"))
                        .map(name -> "import " + name + ".*;")
                        .toList());
    }
}
