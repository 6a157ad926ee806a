package io.github.doca4j.internal.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.github.doca4j.DocaLoadException;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.OpenFiles;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/** Chooses the directory from which doca4j runs code, and makes sure that nobody else can put any there. */
final class Cache {
    static final String CHOOSE_ANOTHER = "Choose another directory with " + Settings.describe(Settings.CACHE) + ".";

    private Cache() {}

    /** A directory that the user has named is never replaced by another. */
    static Path directory() {
        Optional<String> chosen = Settings.get(Settings.CACHE);
        if (chosen.isPresent()) {
            return prepare(Path.of(chosen.get()).toAbsolutePath(), false);
        }
        Optional<String> caches = Settings.environment("XDG_CACHE_HOME");
        Path usual = caches.isPresent()
                ? Path.of(caches.get(), "doca4j").toAbsolutePath()
                : Path.of(Settings.environment("HOME").orElse(System.getProperty("user.home")), ".cache", "doca4j");
        String problem = "The user has no home directory.";
        try {
            // For a user without an account, as in many containers, Java's home is "?".
            if (usual.isAbsolute()) {
                return prepare(usual, false);
            }
        } catch (DocaLoadException unusable) {
            problem = String.valueOf(unusable.getMessage()).replace(" " + CHOOSE_ANOTHER, "");
        }
        try {
            return prepare(
                    Path.of(System.getProperty("java.io.tmpdir"), "doca4j-cache-" + user())
                            .toAbsolutePath(),
                    true);
        } catch (DocaLoadException unusable) {
            throw new DocaLoadException(problem + " " + unusable.getMessage(), unusable);
        }
    }

    private static Path prepare(Path cache, boolean isInSharedDirectory) {
        try {
            Directories.createPrivate(cache);
            if (!Files.isWritable(cache)) {
                throw new AccessDeniedException(cache.toString(), null, "it is read-only");
            }
            if (!(isInSharedDirectory ? isMineAlone(cache) : isTrusted(cache))) {
                throw new DocaLoadException(
                        "Other users can write to the cache " + cache + ", and doca4j runs code from there. "
                                + CHOOSE_ANOTHER,
                        null);
            }
        } catch (IOException e) {
            throw unwritable(cache, e);
        }
        if (cache.toString().contains(":") || cache.toString().contains(";")) {
            throw new DocaLoadException(
                    "The dynamic linker cannot search the cache " + cache + ", whose path has a colon or semicolon. "
                            + CHOOSE_ANOTHER,
                    null);
        }
        return cache;
    }

    private static boolean isTrusted(Path cache) throws IOException {
        int owner = (Integer) Files.getAttribute(cache, "unix:uid");
        return (owner == user() || owner == 0)
                && !Files.getPosixFilePermissions(cache).contains(PosixFilePermission.OTHERS_WRITE);
    }

    /** Anyone can guess the name, and put a directory or a link there first. A link's own permissions never pass. */
    private static boolean isMineAlone(Path cache) throws IOException {
        return (Integer) Files.getAttribute(cache, "unix:uid", NOFOLLOW_LINKS) == user()
                && Files.getPosixFilePermissions(cache, NOFOLLOW_LINKS)
                        .equals(PosixFilePermissions.fromString("rwx------"));
    }

    private static int user() {
        try {
            return (Integer) Files.getAttribute(Path.of("/proc/self"), "unix:uid");
        } catch (IOException e) {
            throw new DocaLoadException("doca4j cannot read /proc/self (" + e + "). Mount /proc.", e);
        }
    }

    static DocaLoadException unwritable(Path cache, IOException cause) {
        return new DocaLoadException(
                "Cannot write to the cache " + cache + " (" + cause + "). " + OpenFiles.orElse(CHOOSE_ANOTHER), cause);
    }
}
