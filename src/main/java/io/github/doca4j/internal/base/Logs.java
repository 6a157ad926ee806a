package io.github.doca4j.internal.base;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Logger;

/** The loggers, which are looked up when first needed because starting Log4j takes a while. */
public final class Logs {

    private Logs() {}

    public static Logger library() {
        return Loggers.get("io.github.doca4j");
    }

    public static Logger sdk() {
        return Loggers.get("io.github.doca4j.sdk");
    }

    public static Logger kernel() {
        return Loggers.get("io.github.doca4j.kernel");
    }

    /** Like {@link #kernelLevel}, it starts no Log4j that has only its defaults. */
    public static Level sdkLevel() {
        return Log4jSetup.IS_ABSENT ? Level.WARN : sdk().getLevel();
    }

    public static Level kernelLevel() {
        return Log4jSetup.IS_ABSENT ? Level.WARN : kernel().getLevel();
    }

    /** Warns through {@link #library}, but starts no Log4j that would only print to stderr. */
    public static void warn(String message) {
        if (Log4jSetup.IS_ABSENT) {
            printToStderr(message);
        } else {
            library().warn("{}", message);
        }
    }

    /**
     * Falls back to stderr if the provider would drop the warning. That is for the notice that the backend is the emulator,
     * which must reach a user who expects a card, and for the exit, when the provider's own shutdown hook may have stopped it.
     */
    public static void warnVisibly(String message) {
        if (Log4jSetup.IS_ABSENT || library().isWarnEnabled()) {
            warn(message);
        } else {
            printToStderr(message);
        }
    }

    private static void printToStderr(String message) {
        System.err.println("doca4j: " + message);
    }
}
