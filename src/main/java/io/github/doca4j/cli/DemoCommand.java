package io.github.doca4j.cli;

import io.github.doca4j.demo.Demo;
import io.github.doca4j.demo.Network;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = "Runs an example from dpa-src/, and checks its result in Java.",
        sortOptions = false)
final class DemoCommand implements Runnable {
    @Parameters(
            arity = "0..1",
            paramLabel = "EXAMPLE",
            description =
                    "launch (the default), threads, stream, upgrade, rdma, collectives, comch, verbs, gpi, packets or kv.")
    Demo example = Demo.LAUNCH;

    @Mixin
    Target target = new Target();

    @Mixin
    NetworkOptions network = new NetworkOptions();

    @Override
    public void run() {
        target.run(device -> {
            Target.describe(device);
            example.run(device, new Network(network.device, network.gidIndex));
        });
    }
}
