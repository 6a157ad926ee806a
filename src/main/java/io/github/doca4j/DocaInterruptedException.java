package io.github.doca4j;

/** A waiting thread was interrupted. Its interrupt status stays set, and the work itself goes on. */
public final class DocaInterruptedException extends DocaException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that says what was awaited. */
    public DocaInterruptedException(String message) {
        super(message);
    }
}
