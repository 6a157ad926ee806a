package io.github.doca4j.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.internal.base.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.openjdk.jmh.runner.RunnerException;

/** Behind {@code bin/bench}: runs the rounds and reports. A missed target is shown, and is no failure. */
final class Main {
    private static final int FORMAT_VERSION = 1;

    private Main() {}

    public static void main(String[] arguments) throws IOException, RunnerException, InterruptedException {
        boolean quick = List.of(arguments).contains("--quick");
        int forks = quick ? 3 : 5;
        Samples samples = new Samples();
        List<Double> loads = new ArrayList<>();
        PrintStream console = System.err;
        // JMH passes on each fork's notice that it runs on the emulator.
        System.setErr(new PrintStream(Built.file("forks.log").toFile(), UTF_8));
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> failure.printStackTrace(console));
        for (int round = 1; round <= forks; round++) {
            console.println("bench: round " + round + " of " + forks);
            new Round(samples, quick ? 3 : 4, quick ? 1 : 3).run();
            loads.add(ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        }

        Map<String, Object> report = new LinkedHashMap<>();
        report.put("format_version", FORMAT_VERSION);
        // The no-work library also stands on the emulator, and neither is ever hardware.
        report.put("backend", "emulator");
        report.put("java", Runtime.version().toString());
        report.put("architecture", System.getProperty("os.arch"));
        report.put("cores", Runtime.getRuntime().availableProcessors());
        report.put("forks", forks);
        report.put("load_averages", loads);
        List<Figure> figures = Figure.of(samples);
        figures.forEach(figure -> report.put(figure.key(), figure.value()));
        report.put(
                "missed",
                figures.stream()
                        .filter(figure -> !figure.holds())
                        .map(Figure::key)
                        .toList());
        report.put("samples", samples.byName);
        Path file = Built.file("").resolveSibling("bench.json");
        Files.writeString(file, Json.write(report) + "\n");

        print(samples, figures);
        System.out.printf(
                "%nBackend: emulator and no-work library. This measures the binding, not a DPA.%nJava %s, medians of at least %s forks. Written to %s%n",
                Runtime.version(), forks, file);
    }

    private static void print(Samples samples, List<Figure> figures) {
        System.out.printf("%-28s %12s %9s%n", "MEASUREMENT (ns unless named)", "MEDIAN", "BYTES/OP");
        for (String name : samples.byName.keySet()) {
            if (!name.endsWith(".bytes")) {
                String bytes = samples.byName.containsKey(name + ".bytes")
                        ? String.valueOf(Math.round(samples.median(name + ".bytes")))
                        : "";
                System.out.printf(Locale.ROOT, "%-29s %12.1f %9s%n", name, samples.median(name), bytes);
            }
        }
        System.out.printf("%n%-36s %12s %9s%n", "KEY", "VALUE", "TARGET");
        for (Figure figure : figures) {
            System.out.printf(Locale.ROOT, "%-36s %12.2f %s%n", figure.key(), figure.value(), figure.verdict());
        }
    }
}
