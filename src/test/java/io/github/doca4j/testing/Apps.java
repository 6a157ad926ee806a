package io.github.doca4j.testing;

import io.github.doca4j.DpaApp;
import io.github.doca4j.internal.app.Checksum;
import io.github.doca4j.internal.load.Loader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** The test kernels, each built once for each of the emulator's modes. */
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
        return BUILT.computeIfAbsent(name + Loader.isStrictEmulator(), _ -> DpaApp.compile(source(name)));
    }

    /** {@return "name.c:line" for the line that ends with the comment} */
    public static String line(String name, String comment) {
        try {
            List<String> lines = Files.readAllLines(source(name));
            int index = IntStream.range(0, lines.size())
                    .filter(i -> lines.get(i).endsWith("/* " + comment + " */"))
                    .findFirst()
                    .orElseThrow();
            return name + ".c:" + (index + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
