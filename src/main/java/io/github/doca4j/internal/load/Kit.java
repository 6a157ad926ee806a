package io.github.doca4j.internal.load;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The files that the jar carries to build apps and the emulator, unpacked into the user's cache. */
public final class Kit {
    private static volatile @Nullable EmulatorTree emulatorInUse;

    private Kit() {}

    /**
     * {@return a directory laid out like the checkout, with Makefile.dpa at its top} Each call repairs what a cleaner
     * has done to it and to the emulator, since one may come by at any time in the life of a server.
     */
    public static Path root() {
        Path root = locate(true);
        EmulatorTree emulator = emulatorInUse;
        if (emulator != null && emulator.home.startsWith(root)) {
            emulator.repair();
        }
        return root;
    }

    /** {@return a private directory in which files can be written and run} */
    public static Path cache() {
        return Cache.directory();
    }

    public static DocaLoadException unwritable(Path cache, IOException cause) {
        return Cache.unwritable(cache, cause);
    }

    private static Path locate(boolean needsEveryFile) {
        Path cache = cache();
        try {
            KitArchive archive = KitArchive.get();
            CacheEntries entries = new CacheEntries(cache);
            Path root = entries.use("kit-" + archive.checksum);
            Path program = root.resolve("toolchain/build-app");
            if ((needsEveryFile || !Files.isExecutable(program)) && archive.restore(root)) {
                entries.countWritten(root);
            }
            if (!Files.isExecutable(program)) {
                throw new DocaLoadException(
                        "Programs cannot be run from the cache " + cache + "; it may be mounted noexec. "
                                + Cache.CHOOSE_ANOTHER,
                        null);
            }
            return root;
        } catch (IOException e) {
            throw unwritable(cache, e);
        }
    }

    /** Two CRCs tell versions apart well enough, and cost start-up far less than a message digest. */
    public static String checksum(byte[] archive) {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        first.update(archive);
        second.update(archive);
        return HexFormat.of().toHexDigits(first.getValue() << 32 | second.getValue());
    }

    /** Builds the emulator on first use. A start that finds it whole does not look at the rest of the kit. */
    static Install emulator(String reason) {
        String release = Settings.get(Settings.RELEASE).orElse("3.6.1001");
        if (!release.matches("\\d{1,3}\\.\\d{1,2}(\\.\\d{1,6})?")) {
            throw new DocaLoadException(
                    Settings.describe(Settings.RELEASE) + " must be a DOCA version such as 3.0 or 3.2.1025, not '"
                            + release + "'.",
                    null);
        }
        String version = release.indexOf('.') == release.lastIndexOf('.') ? release + ".0000" : release;
        EmulatorTree tree = new EmulatorTree(locate(false), version);
        if (!tree.isWhole()) {
            var _ = locate(true);
            tree.repair();
            new CacheEntries(cache()).countWritten(tree.home);
        }
        emulatorInUse = tree;
        return new Install(tree.home.normalize(), tree.home.normalize().resolve("lib"), reason);
    }
}
