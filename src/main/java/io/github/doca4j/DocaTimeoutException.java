package io.github.doca4j;

/** A wait reached its deadline. The work itself goes on, and can be waited for again. */
public final class DocaTimeoutException extends DocaException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that says what was awaited. */
    public DocaTimeoutException(String message) {
        super(message);
    }
}
