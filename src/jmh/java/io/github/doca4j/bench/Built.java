package io.github.doca4j.bench;

import java.nio.file.Path;

/** Finds what {@code src/jmh/c/build} has made. */
final class Built {
    static final String PROPERTY = "bench.directory";

    private Built() {}

    static Path file(String name) {
        return Path.of(System.getProperty(PROPERTY), name);
    }
}
