package io.github.doca4j.internal.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.libc.libc_h;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows a file that DOCA appends to, hands on its whole lines, and frees the disk behind them. One thread polls all
 * such files while any is open. It runs no user's code, so it keeps up with the writers whatever listeners do.
 */
final class Tail {
    private static final long POLL_NANOS = 20_000_000;

    /** While nothing has been written for this many polls, they are five times as far apart. */
    private static final int QUIET_POLLS = 10;

    private static final int CHUNK_BYTES = 1 << 16;
    private static final long RECLAIM_BYTES = 2 << 20;
    private static final Set<Tail> OPEN = ConcurrentHashMap.newKeySet();

    /** Guarded by the monitor of OPEN. */
    private static @Nullable Thread poller;

    private final Lock lock = new ReentrantLock(true);
    private final Path path;
    private final FileInputStream stream;
    private final Consumer<String> consumer;

    /** It starts with the part of a line whose end has not been written yet. */
    private final byte[] chunk = new byte[CHUNK_BYTES];

    private int filled;
    private long consumed;
    private long reclaimed;

    private Tail(Path path, Consumer<String> consumer) throws IOException {
        this.path = path;
        this.consumer = consumer;
        stream = new FileInputStream(path.toFile());
        consumed = stream.skip(path.toFile().length());
    }

    /** @param consumer gets what is written from now on, several lines at a time, and must not block */
    static Tail follow(Path path, Consumer<String> consumer) throws IOException {
        Tail tail = new Tail(path, consumer);
        synchronized (OPEN) {
            OPEN.add(tail);
            if (poller == null) {
                poller = Daemons.start("logs", Tail::poll);
            }
        }
        return tail;
    }

    private static void poll() {
        for (long quietPolls = 0; isPollerNeeded(); quietPolls++) {
            // Whoever interrupts all threads, as jshell does, must not turn this into a busy loop.
            var _ = Thread.interrupted();
            LockSupport.parkNanos(quietPolls < QUIET_POLLS ? POLL_NANOS : 5 * POLL_NANOS);
            for (Tail tail : OPEN) {
                if (tail.read()) {
                    quietPolls = 0;
                }
            }
            scheduleFlightEvents();
        }
    }

    /** This thread does so because no other wakes regularly for as long as a Doca is open. */
    private static void scheduleFlightEvents() {
        try {
            PeriodicEvents.scheduleIfRecording();
        } catch (RuntimeException | LinkageError refused) {
            HostLog.report(() -> Logs.library().warn("Flight recordings will lack a resource's statistics", refused));
        }
    }

    private static boolean isPollerNeeded() {
        synchronized (OPEN) {
            if (OPEN.isEmpty()) {
                poller = null;
            }
            return poller != null;
        }
    }

    /** Hands on what has been written so far, and returns whether there was anything. */
    boolean read() {
        lock.lock();
        try {
            long before = consumed;
            for (int left = OPEN.contains(this) ? stream.available() : 0; left > 0; ) {
                int count = stream.read(chunk, filled, CHUNK_BYTES - filled);
                if (count < 0) {
                    break;
                }
                left -= count;
                consumed += count;
                filled += count;
                handOn(wholeLines());
                reclaimDisk();
            }
            return consumed > before;
        } catch (IOException e) {
            if (OPEN.remove(this)) {
                consumer.accept("[ERR] doca4j cannot read " + path + " any more: " + e.getMessage());
            }
            return false;
        } finally {
            lock.unlock();
        }
    }

    /** {@return the length up to the last line break} A line that fills the chunk is cut there. */
    private int wholeLines() {
        int length = filled;
        while (length > 0 && chunk[length - 1] != '\n') {
            length--;
        }
        return length == 0 && filled == CHUNK_BYTES ? filled : length;
    }

    private void handOn(int length) {
        if (length > 0) {
            consumer.accept(new String(chunk, 0, length, UTF_8));
            filled -= length;
            System.arraycopy(chunk, length, chunk, 0, filled);
        }
    }

    /**
     * DOCA keeps the file open and only appends, so a long run would fill the disk. The latest part stays, for another
     * copy of doca4j that follows the same file.
     */
    private void reclaimDisk() {
        if (consumed - reclaimed < 2 * RECLAIM_BYTES) {
            return;
        }
        reclaimed = consumed - RECLAIM_BYTES;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment file = libc_h.fopen(arena.allocateFrom(path.toString()), arena.allocateFrom("r+e"));
            if (file.address() != 0) {
                libc_h.fallocate(
                        libc_h.fileno(file),
                        libc_h.FALLOC_FL_PUNCH_HOLE() | libc_h.FALLOC_FL_KEEP_SIZE(),
                        0,
                        reclaimed);
                libc_h.fclose(file);
            }
        }
    }

    /** Hands on the rest, also a last line without an end. */
    void close() {
        lock.lock();
        try (stream) {
            read();
            handOn(filled);
        } catch (IOException ignored) {
            // Closing a file that was only read loses nothing.
        } finally {
            OPEN.remove(this);
            lock.unlock();
        }
        synchronized (OPEN) {
            LockSupport.unpark(poller);
        }
    }
}
