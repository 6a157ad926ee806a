package io.github.doca4j.internal.gpi;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.load.Install;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds out whether GPI and the libraries that it builds on are of one release. */
public final class Versions {
    private static final List<String> MODULES = List.of("doca-gpi", "doca-gpunetio", "doca-dpa", "doca-verbs");
    private static final Pattern IN_PKG_CONFIG = Pattern.compile("(?m)^Version:\\s*(\\S+)");
    private static final Pattern IN_FILE_NAME = Pattern.compile("\\.so\\.(\\d+\\.\\d+.*)");

    private Versions() {}

    /** Compares pkg-config's versions, and apart from those the ones in the libraries' file names. */
    public static Optional<String> mismatch(Install install) {
        return compare(module -> read(
                        IN_PKG_CONFIG,
                        () -> Files.readString(install.libraryDirectory().resolve("pkgconfig/" + module + ".pc"))))
                .or(() -> compare(module -> install.find(module.replace('-', '_'))
                        .flatMap(library -> read(
                                IN_FILE_NAME,
                                () -> library.toRealPath().getFileName().toString()))));
    }

    private interface Text {
        String get() throws IOException;
    }

    private static Optional<String> read(Pattern version, Text text) {
        try {
            return version.matcher(text.get())
                    .results()
                    .map(match -> match.group(1))
                    .findFirst();
        } catch (IOException absent) {
            return Optional.empty();
        }
    }

    private static Optional<String> compare(Function<String, Optional<String>> versionOf) {
        Map<String, List<String>> modules = new TreeMap<>();
        MODULES.forEach(module -> versionOf
                .apply(module)
                .ifPresent(version ->
                        modules.computeIfAbsent(version, _ -> new ArrayList<>()).add(module)));
        return modules.size() < 2
                ? Optional.empty()
                : Optional.of(modules.entrySet().stream()
                        .map(entry -> String.join(", ", entry.getValue()) + ": " + entry.getKey())
                        .collect(joining(
                                "; ",
                                "GPI's libraries differ in version (",
                                "). Install all four from one DOCA release.")));
    }
}
