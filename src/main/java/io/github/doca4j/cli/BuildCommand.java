package io.github.doca4j.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.Variant;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "build",
        description = {
            "Builds C sources into an app for a jar, which DpaApp.load finds by name.",
            "It needs no device, and prints the file that it wrote."
        },
        sortOptions = false)
final class BuildCommand implements Callable<Integer> {
    @Option(
            names = "--output",
            required = true,
            paramLabel = "DIRECTORY",
            description = "A root of the class path, such as target/classes.")
    Path output = Path.of("");

    @Option(names = "--require-hardware", description = "Fail unless the app is built by a real DOCA SDK.")
    boolean requireHardware;

    @Option(
            names = "--instrumented",
            description = "Build for tests: the strict emulator prefers this build, and checks its memory accesses.")
    boolean instrumented;

    @Mixin
    KernelSources kernels = new KernelSources();

    @Override
    public Integer call() throws IOException {
        if (requireHardware && (instrumented || kernels.backend == Target.BackendChoice.EMULATOR)) {
            throw kernels.usageError(
                    "--require-hardware cannot be combined with --instrumented or --backend emulator.");
        }
        kernels.apply();
        Libraries libraries = Loader.libraries();
        if (requireHardware && libraries.isEmulator()) {
            throw new IllegalStateException("Hardware is required, but the app would be built for " + libraries
                    + ". Install the DOCA SDK with dpacc, or set DOCA_HOME to it, and leave DOCA4J_BACKEND unset.");
        }
        if (instrumented && !libraries.isEmulator()) {
            throw new IllegalStateException("Only the emulator has instrumented builds, and this is " + libraries
                    + ". Add --backend emulator.");
        }
        Path file = output.resolve(Variant.of(libraries, instrumented).resource(kernels.name));
        Outputs.write(file, Files.readAllBytes(kernels.build(instrumented, List.of())));
        reportOtherBuilds(file);
        kernels.printResult(file);
        return ExitCode.OK;
    }

    /** They may be from other machines, and so they stay, but they may also be from older sources. */
    private void reportOtherBuilds(Path file) throws IOException {
        try (Stream<Path> builds = Files.list(requireNonNull(file.getParent()))) {
            String others = builds.filter(build -> !build.equals(file))
                    .map(build -> String.valueOf(build.getFileName()))
                    .sorted()
                    .collect(joining(", "));
            if (!others.isEmpty()) {
                kernels.log("The output also holds these builds of " + kernels.name + ", which were not rebuilt: "
                        + others);
            }
        }
    }
}
