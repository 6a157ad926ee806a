package io.github.doca4j;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import java.time.Duration;
import java.util.stream.Stream;

/**
 * Something that must be closed. Closing it first closes all that depends on it, whatever the order of creation, so
 * closing the outermost {@link Doca} is always enough. Resources are safe to use from any thread, and using a closed
 * one throws {@link IllegalStateException}.
 */
public abstract class Resource implements AutoCloseable {
    static {
        Internals.grant(new Access());
    }

    private final Node node;

    /** The handle or address that a kernel gets. */
    private final long deviceValue;

    /** A view shares its node with the resource that it views, so closing the view ends only the view. */
    private final boolean isView;

    private volatile boolean isClosedView;

    /**
     * For doca4j's own resources only.
     *
     * @param node the resource's place among the others, which only doca4j can make
     * @param deviceValue the handle or address that a kernel gets, or 0
     */
    protected Resource(Object node, long deviceValue) {
        this(requireNode(node), deviceValue, false);
    }

    Resource(Node node, long deviceValue, boolean isView) {
        this.node = node;
        this.deviceValue = deviceValue;
        this.isView = isView;
    }

    private static Node requireNode(Object given) {
        if (given instanceof Node node) {
            return node;
        }
        throw new IllegalArgumentException("Only doca4j can extend Resource. Implement AutoCloseable instead.");
    }

    /** For doca4j's own resources only. A resource that has no handle for kernels throws here, with the reason. */
    protected void requireHandle() {}

    /** {@return a resource like this one, for a native object that a feature has acquired} */
    Resource another(Setup setup) {
        throw new UnsupportedOperationException(node + " is made only by its own class.");
    }

    /**
     * Closes it, waiting for work that uses it for 15 seconds, or as {@code doca4j.close.timeout.ms} says. Closing
     * again does nothing.
     *
     * @throws CloseException if something stays alive, or work has failed and nothing else has reported that
     */
    @Override
    public final void close() {
        close(Teardown.defaultDeadline());
    }

    /**
     * Closes it, waiting for work that uses it for at most the given time.
     *
     * @throws CloseException if something stays alive, or work has failed and nothing else has reported that
     */
    public final void close(Duration timeout) {
        close(Deadline.after(timeout));
    }

    private void close(Deadline deadline) {
        if (isView) {
            isClosedView = true;
        } else {
            Teardown.close(node, deadline);
        }
    }

    /** {@return false once closing has begun, also if that has not succeeded yet} */
    public final boolean isOpen() {
        return !isClosedView && node.isOpen();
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
        return node + (details.isEmpty() ? "" : "[" + details + "]");
    }

    private static final class Access implements Internals.Access {
        @Override
        public Node node(Resource resource) {
            return resource.node;
        }

        @Override
        public long deviceValue(Resource resource) {
            return resource.deviceValue;
        }

        @Override
        public boolean isView(Resource resource) {
            return resource.isView;
        }

        @Override
        public boolean isClosedView(Resource resource) {
            return resource.isClosedView;
        }

        @Override
        public void requireHandle(Resource resource) {
            resource.requireHandle();
        }

        @Override
        public Resource another(Resource like, Setup setup) {
            return like.another(setup);
        }
    }
}
