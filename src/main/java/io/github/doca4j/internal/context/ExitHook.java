package io.github.doca4j.internal.context;

import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.HostLog;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tidies up when the JVM exits with scopes left open. The hook is registered only while one is open, since it would keep
 * doca4j's class loader alive.
 */
public final class ExitHook {
    private static final Duration WAIT_FOR_LOGS = Duration.ofSeconds(2);

    private static final Set<Node> OPEN_SCOPES = ConcurrentHashMap.newKeySet();
    private static @Nullable Thread hook;

    private ExitHook() {}

    public static void keepUntilClosed(Setup scope) {
        OPEN_SCOPES.add(scope.node());
        updateHook();
        scope.onCloseRun(() -> {
            OPEN_SCOPES.remove(scope.node());
            updateHook();
        });
    }

    private static synchronized void updateHook() {
        try {
            if (!OPEN_SCOPES.isEmpty() && hook == null) {
                hook = Daemons.unstarted("exit", ExitHook::prepareForExit);
                Runtime.getRuntime().addShutdownHook(hook);
            } else if (OPEN_SCOPES.isEmpty() && hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
                hook = null;
            }
        } catch (IllegalStateException alreadyExiting) {
            // Whoever opens a scope from a shutdown hook must close it there.
        }
    }

    /** It destroys nothing, since the application's own shutdown hooks run at the same time. */
    private static void prepareForExit() {
        Deadline forWork = Teardown.defaultDeadline();
        Set<RuntimeException> problems = new LinkedHashSet<>();
        OPEN_SCOPES.forEach(scope -> Teardown.drain(scope, forWork, problems::add));
        Teardown.awaitCloses(forWork, problems::add);
        problems.forEach(problem -> HostLog.report(() -> Logs.warnVisibly("At exit: " + problem.getMessage())));
        Deadline forLogs = Deadline.after(WAIT_FOR_LOGS);
        Context.prepareForExit(forLogs);
        HostLog.flush(forLogs);
    }
}
