package io.github.doca4j.cli;

import static java.util.Objects.requireNonNullElseGet;

import io.github.doca4j.internal.app.Variant;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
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
            names = "--strict",
            negatable = true,
            description = "For the emulator, instrument the app for the checker and fail on what a device refuses."
                    + " That is the default.")
    @Nullable
    Boolean strict;

    @Option(names = "--instrumented", description = "For tests: fail unless the app is built strict, for the emulator.")
    boolean instrumented;

    @Mixin
    KernelSources kernels = new KernelSources();

    @Override
    public Integer call() throws IOException {
        if (requireHardware && (instrumented || kernels.backend == Target.BackendChoice.EMULATOR)) {
            throw kernels.usageError(
                    "--require-hardware cannot be combined with --instrumented or --backend emulator.");
        }
        if (instrumented && Boolean.FALSE.equals(strict)) {
            throw kernels.usageError("--instrumented cannot be combined with --no-strict.");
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
        PackagedBuilds builds = new PackagedBuilds(output, kernels.name);
        Variant variant = Variant.of(libraries, libraries.isEmulator() && instruments(builds));
        byte[] build = Files.readAllBytes(kernels.build(variant.isInstrumented(), List.of()));
        kernels.printResult(builds.add(variant, build, kernels::log));
        return ExitCode.OK;
    }

    private boolean instruments(PackagedBuilds builds) throws IOException {
        if (!instrumented && !requireNonNullElseGet(strict, Loader::isStrictEmulator)) {
            return false;
        }
        if (!builds.hasOneForHardware()) {
            return true;
        }
        String reason = output + " has a build of " + kernels.name
                + " for hardware, and a jar for hardware carries no instrumented code.";
        if (instrumented) {
            throw new IllegalStateException(reason + " Write this build to the tests' class path.");
        }
        kernels.log("This build is not instrumented: " + reason);
        return false;
    }
}
