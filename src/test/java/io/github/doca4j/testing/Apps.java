package io.github.doca4j.testing;

import io.github.doca4j.DpaApp;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The test kernels, each built once. */
public final class Apps {
    private static final Map<String, DpaApp> BUILT = new ConcurrentHashMap<>();

    private Apps() {}

    public static Path source(String name) {
        return Path.of("src/test/resources/kernels", name + ".c").toAbsolutePath();
    }

    public static DpaApp get(String name) {
        return BUILT.computeIfAbsent(name, _ -> DpaApp.compile(source(name)));
    }
}
