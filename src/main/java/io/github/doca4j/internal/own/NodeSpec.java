package io.github.doca4j.internal.own;

import io.github.doca4j.Resource;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where a new node stands in the graph, and which locks guard it. Unless told otherwise, it has the context and the
 * outer lock of the first of its needs, and the devices of them all.
 */
public final class NodeSpec {
    final String kind;
    final List<Node> needs;

    final @Nullable NodeGroup group;

    Lock lock;
    DeviceLocks devices = DeviceLocks.NONE;
    boolean touchesDevices = true;

    public NodeSpec(String kind, List<Node> needs) {
        this.kind = kind;
        this.needs = needs;
        group = needs.isEmpty() ? null : needs.getFirst().group();
        lock = needs.isEmpty() ? new ReentrantLock(true) : needs.getFirst().outerLock();
        for (Node needed : needs) {
            alsoTouching(needed);
        }
    }

    /** Gives it a lock of its own, so that its calls wait for no others. The lock is fair, so none starves a close. */
    public NodeSpec withOwnLock() {
        return withLock(new ReentrantLock(true));
    }

    public NodeSpec withLock(Lock own) {
        lock = own;
        return this;
    }

    /** Makes it the node that opens the named device. */
    public NodeSpec opening(String device) {
        devices = devices.and(DeviceLocks.of(device));
        return this;
    }

    /** Adds the devices of a node that it does not need. */
    public NodeSpec alsoTouching(Node other) {
        devices = devices.and(other.devices);
        return this;
    }

    /** Says that creating and destroying it concern its context alone, so that they wait for no other. */
    public NodeSpec touchingNoDevice() {
        touchesDevices = false;
        return this;
    }

    /**
     * Enters a node in the graph and then builds its native object, with all its locks held. If building fails, the
     * steps registered so far undo it; should those fail too, the node stays and goes with what it needs.
     */
    public <T> T create(Function<Setup, T> build) {
        Node node = new Node(this);
        return Teardown.building(
                node,
                () -> node.setUp(() -> {
                    node.enterGraph(needs);
                    T built = build.apply(new Setup(node));
                    if (built instanceof Resource resource) {
                        node.resource = resource;
                    }
                    return built;
                }));
    }
}
