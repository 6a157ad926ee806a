package io.github.doca4j;

import org.jspecify.annotations.Nullable;

/** No usable backend could be loaded. The message lists each place that was tried. */
public final class DocaLoadException extends DocaException {
    private static final long serialVersionUID = 1;

    /** Creates an exception with a message and an optional cause. */
    public DocaLoadException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
