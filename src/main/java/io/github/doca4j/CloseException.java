package io.github.doca4j;

import java.util.List;

/**
 * A close has left resources alive, or has found work that failed without anybody being told. The first reason is the
 * cause; others are suppressed.
 *
 * <p>Resources stay alive if DOCA refuses to destroy them or device code still uses them. All else is closed, and closing
 * can be tried again. With no {@link #survivors}, everything has been released.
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
