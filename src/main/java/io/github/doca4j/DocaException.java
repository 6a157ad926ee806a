package io.github.doca4j;

import org.jspecify.annotations.Nullable;

/** The base of every failure that comes from DOCA, a device, an app or a peer. Misuse gives Java's usual exceptions. */
public class DocaException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message that names the cause and the fix. */
    public DocaException(String message) {
        super(message);
    }

    /** Creates an exception with a message and a cause. */
    public DocaException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
