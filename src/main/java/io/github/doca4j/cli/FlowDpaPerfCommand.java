package io.github.doca4j.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.Doca;
import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.flowperf.Benchmark;
import io.github.doca4j.flowperf.CtrlC;
import io.github.doca4j.flowperf.JsonReport;
import io.github.doca4j.flowperf.Ports;
import io.github.doca4j.flowperf.RefusedException;
import io.github.doca4j.flowperf.Sweep;
import io.github.doca4j.flowperf.TextReport;
import io.github.doca4j.flowperf.Workload;
import io.github.doca4j.internal.base.Json;
import io.github.doca4j.internal.load.Kit;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "flow-dpa-perf",
        description = {
            "Times DPA threads that update, disable and enable the entries of path-selector tables.",
            "The tables are registered memory and no steering pipes, so the rate is not comparable with NVIDIA's tools.",
            "A comma list, such as --workers 1,2,4, sweeps an option."
        },
        abbreviateSynopsis = true,
        sortOptions = false)
final class FlowDpaPerfCommand implements Runnable {
    private static final String DEFAULT = " The default is ${DEFAULT-VALUE}.";

    @Option(
            names = "--operation",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "update|disable-enable",
            defaultValue = "update",
            description = "What to do to entries." + DEFAULT)
    List<Workload.Operation> operations = List.of();

    @Option(
            names = "--num-operations",
            split = ",",
            paramLabel = "N",
            defaultValue = "20000",
            description = "Operations in an iteration, over all workers." + DEFAULT)
    List<Long> numOperations = List.of();

    @Option(
            names = "--num-iterations",
            split = ",",
            paramLabel = "N",
            defaultValue = "5",
            description = "Timed rounds." + DEFAULT)
    List<Integer> numIterations = List.of();

    @Option(
            names = "--burst-size",
            split = ",",
            paramLabel = "N",
            description =
                    "Requests for each flush; it must divide tables x table size. The default is 32, or the largest power of two that fits.")
    @Nullable
    List<Integer> burstSizes;

    @Option(
            names = "--queue-size",
            split = ",",
            paramLabel = "N",
            defaultValue = "128",
            description = "Requests in flight for each worker; a power of two." + DEFAULT)
    List<Integer> queueSizes = List.of();

    @Option(
            names = "--completion-threshold",
            split = ",",
            paramLabel = "N",
            description = "Requests between polls. The default is half the queue size.")
    @Nullable
    List<Integer> completionThresholds;

    @Option(
            names = "--num-tables",
            split = ",",
            paramLabel = "N",
            defaultValue = "1",
            description = "Tables for each worker." + DEFAULT)
    List<Integer> numTables = List.of();

    @Option(
            names = "--table-size",
            split = ",",
            paramLabel = "N",
            defaultValue = "256",
            description = "Entries in a table." + DEFAULT)
    List<Integer> tableSizes = List.of();

    @Option(
            names = "--workers",
            split = ",",
            paramLabel = "N",
            defaultValue = "1",
            description = "DPA threads, 1 to 8." + DEFAULT)
    List<Integer> workers = List.of();

    @Option(
            names = "--hash-algorithm",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "random|identity",
            defaultValue = "random",
            description = "How the self-test's packets pick an entry." + DEFAULT)
    List<Workload.HashAlgorithm> hashAlgorithms = List.of();

    @Option(
            names = "--work-policy",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "sequential|random",
            defaultValue = "sequential",
            description = "The order in which entries are visited." + DEFAULT)
    List<Workload.WorkPolicy> workPolicies = List.of();

    @Option(
            names = "--pipeline-policy",
            split = ",",
            hideParamSyntax = true,
            paramLabel = "entries|resources",
            defaultValue = "entries",
            description = "Where an entry's path is kept." + DEFAULT)
    List<Workload.PipelinePolicy> pipelinePolicies = List.of();

    @Option(names = "--warmup", description = "Begin with a short round that is not timed.")
    boolean warmup;

    @Option(names = "--self-test", description = "First show that a request changes path selection.")
    boolean selfTest;

    @Option(names = "--json", description = "Print one JSON object.")
    boolean json;

    @Option(
            names = "--passive-device",
            paramLabel = "DEVICE",
            description = "The second port. It is checked and stays idle, since no traffic is sent.")
    @Nullable
    String passiveDevice;

    @Mixin
    Target target = new Target();

    @Spec
    @Nullable
    CommandSpec command;

    @Override
    public void run() {
        try {
            List<Workload> points = new Sweep(
                            operations,
                            numOperations,
                            numIterations,
                            burstSizes,
                            queueSizes,
                            completionThresholds,
                            numTables,
                            tableSizes,
                            workers,
                            hashAlgorithms,
                            workPolicies,
                            pipelinePolicies,
                            warmup)
                    .points();
            // The checker would take most of the time that is measured, so only --strict turns it on.
            target.strict = requireNonNullElse(target.strict, false);
            target.apply();
            try (Doca doca = Doca.open()) {
                if (Emulator.isInUse() && !target.strict) {
                    System.err.println("Strict mode is off, so that the checker is not timed. --strict turns it on.");
                }
                run(new Benchmark(Ports.open(doca, target.device, passiveDevice), points, commandLine(), System.err));
            }
        } catch (RefusedException refusal) {
            throw target.usageError(requireNonNull(refusal.getMessage()));
        }
    }

    private void run(Benchmark benchmark) {
        TextReport text = new TextReport(json ? new PrintStream(OutputStream.nullOutputStream()) : System.out);
        CtrlC.runThenReport(
                () -> benchmark.run(
                        DpaApp.compile(Kit.root().resolve("dpa-src/flow_dpa_perf/flow_dpa_perf.c")), selfTest, text),
                () -> {
                    if (json) {
                        System.out.println(Json.write(JsonReport.of(benchmark)));
                    } else {
                        text.conclude(benchmark);
                    }
                    benchmark.warnings().forEach(warning -> System.err.println("Warning: " + warning));
                });
    }

    private String commandLine() {
        CommandSpec root = requireNonNull(command).root();
        return root.name() + " "
                + String.join(" ", root.commandLine().getParseResult().originalArgs());
    }
}
