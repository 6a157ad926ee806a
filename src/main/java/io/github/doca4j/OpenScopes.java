package io.github.doca4j;

import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.log.DeviceOutput;
import io.github.doca4j.internal.log.Logs;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Closes, when the JVM exits, the outermost scopes that were left open. */
final class OpenScopes {
    private static final Duration WAIT_FOR_WORK = Duration.ofSeconds(2);
    private static final Duration LIMIT = Duration.ofSeconds(5);
    private static final Set<Doca> OPEN = ConcurrentHashMap.newKeySet();
    private static final AtomicBoolean HOOKED = new AtomicBoolean();

    private OpenScopes() {}

    static void add(Doca doca, Node node) {
        OPEN.add(doca);
        node.afterClose(() -> OPEN.remove(doca));
        if (HOOKED.compareAndSet(false, true)) {
            try {
                Runtime.getRuntime().addShutdownHook(new Thread(OpenScopes::closeInTime, "doca4j-shutdown"));
            } catch (IllegalStateException alreadyExiting) {
                // Whoever opens a scope from a shutdown hook must close it there.
            }
        }
    }

    /** In a thread of its own, since a native call cannot be interrupted. */
    private static void closeInTime() {
        try {
            Thread.ofPlatform()
                    .daemon()
                    .name("doca4j-close")
                    .start(OpenScopes::closeAll)
                    .join(LIMIT);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void closeAll() {
        Deadline deadline = Deadline.after(WAIT_FOR_WORK);
        for (Doca doca : OPEN) {
            boolean wasReported = !doca.isOpen();
            try {
                doca.close(Duration.ofNanos(wasReported ? 0 : deadline.remainingNanos()));
            } catch (CloseException e) {
                if (!wasReported) {
                    Logs.warnVisibly("At exit: " + e.getMessage());
                }
            }
        }
        DeviceOutput.closeAll();
    }
}
