package io.github.doca4j.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Locale;

/**
 * What came of a check.
 *
 * @param reason why the verdict is unknown or skipped, or else empty
 * @param nanoseconds a measured latency, or else NaN
 */
record Outcome(Verdict verdict, String observed, String reason, double nanoseconds) {
    enum Verdict {
        AGREES,
        DIFFERS,
        UNKNOWN,
        SKIPPED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Outcome of(boolean agrees, String observed) {
        return new Outcome(agrees ? Verdict.AGREES : Verdict.DIFFERS, observed, "", Double.NaN);
    }

    static Outcome skipped(String reason) {
        return new Outcome(Verdict.SKIPPED, "nothing", reason, Double.NaN);
    }

    Outcome measuring(double latency) {
        return new Outcome(verdict, observed, reason, latency);
    }

    Outcome unknown(String why) {
        return new Outcome(Verdict.UNKNOWN, observed, why, nanoseconds);
    }

    /** {@return one line of ASCII, for the way from the worker to the probe} */
    String encode() {
        return String.join(
                "\t",
                verdict.name(),
                URLEncoder.encode(observed, UTF_8),
                URLEncoder.encode(reason, UTF_8),
                Double.toString(nanoseconds));
    }

    static Outcome decode(String line) {
        String[] fields = line.split("\t", -1);
        return new Outcome(
                Verdict.valueOf(fields[0]),
                URLDecoder.decode(fields[1], UTF_8),
                URLDecoder.decode(fields[2], UTF_8),
                Double.parseDouble(fields[3]));
    }
}
