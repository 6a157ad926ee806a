package io.github.doca4j.internal.base;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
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

    /**
     * Gives the file these contents, and returns false if it had them already. It is written aside and renamed, so that
     * processes can race, and none ever sees half of it.
     */
    public static boolean writeAtomically(Path file, byte[] bytes) throws IOException {
        if (Files.isRegularFile(file) && Arrays.equals(Files.readAllBytes(file), bytes)) {
            return false;
        }
        Path aside = createUnique(createPrivate(requireNonNull(file.getParent())), "writing-");
        try {
            Files.move(Files.write(aside.resolve("file"), bytes), file, StandardCopyOption.ATOMIC_MOVE);
            return true;
        } finally {
            delete(aside.toFile());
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
