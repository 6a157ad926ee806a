package io.github.doca4j.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "demo",
        description = "Runs an example from dpa-src/, and checks its result in Java.",
        sortOptions = false)
final class DemoCommand implements Runnable {
    enum Example {
        LAUNCH,
        THREADS
    }

    @Parameters(arity = "0..1", paramLabel = "EXAMPLE", description = "launch (the default) or threads.")
    Example example = Example.LAUNCH;

    @Mixin
    Target target = new Target();

    @Override
    public void run() {
        target.run(device -> {
            Target.describe(device);
            switch (example) {
                case LAUNCH -> LaunchDemo.run(device);
                case THREADS -> ThreadsDemo.run(device);
            }
        });
    }
}
