package io.github.doca4j.internal.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.OpenFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The emulator of one release in the cache. It is built there, so that it fits this machine's CPU and C library. */
final class EmulatorTree {
    private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(10);

    /** The build script lists each file there by its size and path, and then writes the last line. */
    private static final String INVENTORY = "inventory";

    private static final String LAST_LINE = "end";

    final Path home;
    private final Path kit;
    private final String version;

    EmulatorTree(Path kit, String version) {
        this.kit = kit;
        this.version = version;
        home = kit.resolve("emulator-" + version + "-" + Install.architecture());
    }

    /** Mapping a library that was cut short would crash the JVM. */
    boolean isWhole() {
        if (!Files.isRegularFile(home.resolve(INVENTORY))) {
            return false;
        }
        List<String> lines;
        try {
            lines = Files.readString(home.resolve(INVENTORY), ISO_8859_1)
                    .lines()
                    .toList();
        } catch (IOException e) {
            throw new DocaLoadException(
                    "Cannot read the cache (" + e + "). " + OpenFiles.orElse(Cache.CHOOSE_ANOTHER), e);
        }
        for (String line : lines) {
            String path = line.substring(line.indexOf(' ') + 1);
            if (!line.equals(new File(home.toFile(), path).length() + " " + path)) {
                return line.equals(LAST_LINE);
            }
        }
        return false;
    }

    /** Builds it from the kit, unless it is whole. */
    void repair() {
        // In this order, since another JVM may put a whole tree there at any moment.
        boolean exists = Files.exists(home);
        if (isWhole()) {
            return;
        }
        try {
            if (exists) {
                discard();
            }
            Commands.Result result = Commands.run(
                    BUILD_TIMEOUT, kit.resolve("src/main/c/build").toString(), "--release", version, home.toString());
            if (!isWhole()) {
                throw new IOException(result.errors());
            }
        } catch (IOException e) {
            throw new DocaLoadException(
                    ("The emulator could not be built in " + home + ":\n" + e.getMessage() + "\n"
                                    + OpenFiles.orElse(""))
                            .strip(),
                    e);
        }
    }

    /** Renamed first, so that the build of another JVM never finds half of it. */
    private void discard() throws IOException {
        Path aside = Directories.createUnique(requireNonNull(home.getParent()), "damaged-");
        home.toFile().renameTo(aside.resolve("tree").toFile());
        Directories.delete(aside.toFile());
    }
}
