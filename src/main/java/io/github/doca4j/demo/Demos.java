package io.github.doca4j.demo;

import io.github.doca4j.DocaException;
import io.github.doca4j.DpaApp;
import io.github.doca4j.internal.load.Kit;
import java.time.Duration;
import java.util.Objects;

/** What the demos share. */
final class Demos {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    private Demos() {}

    /** Builds the program dpa-src/NAME/NAME.c. */
    static DpaApp app(String name) {
        return DpaApp.compile(Kit.root().resolve("dpa-src").resolve(name).resolve(name + ".c"));
    }

    /** Prints the claim if the DPA's result is the expected one, and fails otherwise. */
    static void check(Object fromDpa, Object expected, String claim) {
        if (!Objects.deepEquals(fromDpa, expected)) {
            throw new DocaException("The DPA's result differs from Java's, so this does not hold: " + claim);
        }
        System.out.println("OK: " + claim);
    }
}
