package io.github.doca4j.internal.own;

import io.github.doca4j.internal.base.Deadline;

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

    /** {@return the handle or address that a kernel gets} */
    public static long forKernel(Owned resource) {
        if (resource.deviceValue == 0) {
            resource.requireHandle();
        }
        return resource.deviceValue;
    }

    /** {@return a resource of the same class and description, for the native object that is being set up} */
    public static Owned another(Owned like, Setup setup) {
        return like.another(setup);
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
