package io.github.doca4j.flowperf;

/** Settings that break a rule. It is thrown before any worker runs, and its message names the rule. */
public final class RefusedException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    RefusedException(String message) {
        super(message);
    }
}
