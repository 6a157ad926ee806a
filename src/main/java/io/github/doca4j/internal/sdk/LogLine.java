package io.github.doca4j.internal.sdk;

import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.logging.log4j.Level;
import org.jspecify.annotations.Nullable;

/** A line of DOCA's, without the prefix that Log4j has its own form of. */
record LogLine(Level level, String text) {
    private static final Pattern LEVEL_TAG = Pattern.compile("\\[(CRT|ERR|WRN|INF|DBG|TRC)] ?");
    private static final Pattern NUMBER = Pattern.compile("\\b(?:0[xX](\\p{XDigit}{1,16})|(\\d{1,20}))\\b");
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    /** A line without a tag continues the one before it. */
    static LogLine parse(String line, Level previous) {
        Matcher tag = LEVEL_TAG.matcher(line);
        if (!tag.find()) {
            return new LogLine(previous, printable(line));
        }
        Level level = switch (tag.group(1)) {
            case "CRT" -> Level.FATAL;
            case "ERR" -> Level.ERROR;
            case "WRN" -> Level.WARN;
            case "INF" -> Level.INFO;
            case "DBG" -> Level.DEBUG;
            default -> Level.TRACE;
        };
        return new LogLine(level, printable(line.substring(tag.end())));
    }

    /** {@return the text of the last of the lines that is tagged as an error, or null} It parses none of the others. */
    static @Nullable String lastError(String lines) {
        int tag = Math.max(lines.lastIndexOf("[ERR]"), lines.lastIndexOf("[CRT]"));
        if (tag < 0) {
            return null;
        }
        int end = lines.indexOf('\n', tag);
        LogLine line =
                parse(lines.substring(lines.lastIndexOf('\n', tag) + 1, end < 0 ? lines.length() : end), Level.INFO);
        return line.level.isMoreSpecificThan(Level.ERROR) ? line.text : null;
    }

    /** {@return the decimal and hexadecimal numbers in it} */
    static long[] numbers(String line) {
        return NUMBER.matcher(line)
                .results()
                .mapToLong(number -> (number.group(1) != null
                                ? new BigInteger(number.group(1), 16)
                                : new BigInteger(number.group(2)))
                        .longValue())
                .toArray();
    }

    /** Kernels print whatever they like, which must not steer a terminal. */
    static String printable(String text) {
        return CONTROL.matcher(text)
                .replaceAll(
                        control -> "\\\\x%02x".formatted((int) control.group().charAt(0)));
    }
}
