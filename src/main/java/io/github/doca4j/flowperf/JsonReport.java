package io.github.doca4j.flowperf;

import io.github.doca4j.Device;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The results for programs. docs/flow-dpa-perf.md describes the fields; renaming or removing one is a new version. */
public final class JsonReport {
    private static final int FORMAT_VERSION = 1;

    private JsonReport() {}

    /** {@return what finished, as nested maps and lists} */
    public static Map<String, @Nullable Object> of(Benchmark benchmark) {
        Ports ports = benchmark.ports();
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("format_version", FORMAT_VERSION);
        json.put("command_line", benchmark.commandLine());
        json.put("backend", Workload.spell(ports.backend().kind()));
        json.put("doca_version", ports.backend().version());
        json.put("device", device(ports.active()));
        json.put("passive_device", ports.passive() == null ? null : device(ports.passive()));
        json.put("measured", Benchmark.MEASURED + ". " + Benchmark.CAVEAT);
        json.put("interrupted", !benchmark.isComplete());
        json.put(
                "self_tests",
                benchmark.selfTests().stream().map(JsonReport::selfTest).toList());
        List<Measurement> finished = benchmark.measurements();
        if (benchmark.isSweep()) {
            json.put("swept", Sweep.varying(benchmark.points()));
            json.put(
                    "runs",
                    finished.stream().map(run -> run(run.workload(), run)).toList());
        } else {
            json.putAll(run(benchmark.points().getFirst(), finished.isEmpty() ? null : finished.getFirst()));
        }
        json.put("warnings", benchmark.warnings());
        return json;
    }

    private static Map<String, Object> device(Device device) {
        return new TreeMap<>(Map.of(
                "name", device.info().ibName(), "pci_address", device.info().pciAddress()));
    }

    private static Map<String, Object> selfTest(SelfTest test) {
        return new TreeMap<>(Map.of(
                "entry",
                test.entry(),
                "value",
                SelfTest.VALUE,
                "packets",
                SelfTest.PACKETS,
                "packets_with_value",
                test.packetsWithValue(),
                "removal",
                test.removal()));
    }

    private static Map<String, @Nullable Object> run(Workload workload, @Nullable Measurement measurement) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>(workload.parameters());
        json.put("iteration_seconds", measurement == null ? List.of() : measurement.iterationSeconds());
        json.put("kops_per_sec", measurement == null ? null : measurement.kopsPerSecond());
        if (measurement != null) {
            Statistics statistics = measurement.statistics();
            Counters counters = measurement.counters();
            json.put("average_seconds", statistics.average());
            json.put("median_seconds", statistics.median());
            json.put("maximum_seconds", statistics.maximum());
            json.put("standard_deviation_seconds", statistics.standardDeviation());
            json.put("quotable", statistics.isQuotable());
            json.put(
                    "counters",
                    new TreeMap<>(Map.of(
                            "requests",
                            counters.requests(),
                            "bursts",
                            counters.bursts(),
                            "polls",
                            counters.polls(),
                            "activations",
                            counters.activations())));
        }
        return json;
    }
}
