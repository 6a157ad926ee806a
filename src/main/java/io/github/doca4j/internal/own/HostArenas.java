package io.github.doca4j.internal.own;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Allocates host memory for the nodes of one context, under its lock.
 *
 * <p>Only closing its arena makes a segment refuse access, and that briefly stops every thread of the JVM. So the first
 * few allocations, and large ones, have an arena each. Further small ones share arenas, and stay accessible, and
 * allocated, until the last of their batch has closed.
 */
public final class HostArenas {
    private static final int UNSHARED_ALLOCATIONS = 32;
    private static final long UNSHARED_BYTES = 1 << 20;
    private static final int BATCH_ALLOCATIONS = 64;
    private static final long BATCH_BYTES = 8 << 20;

    private long allocations;
    private @Nullable Batch filling;

    public HostArenas(Setup context) {
        context.onCloseRun(this::endBatch);
    }

    /** {@return zeroed memory that belongs to the node} */
    public MemorySegment allocate(Setup owner, long byteSize, long alignment) {
        if (++allocations <= UNSHARED_ALLOCATIONS || byteSize >= UNSHARED_BYTES) {
            return new ScopeMemory(owner).arena().allocate(byteSize, alignment);
        }
        if (filling == null) {
            filling = new Batch();
        }
        MemorySegment memory = filling.allocate(owner, byteSize, alignment);
        if (filling.allocated == BATCH_ALLOCATIONS || filling.bytes >= BATCH_BYTES) {
            endBatch();
        }
        return memory;
    }

    private void endBatch() {
        if (filling != null) {
            filling.isFull = true;
            filling.closeIfUnused();
            filling = null;
        }
    }

    private static final class Batch {
        private final Arena arena = Arena.ofShared();

        /** By the start of their memory. Closed ones stay, so that an address never leads to a neighbour. */
        private final NavigableMap<Long, Node> owners = new ConcurrentSkipListMap<>();

        private final Set<Node> open = new HashSet<>();
        private int allocated;
        private long bytes;
        private boolean isFull;

        Batch() {
            ScopeMemory.OWNERS.put(arena.scope(), address -> {
                Map.Entry<Long, Node> owner = owners.floorEntry(address);
                return owner == null ? null : owner.getValue();
            });
        }

        MemorySegment allocate(Setup owner, long byteSize, long alignment) {
            MemorySegment memory = arena.allocate(byteSize, alignment);
            allocated++;
            bytes += byteSize;
            owners.put(memory.address(), owner.node());
            open.add(owner.node());
            owner.onCloseRun(() -> {
                open.remove(owner.node());
                closeIfUnused();
            });
            return memory;
        }

        void closeIfUnused() {
            if (isFull && open.isEmpty()) {
                arena.close();
                ScopeMemory.OWNERS.remove(arena.scope());
            }
        }
    }
}
