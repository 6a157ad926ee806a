package io.github.doca4j.internal.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.base.Directories;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The tar file that tools/pack-kit puts in the jar. It has only directories and plain files, with short names. */
final class KitArchive {
    private static final int BLOCK_BYTES = 512;
    private static final int MODE = 100;
    private static final int SIZE = 124;
    private static final int TYPE = 156;
    private static final int OWNER_MAY_RUN = 0100;

    /** It is kept, since reading it from the jar again would cost more than checking all its files. */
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
            try (InputStream resource = KitArchive.class.getResourceAsStream("kit.tar")) {
                archive = new KitArchive(requireNonNull(resource, "The jar has no kit.tar; build it with Maven.")
                        .readAllBytes());
            }
            known = archive;
        }
        return archive;
    }

    /** Writes each file that the directory lacks, or has at another length. That both unpacks and repairs it. */
    void restore(Path directory) throws IOException {
        for (int header = 0; bytes[header] != 0; ) {
            int start = header + BLOCK_BYTES;
            int size = Integer.parseInt(text(header + SIZE), 8);
            if (bytes[header + TYPE] == '0') {
                File file = new File(directory.toString(), text(header));
                if (file.length() != size || (size == 0 && !file.exists())) {
                    write(file.toPath(), Arrays.copyOfRange(bytes, start, start + size), directory);
                }
                if ((Integer.parseInt(text(header + MODE), 8) & OWNER_MAY_RUN) != 0 && !file.canExecute()) {
                    file.setExecutable(true, false);
                }
            } else if (bytes[header + TYPE] != '5') {
                throw new IllegalStateException("kit.tar has a link, or a name of 100 bytes or more: " + text(header));
            }
            header = start + Math.ceilDiv(size, BLOCK_BYTES) * BLOCK_BYTES;
        }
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

    private String text(int start) {
        int end = start;
        while (bytes[end] != 0) {
            end++;
        }
        return new String(bytes, start, end - start, ISO_8859_1);
    }
}
