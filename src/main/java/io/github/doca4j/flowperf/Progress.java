package io.github.doca4j.flowperf;

import java.io.PrintStream;
import java.util.Locale;

/** Tells how far a long run is, in plain lines that also suit a log file. A short run says nothing. */
final class Progress {
    private static final long INTERVAL_NANOS = 2_000_000_000L;

    private final PrintStream log;
    private long spokeAt = System.nanoTime();

    Progress(PrintStream log) {
        this.log = log;
    }

    void update(String stage, long done, long total) {
        if (System.nanoTime() - spokeAt >= INTERVAL_NANOS) {
            say(String.format(Locale.ROOT, "Progress: %s, %,d of %,d operations", stage, done, total));
        }
    }

    void say(String line) {
        log.println(line);
        spokeAt = System.nanoTime();
    }
}
