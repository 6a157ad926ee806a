package io.github.doca4j.internal;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicLong;

/** Directories that only the user can enter. */
public final class Directories {
    private static final AtomicLong COUNTER = new AtomicLong();

    private Directories() {}

    public static Path createPrivate(Path directory) throws IOException {
        return Files.createDirectories(
                directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    /** Unlike {@link Files#createTempDirectory}, this spares start-up the seeding of a secure random generator. */
    public static Path createUnique(Path parent, String prefix) throws IOException {
        while (true) {
            Path directory = parent.resolve(
                    prefix + Long.toHexString(System.nanoTime()) + Long.toHexString(COUNTER.incrementAndGet()));
            try {
                return Files.createDirectory(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } catch (FileAlreadyExistsException taken) {
                // The next name differs.
            }
        }
    }

    /** Deletes as much as it can of a directory that doca4j made. */
    public static void delete(File file) {
        File[] children = Files.isSymbolicLink(file.toPath()) ? null : file.listFiles();
        if (children != null) {
            for (File child : children) {
                delete(child);
            }
        }
        file.delete();
    }
}
