package io.github.doca4j.cli;

import io.github.doca4j.internal.app.Provenance;
import io.github.doca4j.internal.app.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The builds of one app in the output of {@code build}, which go into a jar together. */
final class PackagedBuilds {
    private final Path output;
    private final String app;

    PackagedBuilds(Path output, String app) {
        this.output = output;
        this.app = app;
    }

    boolean hasOneForHardware() throws IOException {
        return list().stream().anyMatch(file -> Variant.isForHardware(nameOf(file)));
    }

    /**
     * Writes a build, and removes those that must not be beside it: the same emulator's build in the other mode, and
     * all instrumented ones if it is for hardware.
     *
     * @return its file
     * @throws IOException with nothing changed, if a build that would stay is from other sources
     */
    Path add(Variant variant, byte[] build, Consumer<String> log) throws IOException {
        Path file = output.resolve(variant.resource(app));
        Path twin = output.resolve(variant.inOtherMode().resource(app));
        Provenance sources = new Provenance(build);
        List<Path> replaced = new ArrayList<>();
        List<String> stale = new ArrayList<>();
        for (Path other : list()) {
            if (other.equals(twin) || (!variant.isEmulator() && Variant.isInstrumented(nameOf(other)))) {
                replaced.add(other);
            } else if (!other.equals(file)) {
                differenceOf(other, sources).ifPresent(reason -> stale.add(other + ": " + reason));
            }
        }
        if (!stale.isEmpty()) {
            throw new IOException("The output has builds of " + app + " from other sources than " + nameOf(file)
                    + ", and one jar must not mix them. Remove them, or build them again from these sources:\n  "
                    + String.join("\n  ", stale));
        }
        Outputs.write(file, build);
        for (Path other : replaced) {
            Files.deleteIfExists(other);
            log.accept("Removed " + other
                    + (variant.isEmulator()
                            ? ", which this build replaces."
                            : ", since a jar for hardware carries no instrumented code."));
        }
        return file;
    }

    private static Optional<String> differenceOf(Path other, Provenance sources) {
        try {
            return sources.differenceOf(new Provenance(Files.readAllBytes(other)));
        } catch (IOException e) {
            return Optional.of("it cannot be read (" + e.getMessage() + ")");
        }
    }

    private List<Path> list() throws IOException {
        Path directory = output.resolve(Variant.directory(app));
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(directory)) {
            return files.filter(file -> nameOf(file).endsWith(".so")).sorted().toList();
        }
    }

    private static String nameOf(Path file) {
        return String.valueOf(file.getFileName());
    }
}
