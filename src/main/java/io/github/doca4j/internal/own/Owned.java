package io.github.doca4j.internal.own;

/** The base of public resources. It has no public member, since users would inherit it; see {@link Internals}. */
public abstract class Owned {
    final Node node;
    /** The handle or address that a kernel gets. */
    final long deviceValue;
    /** A view shares its node with what it views, so closing it ends only itself. */
    final boolean isView;

    volatile boolean viewClosed;

    protected Owned(Node node, long deviceValue, boolean isView) {
        this.node = node;
        this.deviceValue = deviceValue;
        this.isView = isView;
    }

    /** For doca4j's own resources only. One that has no handle for kernels throws here, with the reason. */
    protected void requireHandle() {}

    /** For doca4j's own resources only. It makes one like this for a native object that a feature has acquired. */
    protected Owned another(Setup setup) {
        throw new UnsupportedOperationException(node + " is made only by its own class.");
    }
}
