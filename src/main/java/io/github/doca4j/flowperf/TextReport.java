package io.github.doca4j.flowperf;

import static java.util.stream.Collectors.joining;

import java.io.PrintStream;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;

/** The results for a terminal, printed as they come. */
public final class TextReport {
    private static final int BAR_WIDTH = 30;

    private final PrintStream out;
    private boolean showsIterations;

    /** Creates one that prints there. */
    public TextReport(PrintStream out) {
        this.out = out;
    }

    @SuppressWarnings("AnnotateFormatMethod") // Its annotation would be a dependency.
    private void line(String format, Object... values) {
        out.println(String.format(Locale.ROOT, format, values));
    }

    private static String option(String parameter) {
        return parameter.replace('_', '-');
    }

    void began(Benchmark benchmark) {
        showsIterations = !benchmark.isSweep();
        Ports ports = benchmark.ports();
        line("Command:  %s", benchmark.commandLine());
        line("Backend:  %s", ports.backend());
        line("DOCA:     %s", ports.backend().version());
        line("Device:   %s", ports.active().info());
        if (ports.passive() != null) {
            line("Passive:  %s, idle since no traffic is sent", ports.passive().info());
        }
        line("Measured: %s.", Benchmark.MEASURED);
        line("          %s", Benchmark.CAVEAT);
        if (benchmark.isEmulated()) {
            line("          The emulator does not model timing: these figures describe this host, and no DPA.");
        }
        line("%nParameters:");
        for (String name : benchmark.points().getFirst().parameters().keySet()) {
            line(
                    "  %-21s %s",
                    option(name),
                    benchmark.points().stream()
                            .map(point -> String.valueOf(point.parameters().get(name)))
                            .distinct()
                            .collect(joining(",")));
        }
        line("");
    }

    void passed(SelfTest test) {
        line(
                "Self-test: entry %d set to %d; path selection returns it for %,d of %,d packets.",
                test.entry(), SelfTest.VALUE, test.packetsWithValue(), SelfTest.PACKETS);
        line(
                "Self-test: entry %d %s; %d is gone from all %,d packets. Passed.%n",
                test.entry(), test.removal(), SelfTest.VALUE, SelfTest.PACKETS);
    }

    void timed(int iteration, double seconds) {
        if (showsIterations) {
            line("Iteration %d: %.6f s", iteration, seconds);
        }
    }

    /** Prints the statistics of what finished. */
    public void conclude(Benchmark benchmark) {
        List<Measurement> finished = benchmark.measurements();
        int iterations =
                finished.stream().mapToInt(run -> run.iterationSeconds().size()).sum();
        if (!finished.isEmpty()) {
            if (benchmark.isSweep()) {
                printTable(finished, Sweep.varying(benchmark.points()));
            } else {
                printStatistics(finished.getFirst());
            }
            line("%nCheck: the tables were read back and were correct after every iteration, %d in all.", iterations);
            line("Backend of these figures: %s", benchmark.ports().backend());
        }
        if (!benchmark.isComplete()) {
            line(
                    "Interrupted: %d of %d iterations finished.",
                    iterations,
                    benchmark.points().stream()
                            .mapToInt(Workload::numIterations)
                            .sum());
        }
    }

    private void printStatistics(Measurement run) {
        Statistics statistics = run.statistics();
        line("%nAverage:            %.6f s", statistics.average());
        line("Median:             %.6f s", statistics.median());
        line("Maximum:            %.6f s", statistics.maximum());
        line("Standard deviation: %s", orUnknown("%.6f s", statistics.standardDeviation()));
        line("Rate:               %.2f Kops/sec, from the median", run.kopsPerSecond());
    }

    private static String orUnknown(String format, double value) {
        return Double.isNaN(value) ? "n/a" : String.format(Locale.ROOT, format, value);
    }

    private void printTable(List<Measurement> runs, List<String> varying) {
        double fastest =
                runs.stream().mapToDouble(Measurement::kopsPerSecond).max().orElseThrow();
        line("%s  %10s  %7s  %10s", leadingCells("run", varying, TextReport::option), "median s", "spread", "Kops/sec");
        for (int i = 0; i < runs.size(); i++) {
            Measurement run = runs.get(i);
            Statistics statistics = run.statistics();
            line(
                    "%s  %10.6f  %7s  %10.2f  %s",
                    leadingCells(
                            i + 1,
                            varying,
                            name -> String.valueOf(run.workload().parameters().get(name))),
                    statistics.median(),
                    orUnknown("%.1f%%", 100 * statistics.spread()),
                    run.kopsPerSecond(),
                    "#".repeat((int) Math.ceil(BAR_WIDTH * (run.kopsPerSecond() / fastest))));
        }
    }

    private static String leadingCells(Object run, List<String> columns, UnaryOperator<String> cell) {
        int longestValue = Workload.Operation.DISABLE_ENABLE.toString().length();
        return columns.stream()
                .map(name -> ("  %" + Math.max(name.length(), longestValue) + "s").formatted(cell.apply(name)))
                .collect(joining("", "%3s".formatted(run), ""));
    }
}
