package io.github.doca4j.flowperf;

import io.github.doca4j.DpaApp;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the tests of the benchmark share. */
final class Workloads {
    private static DpaApp app;

    private Workloads() {}

    static synchronized DpaApp app() {
        if (app == null) {
            app = DpaApp.compile(Path.of("dpa-src/flow_dpa_perf/flow_dpa_perf.c"));
        }
        return app;
    }

    /** Small settings, changed by words such as {@code workers=1,2}. */
    static List<Workload> sweep(String changes) {
        Map<String, String> given = new HashMap<>(Map.of(
                "operation",
                "update",
                "operations",
                "256",
                "iterations",
                "2",
                "queue",
                "64",
                "tables",
                "1",
                "size",
                "256",
                "workers",
                "1",
                "hash",
                "random",
                "policy",
                "sequential",
                "pipeline",
                "entries"));
        Pattern.compile("(\\w+)=(\\S*)")
                .matcher(changes)
                .results()
                .forEach(word -> given.put(word.group(1), word.group(2)));
        return new Sweep(
                        choices(given.get("operation"), Workload.Operation.class),
                        values(given.get("operations"), Long::valueOf),
                        values(given.get("iterations"), Integer::valueOf),
                        values(given.get("burst"), Integer::valueOf),
                        values(given.get("queue"), Integer::valueOf),
                        values(given.get("threshold"), Integer::valueOf),
                        values(given.get("tables"), Integer::valueOf),
                        values(given.get("size"), Integer::valueOf),
                        values(given.get("workers"), Integer::valueOf),
                        choices(given.get("hash"), Workload.HashAlgorithm.class),
                        choices(given.get("policy"), Workload.WorkPolicy.class),
                        choices(given.get("pipeline"), Workload.PipelinePolicy.class),
                        given.containsKey("warmup"))
                .points();
    }

    private static <E extends Enum<E>> List<E> choices(String list, Class<E> type) {
        return values(list, name -> Enum.valueOf(type, name.toUpperCase(Locale.ROOT)));
    }

    private static <T> List<T> values(String list, Function<String, T> parse) {
        return list == null
                ? null
                : Stream.of(list.split(",", -1))
                        .filter(word -> !word.isEmpty())
                        .map(parse)
                        .toList();
    }

    static Benchmark run(Ports ports, List<Workload> points, boolean selfTest) {
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        Benchmark benchmark = new Benchmark(ports, points, "test", nowhere);
        benchmark.run(app(), selfTest, new TextReport(nowhere));
        return benchmark;
    }
}
