package io.github.doca4j.bench;

import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/**
 * The time from saving the histogram demo's source with a change to the changed result, on the strict emulator, beside
 * that of one plain compilation of the same file. It prints as Probes does.
 */
final class EditToResult {
    private static final int EDITS = 7;

    private final Doca doca;
    private final Path source = Built.file("edited.c");
    private final String original;

    private EditToResult(Doca doca) throws IOException {
        this.doca = doca;
        original = Files.readString(Path.of("dpa-src/histogram/histogram.c"));
    }

    public static void main(String[] arguments) throws IOException {
        try (Emulator emulator = Emulator.open()) {
            emulator.strict(true);
            try (Doca doca = Doca.open()) {
                new EditToResult(doca).measure();
            }
        }
    }

    private void measure() throws IOException {
        double[] ours = new double[EDITS];
        double[] plain = new double[EDITS];
        // The first one loads classes, which a running JVM has done.
        var _ = editAndRun();
        for (int edit = 0; edit < EDITS; edit++) {
            ours[edit] = editAndRun();
            plain[edit] = compilePlainly();
        }
        System.out.println("edit.toResultMillis " + Samples.median(ours));
        System.out.println("edit.ccMillis " + Samples.median(plain));
    }

    /** Each edit is one that no cache has seen. */
    private double editAndRun() throws IOException {
        long stamp = System.nanoTime();
        Files.writeString(source, original + "__dpa_rpc__ uint64_t stamp(void) { return " + stamp + "; }\n");
        long start = System.nanoTime();
        try (Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(source))) {
            Context.require(dpa.call("stamp") == stamp, "the edited kernel");
            return (System.nanoTime() - start) / 1e6;
        }
    }

    private double compilePlainly() throws IOException {
        String[] command = {
            "cc",
            "-O2",
            "-g",
            "-shared",
            "-fPIC",
            "-D__dpa_global__=",
            "-D__dpa_rpc__=",
            "-I" + doca.backend().home().resolve("include"),
            source.toString(),
            "-o",
            Built.file("edited.so").toString()
        };
        long start = System.nanoTime();
        Context.require(Commands.run(Duration.ofMinutes(1), command).status() == 0, "cc");
        return (System.nanoTime() - start) / 1e6;
    }
}
