package io.github.doca4j.bench;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.emulator.Emulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** The histogram demo's kernels in both modes: their time, and the DPA process's memory. It prints as Probes does. */
final class CheckerCost {
    private static final int BINS = 256;
    private static final int THREADS = 64;
    private static final int DEMO_BYTES = 4 << 20;
    private static final int LARGE_BYTES = 64 << 20;
    private static final int RUNS = 15;

    private final Dpa dpa;
    private final DeviceBuffer rows;
    private final DeviceBuffer totals;

    private CheckerCost(Doca doca) {
        dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("dpa-src/histogram/histogram.c")));
        rows = dpa.allocate((long) THREADS * BINS * Integer.BYTES);
        totals = dpa.allocate(BINS * Integer.BYTES);
    }

    public static void main(String[] arguments) throws IOException {
        try (Emulator emulator = Emulator.open()) {
            for (String mode : new String[] {"unchecked", "strict"}) {
                emulator.strict(mode.equals("strict"));
                try (Doca doca = Doca.open()) {
                    new CheckerCost(doca).measure("histogram." + mode);
                }
            }
        }
    }

    private void measure(String name) throws IOException {
        double[] nanos = new double[RUNS];
        // Each run has a new buffer, as the demo has, so the checker's first touch of its own memory counts.
        for (int run = 0; run < RUNS; run++) {
            try (DeviceBuffer data = randomBytes(DEMO_BYTES)) {
                nanos[run] = count(data);
            }
        }
        System.out.println(name + " " + Samples.median(nanos));
        try (DeviceBuffer data = randomBytes(LARGE_BYTES)) {
            count(data);
            System.out.println(name + "BytesPerHeapByte " + privateBytes() / LARGE_BYTES);
        }
        System.out.println(name + "FreedMebibytes " + privateBytes() / (1 << 20));
    }

    private DeviceBuffer randomBytes(int count) {
        byte[] bytes = new byte[count];
        new SplittableRandom(1).nextBytes(bytes);
        return dpa.upload(bytes);
    }

    /** {@return the nanoseconds that both kernels took} */
    private double count(DeviceBuffer data) {
        Launch launch = Launch.threads(THREADS);
        long start = System.nanoTime();
        dpa.launch("count_bytes", launch, data, data.byteSize(), rows).await(Context.TIMEOUT);
        dpa.launch("merge_rows", launch, rows, THREADS, totals).await(Context.TIMEOUT);
        long nanos = System.nanoTime() - start;
        Context.require(Arrays.stream(totals.toIntArray()).sum() == data.byteSize(), "the histogram");
        return (double) nanos;
    }

    /** The heap is shared memory, so it is no part of this. */
    private static double privateBytes() throws IOException {
        long process =
                ProcessHandle.current().children().findAny().orElseThrow().pid();
        try (Stream<String> lines = Files.lines(Path.of("/proc/" + process + "/status"))) {
            String size =
                    lines.filter(line -> line.startsWith("RssAnon:")).findAny().orElseThrow();
            return Long.parseLong(size.replaceAll("\\D", "")) * 1024.0;
        }
    }
}
