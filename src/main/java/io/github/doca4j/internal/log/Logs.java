package io.github.doca4j.internal.log;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.Logger;

/** The loggers, which are looked up when first needed because starting Log4j takes a while. */
public final class Logs {
    private static final Pattern LEVEL_TAG = Pattern.compile("\\[(CRT|ERR|WRN|INF|DBG|TRC)] ?");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    /** A line of DOCA's, without the prefix that Log4j has its own form of. */
    record Line(Level level, String text) {}

    private Logs() {}

    /** Lets Log4j's API start on another core while the caller loads DOCA. */
    public static void prepareInBackground() {
        // Not a method reference, whose first use takes a while too.
        Thread starter = new Thread("doca4j-start") {
            @Override
            public void run() {
                Loggers.prepare();
            }
        };
        starter.setDaemon(true);
        starter.start();
    }

    public static Logger library() {
        return Loggers.get("io.github.doca4j");
    }

    static Logger sdk() {
        return Loggers.get("io.github.doca4j.sdk");
    }

    public static Logger kernel() {
        return Loggers.get("io.github.doca4j.kernel");
    }

    /** An unconfigured Log4j drops warnings, and this one must be seen. */
    public static void warnVisibly(String message) {
        if (library().isWarnEnabled()) {
            library().warn("{}", message);
        } else {
            System.err.println("doca4j: " + message);
        }
    }

    /** A line without a tag continues the one before it. */
    static Line parse(String line, Level previous) {
        Matcher tag = LEVEL_TAG.matcher(line);
        if (!tag.find()) {
            return new Line(previous, printable(line));
        }
        Level level = switch (tag.group(1)) {
            case "CRT" -> Level.FATAL;
            case "ERR" -> Level.ERROR;
            case "WRN" -> Level.WARN;
            case "INF" -> Level.INFO;
            case "DBG" -> Level.DEBUG;
            default -> Level.TRACE;
        };
        return new Line(level, printable(line.substring(tag.end())));
    }

    /** Kernels print whatever they like, which must not steer a terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        control -> "\\\\x%02x".formatted((int) control.group().charAt(0)));
    }
}
