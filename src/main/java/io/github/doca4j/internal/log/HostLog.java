package io.github.doca4j.internal.log;

import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_DEBUG;
import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_INFO;
import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_TRACE;
import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_WARNING;
import static io.github.doca4j.raw.doca_log_h.doca_log_backend_create_with_fd_sdk;
import static io.github.doca4j.raw.doca_log_h.doca_log_backend_set_sdk_level;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.Out;
import io.github.doca4j.internal.Status;
import io.github.doca4j.internal.libc.libc_h;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.logging.log4j.Level;
import org.jspecify.annotations.Nullable;

/** Carries the messages of DOCA's host libraries to Log4j, through a pipe that lasts as long as the JVM. */
public final class HostLog {
    private static final int REMEMBERED_ERRORS = 8;
    private static final Deque<String> RECENT_ERRORS = new ArrayDeque<>();

    private static volatile @Nullable Tail tail;
    private static MemorySegment backend = MemorySegment.NULL;
    private static boolean attempted;

    private HostLog() {}

    /** Connects on the first call, and sets DOCA's level from the logger's on each. */
    public static synchronized void connect() {
        try {
            if (!attempted) {
                attempted = true;
                createBackend();
            }
            if (backend.address() != 0) {
                Status.check("doca_log_backend_set_sdk_level", doca_log_backend_set_sdk_level(backend, sdkLevel()));
            }
        } catch (IOException | DocaException e) {
            Logs.library().warn("DOCA's own log messages will be missing: {}", e.getMessage());
        }
    }

    private static void createBackend() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment ends = arena.allocate(JAVA_INT, 2);
            if (libc_h.pipe2(ends, libc_h.O_CLOEXEC()) != 0) {
                throw new IOException("cannot create a pipe");
            }
            tail = Tail.follow(Path.of("/proc/self/fd/" + ends.getAtIndex(JAVA_INT, 0)), HostLog::forward);
            backend = Out.pointer(
                    "doca_log_backend_create_with_fd_sdk",
                    out -> doca_log_backend_create_with_fd_sdk(ends.getAtIndex(JAVA_INT, 1), out));
        }
    }

    /** Errors are always wanted, for the messages of exceptions. */
    private static int sdkLevel() {
        Level level = Logs.sdkLevel();
        if (level.isLessSpecificThan(Level.DEBUG)) {
            return level.isLessSpecificThan(Level.TRACE) ? DOCA_LOG_LEVEL_TRACE() : DOCA_LOG_LEVEL_DEBUG();
        }
        return level.isLessSpecificThan(Level.INFO) ? DOCA_LOG_LEVEL_INFO() : DOCA_LOG_LEVEL_WARNING();
    }

    private static void forward(String raw) {
        LogLine line = LogLine.parse(raw, Level.INFO);
        if (line.level().isMoreSpecificThan(Level.ERROR)) {
            synchronized (RECENT_ERRORS) {
                RECENT_ERRORS.addLast(line.text());
                if (RECENT_ERRORS.size() > REMEMBERED_ERRORS) {
                    RECENT_ERRORS.removeFirst();
                }
            }
        }
        Logs.sdk().log(line.level(), "{}", line.text());
    }

    public static void drain() {
        Tail current = tail;
        if (current != null) {
            current.drain();
        }
    }

    /** {@return the errors that DOCA logged from this function and that no exception has quoted yet} */
    public static String recentErrors(String function) {
        drain();
        String tag = "[" + function + "] ";
        synchronized (RECENT_ERRORS) {
            String found = RECENT_ERRORS.stream()
                    .filter(line -> line.contains(tag))
                    .map(line -> line.substring(line.indexOf(tag) + tag.length()))
                    .collect(joining("; "));
            RECENT_ERRORS.removeIf(line -> line.contains(tag));
            return found;
        }
    }
}
