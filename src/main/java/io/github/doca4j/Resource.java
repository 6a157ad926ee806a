package io.github.doca4j;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Owned;
import io.github.doca4j.internal.own.Teardown;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Something that must be closed. Closing it first closes all that depends on it, whatever the order of creation, so
 * closing the outermost {@link Doca} is always enough. Resources are safe to use from any thread, and using a closed
 * one throws {@link IllegalStateException}.
 */
public abstract class Resource extends Owned implements AutoCloseable {
    /** For doca4j's own resources only. */
    protected Resource(Node node, long deviceValue) {
        super(node, deviceValue, false);
    }

    Resource(Node node, long deviceValue, boolean isView) {
        super(node, deviceValue, isView);
    }

    /**
     * Closes it, waiting for work that uses it for 15 seconds, or as {@code doca4j.close.timeout.ms} says. Closing
     * again does nothing.
     *
     * @throws CloseException if something stays alive, or work has failed and nothing else has reported that
     */
    @Override
    public final void close() {
        Internals.close(this, Teardown.defaultDeadline());
    }

    /**
     * Closes it, waiting for work that uses it for at most the given time.
     *
     * @throws CloseException if something stays alive, or work has failed and nothing else has reported that
     */
    public final void close(Duration timeout) {
        Internals.close(this, Deadline.after(timeout));
    }

    /** {@return false once closing has begun, also if that has not succeeded yet} */
    public final boolean isOpen() {
        return Internals.isOpen(this);
    }

    /** {@return this resource and the live ones that depend on it, a line each} */
    public final String tree() {
        return Internals.node(this).tree();
    }

    /** {@return what {@link #toString} shows after the name} */
    protected String details() {
        return "";
    }

    @Override
    public final String toString() {
        String details = Stream.of(details(), isOpen() ? "" : "closed")
                .filter(part -> !part.isEmpty())
                .collect(joining(", "));
        return Internals.name(this) + (details.isEmpty() ? "" : "[" + details + "]");
    }
}
