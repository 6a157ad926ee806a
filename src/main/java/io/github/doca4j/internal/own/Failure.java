package io.github.doca4j.internal.own;

import io.github.doca4j.DocaException;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Why work has failed, and whether the program has been told. One failure can end many pieces of work, and it counts as
 * reported once any of them has thrown it.
 */
public final class Failure {
    private final RuntimeException exception;
    private final AtomicBoolean isReported;

    public Failure(RuntimeException exception) {
        this(exception, new AtomicBoolean());
    }

    private Failure(RuntimeException exception, AtomicBoolean isReported) {
        this.exception = exception;
        this.isReported = isReported;
    }

    /** {@return a failure that the program knows of by other means, so that no close throws it} */
    public static Failure known(RuntimeException exception) {
        return new Failure(exception, new AtomicBoolean(true));
    }

    /** {@return the same failure as dependent work meets it} Reporting either reports both. */
    public Failure leadingTo(String consequence) {
        return new Failure(new DocaException(consequence + " " + exception.getMessage(), exception), isReported);
    }

    /** {@return the exception, which the caller must pass on to the program} */
    public RuntimeException report() {
        isReported.set(true);
        return exception;
    }

    boolean isReported() {
        return isReported.get();
    }

    /** {@return whether this call is the first to report it} */
    boolean claim() {
        return isReported.compareAndSet(false, true);
    }

    RuntimeException exception() {
        return exception;
    }

    boolean isSameAs(Failure other) {
        return isReported.equals(other.isReported);
    }
}
