package io.github.doca4j.internal.load;

import static java.util.Comparator.comparingLong;

import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Settings;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Keeps a cache within its bound, by dropping the entries that were used longest ago and that no running JVM has used.
 * An entry is a kit with its emulators, the directory of one build or one copy of sources, or a mapped app.
 *
 * <p>No program fails because these books cannot be kept, as on a full disk or a file system without locks. Nothing is
 * dropped there.
 */
public final class CacheEntries {
    private static final int DEFAULT_MEBIBYTES = 1024;
    private static final int BLOCK_BYTES = 4096;

    /** Going below the bound spares the next builds from measuring the cache again. */
    private static final int PERCENT_AFTER_TRIMMING = 90;

    /** Guarded by the monitor of {@link CacheLock}. */
    private static final Map<File, CacheLeases> LEASES = new HashMap<>();

    private record Entry(String name, long bytes, long lastUse) {}

    private final Path cache;
    private final File books;

    public CacheEntries(Path cache) {
        this.cache = cache;
        books = new File(cache.toFile(), "leases");
    }

    /** {@return the entry's path} From now on it stays for as long as this JVM runs. It need not exist yet. */
    public Path use(String entry) {
        synchronized (CacheLock.JVM_WIDE_MONITOR) {
            if (!leases().holds(entry)) {
                try (CacheLock lock = new CacheLock(books)) {
                    var _ = lock.acquire();
                    leases().hold(entry);
                } catch (IOException cannotKeepBooks) {
                    // Whoever lacks a file of the cache makes it again.
                }
            }
        }
        Path path = cache.resolve(entry);
        path.toFile().setLastModified(System.currentTimeMillis());
        return path;
    }

    private CacheLeases leases() {
        return LEASES.computeIfAbsent(books, CacheLeases::new);
    }

    /** Counts an entry that may have been written, and makes room if the cache is over its bound. */
    public void countWritten(Path entry) {
        long limit =
                (long) Settings.number(Settings.CACHE_LIMIT, 0, "mebibytes").orElse(DEFAULT_MEBIBYTES) << 20;
        try {
            if (add(bytesOf(entry.toFile()), limit)) {
                trim(limit);
            }
        } catch (IOException cannotKeepBooks) {
            // The next entry that is written tries again.
        }
    }

    /** {@return whether the cache may be over the limit} */
    private boolean add(long bytes, long limit) throws IOException {
        synchronized (CacheLock.JVM_WIDE_MONITOR) {
            try (CacheLock lock = new CacheLock(books)) {
                if (!lock.acquire()) {
                    return false;
                }
                long before = lock.recordedBytes();
                if (before >= 0) {
                    lock.record(before + bytes);
                }
                return before < 0 || before + bytes > limit;
            }
        }
    }

    /** Measuring and deleting are slow, so under the lock the entries are only moved aside. */
    private void trim(long limit) throws IOException {
        List<Entry> entries = new ArrayList<>();
        measure("", "kit-[0-9a-f]{16}", entries);
        measure("apps/", "[0-9a-f]{24}", entries);
        measure("apps/mapped/", "[0-9a-f]{16}\\.so", entries);
        entries.sort(comparingLong(Entry::lastUse));
        long total = entries.stream().mapToLong(Entry::bytes).sum();
        long goal = total > limit ? limit / 100 * PERCENT_AFTER_TRIMMING : limit;
        File dropped = new File(books, "dropped");
        synchronized (CacheLock.JVM_WIDE_MONITOR) {
            try (CacheLock lock = new CacheLock(books)) {
                if (!lock.acquire()) {
                    return;
                }
                Set<String> held = leases().allHeld();
                dropped.mkdir();
                for (Entry entry : entries) {
                    if (total > goal && !held.contains(entry.name()) && moveInto(dropped, entry)) {
                        total -= entry.bytes();
                    }
                }
                lock.record(total);
            }
        }
        list(dropped).forEach(Directories::delete);
    }

    private boolean moveInto(File dropped, Entry entry) {
        File file = cache.resolve(entry.name()).toFile();
        return file.renameTo(new File(dropped, file.getName() + "-" + Long.toHexString(System.nanoTime())));
    }

    /** The user may keep other files in the directory, so only the names that doca4j makes count. */
    private void measure(String directory, String namePattern, List<Entry> entries) {
        for (File file : list(cache.resolve(directory).toFile())) {
            if (file.getName().matches(namePattern)) {
                entries.add(new Entry(directory + file.getName(), bytesOf(file), file.lastModified()));
            }
        }
    }

    private static long bytesOf(File file) {
        if (Files.isSymbolicLink(file.toPath())) {
            return 0;
        }
        long bytes = Math.ceilDiv(file.length(), BLOCK_BYTES) * BLOCK_BYTES;
        for (File child : list(file)) {
            bytes += bytesOf(child);
        }
        return bytes;
    }

    static List<File> list(File directory) {
        File[] files = directory.listFiles();
        return files == null ? List.of() : List.of(files);
    }
}
