package io.github.doca4j.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.Makefile;
import io.github.doca4j.internal.app.Variant;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The options that say what an app is made of. {@code generate} and {@code build} must be given the same. */
final class KernelSources {
    @Spec(Spec.Target.MIXEE)
    @Nullable
    CommandSpec command;

    @Parameters(
            arity = "1..*",
            paramLabel = "SOURCE",
            description = "A C file, or a directory that stands for all the C files under it.")
    List<Path> sources = new ArrayList<>();

    @Option(names = "--name", required = true, paramLabel = "NAME", description = "The app's name, a C identifier.")
    String name = "";

    @Option(names = "-I", paramLabel = "DIRECTORY", description = "A directory of headers.")
    List<Path> includes = new ArrayList<>();

    @Option(
            names = "--cflag",
            paramLabel = "OPTION",
            description = "An option for the device compiler, as in --cflag=-DBINS=64.")
    List<String> compilerOptions = new ArrayList<>();

    @Option(
            names = "--struct",
            split = ",",
            paramLabel = "STRUCT",
            description = "A struct that no function takes and no variable points to.")
    List<String> structs = new ArrayList<>();

    @Option(names = "--attributes", paramLabel = "YAML", description = "The DPA process attributes.")
    @Nullable
    Path attributes;

    @Option(
            names = "--backend",
            paramLabel = "auto|native|emulator",
            description =
                    "Whose compiler to use. The default, auto, takes the emulator's where no DOCA SDK is installed.")
    Target.@Nullable BackendChoice backend;

    ParameterException usageError(String message) {
        return new ParameterException(requireNonNull(command).commandLine(), message);
    }

    void printResult(Path file) {
        requireNonNull(command).commandLine().getOut().println(file);
    }

    void log(String message) {
        requireNonNull(command).commandLine().getErr().println("doca4j: " + message);
    }

    /** Checks the options, and turns them into settings before the backend is loaded. */
    void apply() {
        try {
            var _ = Variant.requireAppName(name);
        } catch (IllegalArgumentException e) {
            throw usageError(String.valueOf(e.getMessage()));
        }
        if (backend != null) {
            System.setProperty(Settings.BACKEND, backend.name().toLowerCase(Locale.ROOT));
        }
    }

    /** {@return the built app in the cache} Unless it is instrumented, no setting gives it sanitizers or coverage. */
    Path build(boolean instrumented, List<String> constants) throws IOException {
        Map<String, String> variables = new HashMap<>();
        variables.put("APP", name);
        variables.put("SRC", Makefile.lines(files().stream()));
        variables.put("INCLUDES", Makefile.lines(includes.stream()));
        variables.put("STRUCTS", String.join(" ", structs));
        variables.put("CONSTANTS", String.join(" ", constants));
        variables.put("DPA_CFLAGS", String.join(" ", compilerOptions));
        variables.put("DPA_ATTRIBUTES", attributes == null ? "" : Makefile.line(attributes));
        variables.put("DPA_STRICT", String.valueOf(instrumented));
        variables.put("DPA_COVERAGE", Makefile.coverage());
        if (!instrumented) {
            Stream.of("SANITIZE", "DPA_COVERAGE", "DOCA4J_EMULATOR_COVERAGE").forEach(off -> variables.put(off, ""));
        }
        return Makefile.build(variables, sources.stream().map(Path::toString).collect(joining(", ")));
    }

    private List<Path> files() throws IOException {
        List<Path> files = new ArrayList<>();
        for (Path source : sources) {
            files.addAll(Files.isDirectory(source) ? filesUnder(source) : List.of(source));
        }
        return files.stream().distinct().toList();
    }

    /** Editors leave lock files whose names start with a dot, and those are no sources. */
    private static List<Path> filesUnder(Path directory) throws IOException {
        try (Stream<Path> tree = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> found = tree.filter(file ->
                            String.valueOf(file.getFileName()).matches("(?s)[^.].*\\.c") && !Files.isDirectory(file))
                    .sorted()
                    .toList();
            if (found.isEmpty()) {
                throw new IllegalArgumentException(
                        "There is no .c file under " + directory + ". Name the directory that has the kernels.");
            }
            return found;
        }
    }
}
