package io.github.doca4j.internal.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.libc.libc_h;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Follows a file or pipe that DOCA writes, and hands on each whole line. One daemon thread polls them all. */
final class Tail {
    /** Polling, because a thread that is blocked in a native read holds up the JVM's exit. */
    private static final long POLL_NANOS = 20_000_000;

    /** While nothing has been written for this many polls, they are five times as far apart. */
    private static final int QUIET_POLLS = 10;

    private static final int CHUNK_BYTES = 1 << 16;
    private static final long RECLAIM_BYTES = 4 << 20;
    private static final Set<Tail> OPEN = ConcurrentHashMap.newKeySet();
    private static final AtomicBoolean POLLING = new AtomicBoolean();

    private final CallLock lock = new CallLock();
    private final ByteArrayOutputStream partial = new ByteArrayOutputStream();
    private final Path path;
    private final FileInputStream stream;
    private final Consumer<String> consumer;
    /** The poller also reads it without the lock, as a hint. */
    private long consumed;

    private long reclaimed;

    private Tail(Path path, Consumer<String> consumer) throws IOException {
        this.path = path;
        this.stream = new FileInputStream(path.toFile());
        this.consumer = consumer;
    }

    static Tail follow(Path path, Consumer<String> consumer) throws IOException {
        Tail tail = new Tail(path, consumer);
        OPEN.add(tail);
        if (POLLING.compareAndSet(false, true)) {
            Thread.ofPlatform().daemon().name("doca4j-logs").start(Tail::poll);
        }
        return tail;
    }

    private static void poll() {
        for (long quietPolls = 0, before = 0; ; ) {
            // Whoever interrupts all threads, as jshell does, must not turn this into a busy loop.
            Thread.interrupted();
            LockSupport.parkNanos(quietPolls < QUIET_POLLS ? POLL_NANOS : 5 * POLL_NANOS);
            long total = 0;
            for (Tail tail : OPEN) {
                tail.drain();
                total += tail.consumed;
            }
            quietPolls = total == before ? quietPolls + 1 : 0;
            before = total;
        }
    }

    /** Hands on what has been written so far. The wait for the lock is bounded, since consumers are users' code. */
    void drain() {
        if (!lock.tryLock(Deadline.after(Duration.ofSeconds(1)))) {
            return;
        }
        try {
            for (int left = OPEN.contains(this) ? stream.available() : 0; left > 0; ) {
                byte[] chunk = new byte[Math.min(left, CHUNK_BYTES)];
                int count = stream.read(chunk);
                left = count < 0 ? 0 : left - count;
                split(chunk, count);
            }
            reclaimDisk();
        } catch (IOException e) {
            if (OPEN.remove(this)) {
                Logs.library().warn("Cannot read {} any more", path, e);
            }
        } finally {
            lock.unlock();
        }
    }

    private void split(byte[] chunk, int count) {
        for (int i = 0; i < count; i++) {
            consumed++;
            if (chunk[i] != '\n') {
                partial.write(chunk[i]);
            }
            if (chunk[i] == '\n' || partial.size() >= CHUNK_BYTES) {
                emit();
            }
        }
    }

    private void emit() {
        String line = partial.toString(UTF_8);
        partial.reset();
        try {
            if (!line.isBlank()) {
                consumer.accept(line);
            }
        } catch (RuntimeException | AssertionError e) {
            Logs.library().error("A listener failed on a line from DOCA", e);
        }
    }

    /** DOCA keeps the file open and only appends, so a long run would fill the disk. */
    private void reclaimDisk() {
        if (consumed - reclaimed < RECLAIM_BYTES || !Files.isRegularFile(path)) {
            return;
        }
        reclaimed = consumed;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment file = libc_h.fopen(arena.allocateFrom(path.toString()), arena.allocateFrom("r+e"));
            if (file.address() != 0) {
                libc_h.fallocate(
                        libc_h.fileno(file), libc_h.FALLOC_FL_PUNCH_HOLE() | libc_h.FALLOC_FL_KEEP_SIZE(), 0, consumed);
                libc_h.fclose(file);
            }
        }
    }

    void close() {
        drain();
        OPEN.remove(this);
        try (stream) {
            if (lock.tryLock()) {
                try {
                    emit();
                } finally {
                    lock.unlock();
                }
            }
        } catch (IOException e) {
            Logs.library().debug("Cannot close {}", path, e);
        }
    }
}
