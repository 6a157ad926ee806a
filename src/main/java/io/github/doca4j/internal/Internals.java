package io.github.doca4j.internal;

/** Lets every package of doca4j, and no user, reach what is behind a resource. */
public final class Internals {
    private Internals() {}

    public static Node node(Owned resource) {
        if (resource.viewClosed) {
            throw new IllegalStateException("This slice of " + resource.node + " is closed.");
        }
        return resource.node;
    }

    public static long deviceValue(Owned resource) {
        return resource.deviceValue;
    }

    /** {@return whether the resource was created directly on the other} */
    public static boolean isOn(Owned resource, Owned parent) {
        return Node.GRAPH.get(() -> resource.node.needs.contains(parent.node));
    }

    public static long openDependents(Owned resource) {
        return Node.GRAPH.get(
                () -> resource.node.dependents.stream().filter(Node::isOpen).count());
    }

    public static boolean isView(Owned resource) {
        return resource.isView;
    }

    public static String name(Owned resource) {
        return resource.node.toString();
    }

    public static boolean isOpen(Owned resource) {
        return !resource.viewClosed && resource.node.isOpen();
    }

    public static void close(Owned resource, Deadline deadline) {
        if (resource.isView) {
            resource.viewClosed = true;
        } else {
            Teardown.close(resource.node, deadline);
        }
    }
}
