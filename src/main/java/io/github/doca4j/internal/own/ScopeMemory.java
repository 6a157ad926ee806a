package io.github.doca4j.internal.own;

import io.github.doca4j.internal.base.Locks;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The native memory of one node. It knows whose memory a segment is, so that only such segments get registered. */
public final class ScopeMemory {
    private static final Map<MemorySegment.Scope, Node> OWNERS = new ConcurrentHashMap<>();

    private final Node node;

    /** Created on demand, since closing a shared arena briefly stalls every thread. */
    private @Nullable Arena arena;

    public ScopeMemory(Setup setup) {
        this(setup, true);
    }

    private ScopeMemory(Setup setup, boolean canOutlastLoss) {
        node = setup.node();
        setup.onCloseRun(() -> {
            if (arena != null) {
                Consumer<Runnable> heir = node.heir;
                if (canOutlastLoss && heir != null) {
                    heir.accept(arena::close);
                } else {
                    arena.close();
                }
                OWNERS.remove(arena.scope());
            }
        });
    }

    /** {@return an arena for segments over memory that DOCA frees} It always ends with the node. */
    public static Arena forViews(Setup setup) {
        return new ScopeMemory(setup, false).arena();
    }

    public Arena arena() {
        return node.get(() -> {
            if (arena == null) {
                arena = Arena.ofShared();
                OWNERS.put(arena.scope(), node);
            }
            return arena;
        });
    }

    /** {@return the arena's scope, which can still be asked whether it is alive after closing} */
    public MemorySegment.Scope scope() {
        return Locks.get(node.lock(), () -> {
            if (arena == null && node.state == Node.State.CLOSED) {
                arena = Arena.ofConfined();
                arena.close();
            }
            return (arena == null ? arena() : arena).scope();
        });
    }

    /** {@return the node that allocated the segment} */
    public static Node owner(MemorySegment segment) {
        Node owner = OWNERS.get(segment.scope());
        if (owner == null) {
            throw new IllegalArgumentException(
                    "The segment is not from an open doca4j Scope, so it could be freed while the device writes to it. Allocate it with Doca.allocate or Scope.allocate, or use the unchecked call.");
        }
        return owner;
    }
}
