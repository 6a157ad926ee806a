package io.github.doca4j;

import static io.github.doca4j.internal.app.Makefile.line;
import static io.github.doca4j.internal.app.Makefile.lines;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.Makefile;
import io.github.doca4j.internal.app.SourceFiles;
import io.github.doca4j.internal.load.Loader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Builds an app through {@code Makefile.dpa}, into doca4j's cache. Not for use by several threads at once. */
public final class DpaCompiler {
    private final List<Path> sources = new ArrayList<>();
    private final List<String> texts = new ArrayList<>();
    private final List<Path> includes = new ArrayList<>();
    private final List<Path> attributes = new ArrayList<>();
    private final Map<String, String> variables = new TreeMap<>();

    DpaCompiler() {
        Stream.of("APP", "STRUCTS", "DPA_CFLAGS", "DPA_ATTRIBUTES", "SANITIZE")
                .forEach(name -> variables.put(name, ""));
    }

    /** Adds a C file. It may be in a jar, with its headers. */
    public DpaCompiler source(Path file) {
        sources.add(file);
        return this;
    }

    /** Adds C source text. It can include headers from the working directory. */
    public DpaCompiler text(String source) {
        texts.add(requireNonNull(source, "source"));
        return this;
    }

    /** Adds a directory to search for headers. */
    public DpaCompiler include(Path directory) {
        includes.add(directory);
        return this;
    }

    /** Adds structs to the manifest, besides those that functions take or that the code keeps a pointer to. */
    public DpaCompiler structs(String... names) {
        return append("STRUCTS", names);
    }

    /** Adds options for the device compiler, such as {@code -DBINS=64}. They must be plain words. */
    public DpaCompiler options(String... options) {
        return append("DPA_CFLAGS", options);
    }

    /** Sets the YAML file of DPA process attributes, which DOCA has from 3.2. */
    public DpaCompiler attributes(Path yaml) {
        attributes.clear();
        attributes.add(requireNonNull(yaml, "yaml"));
        return this;
    }

    /** Builds with ASan and UBSan in place of the strict emulator's checker. Their findings become device faults. For the emulator only. */
    public DpaCompiler sanitize() {
        variables.put("SANITIZE", "address,undefined");
        return this;
    }

    private DpaCompiler append(String variable, String... words) {
        variables.merge(variable, String.join(" ", words), (before, added) -> before + " " + added);
        return this;
    }

    /**
     * Builds the app, unless nothing that goes into it has changed, and loads it. While the emulator is strict, the
     * app is instrumented so that its memory accesses can be checked, and what a device's compiler refuses is an error.
     *
     * @throws DpaAppException with the tools' messages, if it does not build
     */
    public DpaApp compile() {
        if (sources.isEmpty() && texts.isEmpty()) {
            throw new IllegalArgumentException("An app needs at least one source.");
        }
        Map<String, String> settings = new TreeMap<>(variables);
        SourceFiles files = new SourceFiles(
                Stream.of(sources, includes, attributes).flatMap(List::stream).toList());
        attributes.forEach(yaml -> settings.put("DPA_ATTRIBUTES", line(files.onDisk(yaml))));
        settings.put(
                "SRC",
                lines(Stream.concat(
                        sources.stream().map(files::onDisk), texts.stream().map(SourceFiles::ofText))));
        settings.put(
                "INCLUDES",
                lines(Stream.concat(
                        includes.stream().map(files::onDisk),
                        texts.isEmpty() ? Stream.empty() : Stream.of(Path.of("")))));
        settings.put("DPA_STRICT", String.valueOf(Loader.isStrictEmulator()));
        settings.put("DPA_COVERAGE", Makefile.coverage());
        String what = sources.isEmpty()
                ? "the source text"
                : sources.stream().map(Path::toString).collect(joining(", "));
        return DpaApp.load(Makefile.build(settings, what));
    }
}
