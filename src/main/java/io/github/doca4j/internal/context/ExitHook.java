package io.github.doca4j.internal.context;

import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Setup;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Tidies up when the JVM exits with scopes left open. The hook is registered only while one is open, since it would keep
 * doca4j's class loader alive.
 */
public final class ExitHook {
    private static final Duration WAIT_FOR_LAUNCHES = Duration.ofSeconds(2);

    private static int openScopes;
    private static @Nullable Thread hook;

    private ExitHook() {}

    public static void keepUntilClosed(Setup scope) {
        count(1);
        scope.onCloseRun(() -> count(-1));
    }

    private static synchronized void count(int change) {
        openScopes += change;
        try {
            if (openScopes > 0 && hook == null) {
                hook = Daemons.unstarted("exit", () -> Context.prepareForExit(Deadline.after(WAIT_FOR_LAUNCHES)));
                Runtime.getRuntime().addShutdownHook(hook);
            } else if (openScopes == 0 && hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
                hook = null;
            }
        } catch (IllegalStateException alreadyExiting) {
            // Whoever opens a scope from a shutdown hook must close it there.
        }
    }
}
