package io.github.doca4j.internal.own;

import io.github.doca4j.Resource;

/** Lets every package of doca4j, and no user, reach what is behind a resource. */
public final class Internals {
    /** The members of {@link Resource} that are not public. That class implements this, and so names no internal type. */
    public interface Access {
        Node node(Resource resource);

        long deviceValue(Resource resource);

        boolean isView(Resource resource);

        boolean isClosedView(Resource resource);

        void requireHandle(Resource resource);

        Resource another(Resource like, Setup setup);
    }

    @SuppressWarnings(
            "NullAway.Init") // Resource sets it while that class is initialised, so before any resource exists.
    private static Access access;

    private Internals() {}

    public static void grant(Access toResources) {
        access = toResources;
    }

    public static Node node(Resource resource) {
        if (access.isClosedView(resource)) {
            throw new IllegalStateException("This slice of " + name(resource) + " is closed.");
        }
        return access.node(resource);
    }

    public static long deviceValue(Resource resource) {
        return access.deviceValue(resource);
    }

    /** {@return the handle or address that a kernel gets} */
    public static long forKernel(Resource resource) {
        long value = access.deviceValue(resource);
        if (value == 0) {
            access.requireHandle(resource);
        }
        return value;
    }

    /** {@return a resource of the same class and description, for the native object that is being set up} */
    public static Resource another(Resource like, Setup setup) {
        return access.another(like, setup);
    }

    public static boolean isView(Resource resource) {
        return access.isView(resource);
    }

    public static String name(Resource resource) {
        return access.node(resource).toString();
    }
}
