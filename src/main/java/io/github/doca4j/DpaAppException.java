package io.github.doca4j;

import org.jspecify.annotations.Nullable;

/** An app could not be built or loaded. For a compile error the message holds the compiler's. */
public final class DpaAppException extends DocaException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message and an optional cause. */
    public DpaAppException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
