package io.github.doca4j.cli;

import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.Backend;
import io.github.doca4j.probe.Place;
import io.github.doca4j.probe.Probe;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "probe",
        description = {
            "Tests what doca4j assumes about a device, and measures its latencies.",
            "It exits with 1 if anything differs."
        },
        sortOptions = false)
final class ProbeCommand implements Callable<Integer> {
    @Option(names = "--json", description = "Print the report as JSON, to attach to a bug report.")
    boolean json;

    @Option(
            names = "--disruptive",
            description = "Also crash kernels, wait for the watchdog, and use up the device's contexts and heap.")
    boolean disruptive;

    @Option(names = "--only", split = ",", paramLabel = "CHECK", description = "Run these checks and no others.")
    List<String> only = new ArrayList<>();

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "How long each check may take. The default is ${DEFAULT-VALUE}.")
    int timeoutSeconds = 60;

    @Option(
            names = "--cable",
            split = ",",
            paramLabel = "PORT,PEER",
            hideParamSyntax = true,
            description =
                    "Also send frames between these two spare ports, which a cable joins, and take their traffic.")
    List<String> cable = new ArrayList<>();

    @Mixin
    Target target = new Target();

    @Mixin
    NetworkOptions network = new NetworkOptions();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (timeoutSeconds < 1) {
            throw target.usageError("--timeout must be at least 1 second.");
        }
        if (!cable.isEmpty()
                && (cable.size() != 2 || cable.contains("") || cable.getFirst().equals(cable.getLast()))) {
            throw target.usageError("--cable takes the two ports that a cable joins, such as mlx5_0,mlx5_1.");
        }
        Probe probe;
        try {
            probe = new Probe(only, disruptive);
        } catch (IllegalArgumentException unknown) {
            throw target.usageError("--only: " + unknown.getMessage());
        }
        target.apply();
        Backend backend = Backend.current();
        PrintStream text = json ? System.err : System.out;
        text.println("Backend: " + backend);
        probe.run(
                new Place(
                        requireNonNullElse(target.device, ""),
                        requireNonNullElse(network.device, ""),
                        network.gidIndex,
                        List.copyOf(cable)),
                Duration.ofSeconds(timeoutSeconds),
                text::println);
        text.println(probe.summary());
        if (json) {
            System.out.println(probe.toJson(backend));
        }
        return probe.foundDifference() ? CommandLine.ExitCode.SOFTWARE : CommandLine.ExitCode.OK;
    }
}
