package io.github.doca4j.internal.base;

/** Helps with calls through method handles and reflection. */
public final class Reflection {
    private Reflection() {}

    /** For {@code throw unchecked(e)} around a handle that declares no checked exception. */
    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }
}
