package io.github.doca4j.internal.load;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.base.Directories;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/** The zip file that tools/pack-kit puts in the jar. It has only plain files. */
final class KitArchive {
    /** It is kept, since each build checks the cache against it. */
    private static volatile @Nullable KitArchive known;

    final String checksum;
    private final byte[] bytes;

    private KitArchive(byte[] bytes) {
        this.bytes = bytes;
        checksum = Kit.checksum(bytes);
    }

    static KitArchive get() throws IOException {
        KitArchive archive = known;
        if (archive == null) {
            try (InputStream resource = KitArchive.class.getResourceAsStream("kit.zip")) {
                archive = new KitArchive(requireNonNull(resource, "The jar has no kit.zip; build it with Maven.")
                        .readAllBytes());
            }
            known = archive;
        }
        return archive;
    }

    /**
     * Writes each file that the directory lacks, or has at another length. That both unpacks and repairs it.
     *
     * @return whether there was any
     */
    boolean restore(Path directory) throws IOException {
        boolean hasWritten = false;
        try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                byte[] content = zip.readAllBytes();
                File file = directory.resolve(entry.getName()).toFile();
                if (!file.isFile() || file.length() != content.length) {
                    write(file.toPath(), content, directory);
                    hasWritten = true;
                }
                if (isScript(content) && !file.canExecute()) {
                    file.setExecutable(true, false);
                }
            }
        }
        return hasWritten;
    }

    /** A zip file keeps no permissions. */
    private static boolean isScript(byte[] content) {
        return content.length > 1 && content[0] == '#' && content[1] == '!';
    }

    /** Written outside the kit and renamed, so that a build in another JVM never sees a stray or half a file. */
    private static void write(Path file, byte[] content, Path directory) throws IOException {
        Path aside = Directories.createUnique(requireNonNull(directory.getParent()), "unpacking-");
        try {
            Files.createDirectories(requireNonNull(file.getParent()));
            Files.move(Files.write(aside.resolve("file"), content), file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Directories.delete(aside.toFile());
        }
    }
}
