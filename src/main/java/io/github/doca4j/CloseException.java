package io.github.doca4j;

import java.util.List;

/**
 * Some resources could not be closed, because DOCA refused or work was still running. They and what they depend on
 * stay alive, all else is closed, and closing can be tried again. The first reason is the cause; others are suppressed.
 */
public final class CloseException extends DocaException {
    private static final long serialVersionUID = 1;

    private final String[] survivors;

    /** Creates an exception that names the resources left alive. */
    public CloseException(String message, List<String> survivors, Throwable cause) {
        super(message, cause);
        this.survivors = survivors.toArray(String[]::new);
    }

    /** {@return the names of the resources that were to be closed and are still alive, dependents first} */
    public List<String> survivors() {
        return List.of(survivors);
    }
}
