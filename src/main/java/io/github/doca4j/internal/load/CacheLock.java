package io.github.doca4j.internal.load;

import io.github.doca4j.internal.base.Deadline;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Duration;

/** The turn at a cache's leases, among processes. Its file also holds an upper bound on the size of the cache. */
final class CacheLock implements AutoCloseable {
    /**
     * File locks belong to a process, so its threads must first take this. A string constant is one object for all the
     * copies of doca4j in a JVM.
     */
    static final Object JVM_WIDE_MONITOR = "io.github.doca4j.cache";

    /** The lock is held for moments. One that stays held belongs to a stopped process, which must not stop this one. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final RandomAccessFile file;

    CacheLock(File directory) throws IOException {
        directory.mkdirs();
        file = new RandomAccessFile(new File(directory, "lock"), "rw");
    }

    /** {@return whether it has got the lock in time} */
    boolean acquire() throws IOException {
        Deadline deadline = Deadline.after(PATIENCE);
        while (file.getChannel().tryLock() == null) {
            if (!deadline.pause()) {
                return false;
            }
        }
        return true;
    }

    /** {@return the bytes that were recorded, or a negative number if the cache has to be measured} */
    long recordedBytes() throws IOException {
        file.seek(0);
        return file.length() == Long.BYTES ? file.readLong() : -1;
    }

    void record(long bytes) throws IOException {
        file.setLength(0);
        file.writeLong(bytes);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
