package io.github.doca4j.internal.load;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The files that the jar carries to build apps and the emulator, unpacked into the user's cache. */
public final class Kit {
    private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(10);
    private static final String CHOOSE_ANOTHER =
            " Choose another directory with " + Settings.describe(Settings.CACHE) + ".";

    private static volatile @Nullable Path root;

    private Kit() {}

    /** {@return a directory laid out like the checkout, with Makefile.dpa at its top} */
    public static Path root() {
        Path known = root;
        if (known == null || !Files.isDirectory(known)) {
            known = unpack();
            root = known;
        }
        return known;
    }

    /** {@return a private directory in which files can be written and run} */
    public static Path cache() {
        Path cache = cacheLocation().toAbsolutePath();
        try {
            Directories.createPrivate(cache);
            if (!Files.isWritable(cache)) {
                throw new AccessDeniedException(cache.toString(), null, "it is read-only");
            }
            int owner = (Integer) Files.getAttribute(cache, "unix:uid");
            boolean isMine = owner == (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
            if ((!isMine && owner != 0)
                    || Files.getPosixFilePermissions(cache).contains(PosixFilePermission.OTHERS_WRITE)) {
                throw new DocaLoadException(
                        "Other users can write to the cache " + cache + ", and doca4j runs code from there."
                                + CHOOSE_ANOTHER,
                        null);
            }
        } catch (IOException e) {
            throw unwritable(cache, e);
        }
        if (cache.toString().contains(":") || cache.toString().contains(";")) {
            throw new DocaLoadException(
                    "The dynamic linker cannot search the cache " + cache + ", whose path has a colon or semicolon."
                            + CHOOSE_ANOTHER,
                    null);
        }
        return cache;
    }

    private static Path cacheLocation() {
        Optional<String> chosen = Settings.get(Settings.CACHE);
        if (chosen.isPresent()) {
            return Path.of(chosen.get());
        }
        Optional<String> caches = Settings.environment("XDG_CACHE_HOME");
        return caches.isPresent()
                ? Path.of(caches.get(), "doca4j")
                : Path.of(Settings.environment("HOME").orElse(System.getProperty("user.home")), ".cache", "doca4j");
    }

    public static DocaLoadException unwritable(Path cache, IOException cause) {
        return new DocaLoadException(
                "Cannot write to the cache " + cache + " (" + cause + ")." + CHOOSE_ANOTHER, cause);
    }

    private static Path unpack() {
        Path cache = cache();
        try (InputStream resource = Kit.class.getResourceAsStream("kit.tar")) {
            byte[] archive = requireNonNull(resource, "The jar has no kit.tar; build it with Maven.")
                    .readAllBytes();
            Path target = cache.resolve("kit-" + checksum(archive));
            if (!Files.isDirectory(target)) {
                extract(archive, target);
            }
            if (!Files.isExecutable(target.resolve("tools/build-app"))) {
                throw new DocaLoadException(
                        "Programs cannot be run from the cache " + cache + "; it may be mounted noexec."
                                + CHOOSE_ANOTHER,
                        null);
            }
            return target;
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

    /** Unpacked aside and renamed, so that JVMs can race. */
    private static void extract(byte[] archive, Path target) throws IOException {
        Path aside = Directories.createUnique(requireNonNull(target.getParent()), "unpacking-");
        try {
            Commands.Result result = Commands.run(
                    new ProcessBuilder("tar", "-x", "-m", "-f", "-").directory(aside.toFile()), archive, BUILD_TIMEOUT);
            if (result.status() != 0) {
                throw new IOException(result.errors());
            }
            if (!aside.toFile().renameTo(target.toFile()) && !Files.isDirectory(target)) {
                throw new IOException("cannot rename " + aside);
            }
        } finally {
            Directories.delete(aside.toFile());
        }
    }

    /** Builds the emulator on first use, so that it fits this machine's CPU and C library. */
    static Install emulator(String reason) {
        String release = Settings.get(Settings.RELEASE).orElse("3.6.1001");
        if (!release.matches("\\d{1,3}\\.\\d{1,2}(\\.\\d{1,6})?")) {
            throw new DocaLoadException(
                    Settings.describe(Settings.RELEASE) + " must be a DOCA version such as 3.0 or 3.2.1025, not '"
                            + release + "'.",
                    null);
        }
        String version = release.indexOf('.') == release.lastIndexOf('.') ? release + ".0000" : release;
        Path home = root().resolve("emulator-" + version + "-" + Install.architecture());
        return Install.at(home, reason).orElseGet(() -> {
            try {
                Commands.Result result = Commands.run(
                        BUILD_TIMEOUT,
                        root().resolve("src/main/c/build").toString(),
                        "--release",
                        version,
                        home.toString());
                return Install.at(home, reason).orElseThrow(() -> new IOException(result.errors()));
            } catch (IOException e) {
                throw new DocaLoadException("The emulator could not be built in " + home + ":\n" + e.getMessage(), e);
            }
        });
    }
}
