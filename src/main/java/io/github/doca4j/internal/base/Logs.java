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
        return Log4jSetup.IS_ABSENT ? Level.ERROR : sdk().getLevel();
    }

    public static Level kernelLevel() {
        return Log4jSetup.IS_ABSENT ? Level.ERROR : kernel().getLevel();
    }

    /** An unconfigured Log4j drops warnings, and this one must be seen. */
    public static void warnVisibly(String message) {
        if (!Log4jSetup.IS_ABSENT && library().isWarnEnabled()) {
            library().warn("{}", message);
        } else {
            System.err.println("doca4j: " + message);
        }
    }
}
