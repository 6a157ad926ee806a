package io.github.doca4j.internal.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DpaAppException;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Digests;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.OpenFiles;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.load.CacheEntries;
import io.github.doca4j.internal.load.Kit;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Runs Makefile.dpa for this JVM's backend, with its output in the cache. */
public final class Makefile {
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    private Makefile() {}

    /**
     * {@return the app's file} The variables go through the environment, where make takes them as text.
     *
     * @param what names the sources in messages
     */
    public static Path build(Map<String, String> variables, String what) {
        Map<String, String> settings = new TreeMap<>(variables);
        settings.put("DOCA_HOME", Loader.libraries().install().home().toString());
        // Only an option can still hold a relative path.
        if (!variables.getOrDefault("DPA_CFLAGS", "").isBlank()) {
            settings.put("DOCA4J_WORKING_DIRECTORY", line(Path.of("")));
        }
        settings.put("DOCA4J_BACKEND", "native");
        Path directory = directoryFor(settings.toString());
        settings.put("OUT", directory.toString());
        ProcessBuilder make = new ProcessBuilder("make", "--silent", "-f", "Makefile.dpa")
                .directory(Kit.root().toFile());
        make.environment().keySet().removeAll(List.of("MAKEFLAGS", "GNUMAKEFLAGS", "MAKEFILES", "MAKELEVEL"));
        make.environment().putAll(settings);
        Commands.Result result;
        try {
            result = Commands.run(make, new byte[0], TIMEOUT);
        } catch (IOException e) {
            throw new DpaAppException(
                    "Cannot build " + what + ": " + e.getMessage() + ". "
                            + OpenFiles.orElse(
                                    "Building needs make and a C compiler (apt install build-essential, or dnf install gcc make)."),
                    e);
        }
        String messages = result.errors()
                .lines()
                .filter(line -> !line.startsWith("make: ***"))
                .collect(joining("\n"));
        if (result.status() != 0) {
            throw new DpaAppException("Cannot build " + what + ":\n" + messages, null);
        }
        if (!messages.isEmpty()) {
            Logs.warn("Building " + what + ":\n" + messages);
        }
        countWritten(directory);
        return Path.of(result.output());
    }

    /** {@return the value of DPA_COVERAGE} A relative directory starts at this JVM's, and make runs in another. */
    public static String coverage() {
        return Settings.get(Settings.COVERAGE).map(Path::of).map(Makefile::line).orElse("");
    }

    /** Counts a directory from {@link #directoryFor} against the cache's bound. */
    public static void countWritten(Path directory) {
        new CacheEntries(Kit.cache()).countWritten(directory);
    }

    /** {@return a directory in the cache that belongs to this text} It stays while this JVM runs. */
    public static Path directoryFor(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new CacheEntries(Kit.cache()).use("apps/" + Digests.sha256(bytes).substring(0, 24));
    }

    /** {@return the value of a variable that takes several paths} */
    public static String lines(Stream<Path> paths) {
        return paths.map(path -> line(path) + "\n").collect(joining());
    }

    /** {@return the value of a variable that takes one path} */
    public static String line(Path path) {
        String text = path.toAbsolutePath().toString();
        if (text.contains("\n")) {
            throw new DpaAppException("Cannot build from a path with a line break in it. Rename " + text, null);
        }
        return text;
    }
}
