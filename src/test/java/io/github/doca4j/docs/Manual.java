package io.github.doca4j.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The files of the manual. */
final class Manual {
    private Manual() {}

    static Stream<Path> pages() {
        return Stream.concat(Stream.of(Path.of("README.md"), Path.of("CHANGELOG.md")), files("docs", ".md").stream());
    }

    /** The examples that have a main method. */
    static Stream<Path> programs() {
        return files("docs/examples", ".java").stream()
                .filter(file -> read(file).contains("void main("));
    }

    static List<Path> files(String directory, String suffix) {
        try (Stream<Path> files = Files.walk(Path.of(directory))) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
