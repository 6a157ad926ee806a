package io.github.doca4j.testing;

import io.github.doca4j.DpaApp;
import io.github.doca4j.internal.app.Checksum;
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

    /** Makes an edited app look as if it had been built so, and returns the same array. */
    public static byte[] renewChecksum(byte[] app) {
        int length = app.length - Checksum.BYTES;
        System.arraycopy(Checksum.of(app, length), 0, app, length, Checksum.BYTES);
        return app;
    }

    public static DpaApp get(String name) {
        return BUILT.computeIfAbsent(name, _ -> DpaApp.compile(source(name)));
    }
}
