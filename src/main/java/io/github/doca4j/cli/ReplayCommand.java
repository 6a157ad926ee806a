package io.github.doca4j.cli;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Backend;
import io.github.doca4j.DpaApp;
import io.github.doca4j.DpaCompiler;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Replay;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "replay",
        description = {
            "Passes every frame of a capture through a packet handler, on the emulator.",
            "It loses none, keeps their order, and prints what has become of them.",
            "The handler's local storage starts as zeros."
        },
        sortOptions = false)
final class ReplayCommand implements Callable<Integer> {
    @Spec
    @Nullable
    CommandSpec command;

    @Parameters(index = "0", paramLabel = "FILE", description = "A C source file, or an app built for the emulator.")
    Path file = Path.of("");

    @Parameters(index = "1", paramLabel = "HANDLER", description = "A function that DOCA4J_PACKET_HANDLER names.")
    String handler = "";

    @Parameters(
            index = "2",
            paramLabel = "CAPTURE",
            description = "A pcap or pcapng file, perhaps compressed with gzip.")
    Path capture = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "OUT.pcap",
            description = "Where to write the frames that the handler sends, each with its time in the capture.")
    @Nullable
    Path output;

    @Option(names = "--pad-truncated", description = "Fill frames that the capture's snap length has cut with zeros.")
    boolean padsTruncated;

    @Option(names = "-I", paramLabel = "DIRECTORY", description = "A directory of headers.")
    List<Path> includes = new ArrayList<>();

    @Option(
            names = "--strict",
            negatable = true,
            description = "Check the handler, and fail at what would or might fail on a device. That is the default.")
    @Nullable
    Boolean strict;

    @Override
    public Integer call() throws IOException {
        CommandLine console = requireNonNull(command).commandLine();
        if (isOutput(file)) {
            throw new ParameterException(console, "The output " + output + " is the handler's own file. Name another.");
        }
        Replay replay = Replay.of(capture).onProgress(console.getErr()::println);
        if (output != null) {
            replay.output(output);
        }
        if (padsTruncated) {
            replay.padTruncated();
        }
        // Only the emulator has a wire to put frames on, so an installed SDK is not chosen.
        if (!Loader.isLoaded()) {
            System.setProperty(Settings.BACKEND, "emulator");
        }
        PrintWriter results = isOutput(Path.of("/dev/stdout")) ? console.getErr() : console.getOut();
        try (Emulator emulator = Emulator.open()) {
            if (strict != null) {
                emulator.strict(strict);
            }
            DpaApp app = loadApp();
            console.getErr().println("Backend: " + Backend.current());
            results.println(replay.run(emulator, app, handler));
        }
        return CommandLine.ExitCode.OK;
    }

    private boolean isOutput(Path other) throws IOException {
        return output != null && Files.exists(output) && Files.exists(other) && Files.isSameFile(output, other);
    }

    private DpaApp loadApp() {
        if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".c")) {
            return DpaApp.load(file);
        }
        DpaCompiler compiler = DpaApp.compiler().source(file);
        includes.forEach(compiler::include);
        return compiler.compile();
    }
}
