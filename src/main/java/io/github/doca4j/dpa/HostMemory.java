package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_add_dev;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_memrange;

import io.github.doca4j.Dpa;
import io.github.doca4j.Scope;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Permissions;
import io.github.doca4j.internal.ScopeMemory;
import io.github.doca4j.internal.Sizes;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;

/**
 * Host memory that the device can reach, while Java works on its {@link #segment}. A kernel cannot dereference its
 * address. It copies with async ops or RDMA, or opens a window with {@code doca_dpa_dev_mmap_get_external_ptr}.
 *
 * <p>A window needs 64-byte alignment and a base context. Stores through it need
 * {@code __dpa_thread_window_writeback()}, and reads of what Java has changed need
 * {@code __dpa_thread_window_read_inv()}.
 */
public final class HostMemory extends Mmap {
    /** The alignment that a window needs. */
    public static final int WINDOW_ALIGNMENT = 64;

    private final MemorySegment segment;

    private HostMemory(Node node, Dpa dpa, MemorySegment segment, Set<Access> access) {
        super(node, dpa, segment.byteSize(), access, mmap -> {
            node.check(
                    "doca_mmap_set_memrange",
                    doca_mmap_set_memrange(mmap, MemorySegment.ofAddress(segment.address()), segment.byteSize()));
            node.check(
                    "doca_mmap_add_dev",
                    doca_mmap_add_dev(mmap, Internals.node(dpa.device()).pointer()));
        });
        this.segment = segment;
    }

    /** Allocates zeroed memory, aligned for a window, and registers it. Closing frees it. */
    public static HostMemory allocate(Dpa dpa, long byteSize, Access... access) {
        return Node.create(
                "HostMemory",
                List.of(Internals.node(dpa)),
                node -> new HostMemory(
                        node,
                        dpa,
                        new ScopeMemory(node).arena().allocate(byteSize, WINDOW_ALIGNMENT),
                        Permissions.setOf(access)));
    }

    /**
     * Registers memory from a {@link Scope}, which then frees it only after this is closed.
     *
     * @throws IllegalArgumentException if the segment is from anywhere else
     */
    public static HostMemory register(Dpa dpa, MemorySegment segment, Access... access) {
        return register(
                dpa, segment, Permissions.setOf(access), List.of(Internals.node(dpa), ScopeMemory.owner(segment)));
    }

    /** Registers any native memory. <b>Freeing it before this is closed can corrupt or crash the JVM.</b> */
    public static HostMemory registerUnchecked(Dpa dpa, MemorySegment segment, Access... access) {
        return register(dpa, segment, Permissions.setOf(access), List.of(Internals.node(dpa)));
    }

    private static HostMemory register(Dpa dpa, MemorySegment segment, Set<Access> access, List<Node> needs) {
        if (!segment.isNative() || !segment.scope().isAlive()) {
            throw new IllegalArgumentException("Only live native memory can be registered. Allocate it from a Scope.");
        }
        if (segment.isReadOnly() && !access.contains(Access.READ_ONLY)) {
            throw new IllegalArgumentException("The segment is read-only, so register it with Access.READ_ONLY.");
        }
        return Node.create("HostMemory", needs, node -> new HostMemory(node, dpa, segment, access));
    }

    /** {@return the memory itself} */
    public MemorySegment segment() {
        return segment;
    }

    @Override
    public long address() {
        return segment.address();
    }

    /** {@return part of it as a {@code doca_buf}, for copies that need no staging by DOCA} */
    public HostBuffer newBuffer(long offset, long length) {
        Sizes.requireWithin(offset, length, byteSize(), this);
        return HostBuffer.create(this, offset, length);
    }
}
