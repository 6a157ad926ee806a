package io.github.doca4j.internal.sdk;

import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_DEBUG;
import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_INFO;
import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_TRACE;
import static io.github.doca4j.raw.doca_log_h.DOCA_LOG_LEVEL_WARNING;
import static io.github.doca4j.raw.doca_log_h.doca_log_backend_set_sdk_level;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Logs;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.logging.log4j.Level;
import org.jspecify.annotations.Nullable;

/** Carries the messages of DOCA's host libraries to Log4j, while any {@code Doca} is open. */
public final class HostLog {
    private static final int REMEMBERED_ERRORS = 8;
    private static final Deque<String> RECENT_ERRORS = new ArrayDeque<>();
    private static final Delivery DELIVERY = new Delivery("lines of DOCA's host log", HostLog.class.getClassLoader());
    private static final Lock CONNECTION = new ReentrantLock();

    private static volatile @Nullable Tail tail;
    private static @Nullable SdkLogFile file;
    private static int users;

    private HostLog() {}

    /** Follows the log until {@link #disconnect} has been called as often, and sets DOCA's level from the logger's. */
    public static void connect() {
        int level = sdkLevel();
        CONNECTION.lock();
        try {
            users++;
            if (file == null) {
                file = SdkLogFile.findOrCreate();
            }
            if (tail == null) {
                tail = Tail.follow(file.path(), HostLog::take);
            }
            Status.check("doca_log_backend_set_sdk_level", doca_log_backend_set_sdk_level(file.backend(), level));
        } catch (IOException | DocaException e) {
            report(() -> Logs.library().warn("DOCA's own log messages will be missing: {}", e.getMessage()));
        } finally {
            CONNECTION.unlock();
        }
    }

    public static void disconnect() {
        Locks.run(CONNECTION, () -> {
            Tail current = tail;
            if (--users == 0 && current != null) {
                tail = null;
                current.close();
            }
        });
    }

    /** Errors are always wanted, for the messages of exceptions. */
    private static int sdkLevel() {
        Level level = Logs.sdkLevel();
        if (level.isLessSpecificThan(Level.DEBUG)) {
            return level.isLessSpecificThan(Level.TRACE) ? DOCA_LOG_LEVEL_TRACE() : DOCA_LOG_LEVEL_DEBUG();
        }
        return level.isLessSpecificThan(Level.INFO) ? DOCA_LOG_LEVEL_INFO() : DOCA_LOG_LEVEL_WARNING();
    }

    private static void take(String lines) {
        if (LogLine.lastError(lines) != null) {
            lines.lines().map(LogLine::lastError).filter(Objects::nonNull).forEach(HostLog::remember);
        }
        DELIVERY.offer(lines, raw -> {
            LogLine line = LogLine.parse(raw, Level.INFO);
            Logs.sdk().log(line.level(), "{}", line.text());
        });
    }

    private static void remember(String error) {
        synchronized (RECENT_ERRORS) {
            RECENT_ERRORS.addLast(error);
            if (RECENT_ERRORS.size() > REMEMBERED_ERRORS) {
                RECENT_ERRORS.removeFirst();
            }
        }
    }

    /** Logs a message of doca4j's own later, for a caller that holds a lock and so may run no appender. */
    public static void report(Runnable logging) {
        DELIVERY.offer("report", _ -> logging.run());
    }

    private static void read() {
        Tail current = tail;
        if (current != null) {
            current.read();
        }
    }

    /** Waits until what has been logged so far is delivered. The caller holds no lock. */
    public static void flush(Deadline deadline) {
        read();
        DELIVERY.await(deadline);
    }

    /** {@return the errors that DOCA logged from this function and that no exception has quoted yet} */
    public static String recentErrors(String function) {
        read();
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
