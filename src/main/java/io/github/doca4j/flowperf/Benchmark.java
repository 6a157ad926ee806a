package io.github.doca4j.flowperf;

import io.github.doca4j.Backend;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Runs the workloads of one command, and keeps what has finished, so that an interrupted run can still be reported. */
public final class Benchmark {
    static final String MEASURED =
            "asynchronous 8-byte copies, posted by DPA threads, into tables in registered DPA memory";
    static final String CAVEAT =
            "No steering pipe is programmed, so the rate is not comparable with that of doca_flow_dpa_perf or doca_flow_perf.";

    private final Ports ports;
    private final List<Workload> points;
    private final String commandLine;
    private final Progress progress;
    private final List<SelfTest> selfTests = new ArrayList<>();
    private final List<Measurement> measurements = new ArrayList<>();
    private boolean isComplete;

    /** @param log takes progress and warnings */
    public Benchmark(Ports ports, List<Workload> points, String commandLine, PrintStream log) {
        this.ports = ports;
        this.points = points;
        this.commandLine = commandLine;
        progress = new Progress(log);
    }

    /**
     * Runs them all.
     *
     * @throws RefusedException if the tables of any would not fit
     * @throws DocaException if a check fails
     */
    public void run(DpaApp app, boolean selfTest, TextReport text) {
        requireMemory(app);
        if (!isEmulated()) {
            progress.say(
                    "Warning: this benchmark loads the DPA and the NIC's copy engine. Do not run it beside production traffic.");
        }
        text.began(this);
        if (selfTest) {
            runSelfTests(app, text);
        }
        if (isSweep()) {
            smoke(app);
        }
        for (Workload point : points) {
            measure(
                    app,
                    point,
                    isSweep() ? "run %s of %s, ".formatted(measurements.size() + 1, points.size()) : "",
                    text);
        }
        isComplete = true;
    }

    private void requireMemory(DpaApp app) {
        long bytes = points.stream().mapToLong(Workload::tableBytes).max().orElseThrow();
        String refusal = "The tables exceed memory: they take " + bytes
                + " bytes, %s. Lower --num-tables, --table-size or --workers.";
        long hostLimit = Runtime.getRuntime().maxMemory() / 2;
        if (bytes > hostLimit) {
            throw new RefusedException(
                    refusal.formatted("and the copy that checks them may take half of the Java heap, " + hostLimit));
        }
        long staging = points.stream()
                .mapToLong(point -> (long) point.workers() * point.queueSize() * Long.BYTES)
                .max()
                .orElseThrow();
        // DOCA does not tell the size of the DPA heap, so the only way to know is to ask for the memory.
        try (Dpa probe = ports.owner().startDpa(app)) {
            try {
                probe.allocate(bytes + staging).close();
            } catch (DocaCallException full) {
                throw new RefusedException(refusal.formatted("which the DPA heap cannot hold"));
            }
        }
    }

    /** Once for each kind of table in the sweep. */
    private void runSelfTests(DpaApp app, TextReport text) {
        Set<List<Enum<?>>> kinds = new HashSet<>();
        for (Workload point : points) {
            if (kinds.add(List.of(point.hashAlgorithm(), point.pipelinePolicy()))) {
                selfTests.add(SelfTest.run(ports, app, point));
                text.passed(selfTests.getLast());
            }
        }
    }

    private void smoke(DpaApp app) {
        Workload first = points.getFirst();
        try (Crew crew = new Crew(ports, app, first)) {
            crew.round(first.shortRound(), _ -> {});
        }
        progress.say("Smoke run passed: %s operations left correct tables. Sweeping %s combinations."
                .formatted(first.shortRound(), points.size()));
    }

    private void measure(DpaApp app, Workload workload, String place, TextReport text) {
        List<Double> seconds = new ArrayList<>();
        Counters counters = null;
        try (Crew crew = new Crew(ports, app, workload)) {
            if (workload.warmup()) {
                crew.round(workload.shortRound(), _ -> {});
            }
            while (seconds.size() < workload.numIterations()) {
                String stage = "%siteration %s of %s".formatted(place, seconds.size() + 1, workload.numIterations());
                progress.update(stage, 0, workload.numOperations());
                double time = crew.round(
                        workload.numOperations(), done -> progress.update(stage, done, workload.numOperations()));
                counters = crew.counters();
                seconds.add(time);
                text.timed(seconds.size(), time);
            }
        } finally {
            if (counters != null) {
                measurements.add(new Measurement(workload, seconds, counters));
            }
        }
    }

    boolean isEmulated() {
        return ports.backend().kind() == Backend.Kind.EMULATOR;
    }

    boolean isSweep() {
        return points.size() > 1;
    }

    boolean isComplete() {
        return isComplete;
    }

    Ports ports() {
        return ports;
    }

    List<Workload> points() {
        return points;
    }

    String commandLine() {
        return commandLine;
    }

    List<SelfTest> selfTests() {
        return selfTests;
    }

    List<Measurement> measurements() {
        return measurements;
    }

    /** {@return the reasons not to quote a rate} */
    public List<String> warnings() {
        return IntStream.range(0, measurements.size())
                .mapToObj(run -> measurements
                        .get(run)
                        .warning()
                        .map(warning -> (isSweep() ? "Run " + (run + 1) + ": " : "") + warning))
                .flatMap(Optional::stream)
                .toList();
    }
}
