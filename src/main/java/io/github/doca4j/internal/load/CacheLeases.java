package io.github.doca4j.internal.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which entries of one cache the running JVMs need. Each lists its own in a file, and keeps a second file locked. The
 * system unlocks that however the JVM ends, which a process in another container can see too. Callers hold the
 * {@link CacheLock}.
 */
final class CacheLeases {
    private static final String ALIVE = ".alive";
    private static final String ENTRIES = ".entries";

    private final File directory;
    private final Set<String> held = new HashSet<>();
    private String ownPrefix = "";
    private String name = "";
    private @Nullable RandomAccessFile alive;

    CacheLeases(File directory) {
        this.directory = directory;
    }

    /** {@return false also if a cleaner has removed the lease} */
    boolean holds(String entry) {
        return held.contains(entry) && isIntact();
    }

    private boolean isIntact() {
        return new File(directory, name + ALIVE).exists() && new File(directory, name + ENTRIES).exists();
    }

    void hold(String entry) throws IOException {
        held.add(entry);
        boolean isNew = !isIntact();
        if (isNew) {
            begin();
        }
        try (OutputStream list = new FileOutputStream(new File(directory, name + ENTRIES), true)) {
            list.write((isNew ? String.join("\n", held) : entry).concat("\n").getBytes(ISO_8859_1));
        }
    }

    private void begin() throws IOException {
        if (alive != null) {
            alive.close();
        }
        // A process's number is used again, so its start is part of the name.
        String status = Files.readString(Path.of("/proc/self/stat"), ISO_8859_1);
        int startField = 19;
        ownPrefix = status.substring(0, status.indexOf(' ')) + "-"
                + status.substring(status.lastIndexOf(')') + 2).split(" ", -1)[startField] + "-";
        removeEnded();
        name = ownPrefix + Long.toHexString(System.nanoTime());
        alive = new RandomAccessFile(new File(directory, name + ALIVE), "rw");
        var _ = alive.getChannel().tryLock();
    }

    /** {@return the entries that any running JVM holds} */
    Set<String> allHeld() throws IOException {
        removeEnded();
        Set<String> entries = new HashSet<>(held);
        for (File file : CacheEntries.list(directory)) {
            if (file.getName().endsWith(ENTRIES)) {
                entries.addAll(
                        Files.readString(file.toPath(), ISO_8859_1).lines().toList());
            }
        }
        return entries;
    }

    /** Closing any descriptor of a file drops the process's lock on it, so this skips other copies of doca4j in this JVM. */
    private void removeEnded() throws IOException {
        for (File file : CacheEntries.list(directory)) {
            if (file.getName().endsWith(ALIVE) && !file.getName().startsWith(ownPrefix)) {
                try (RandomAccessFile other = new RandomAccessFile(file, "rw")) {
                    if (other.getChannel().tryLock() != null) {
                        new File(directory, file.getName().replace(ALIVE, ENTRIES)).delete();
                        file.delete();
                    }
                }
            }
        }
    }
}
