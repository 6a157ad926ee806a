package io.github.doca4j.dpa;

import io.github.doca4j.Dpa;
import io.github.doca4j.Scope;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.net.Mmaps;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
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

    private static final int LARGEST_PAGE = 64 << 10;

    private final MemorySegment segment;

    private HostMemory(Setup setup, Dpa dpa, MemorySegment segment, Set<Access> access) {
        super(
                setup,
                dpa,
                segment.byteSize(),
                access,
                mmap -> Mmaps.setHostRange(setup, mmap, Internals.node(dpa.device()), segment));
        this.segment = segment;
    }

    /**
     * Allocates zeroed memory, aligned for a window, and registers it. Closing frees it, and its segment then refuses access.
     * That briefly stops every thread of the JVM, so a busy program does better to slice one allocation.
     */
    public static HostMemory allocate(Dpa dpa, long byteSize, Access... access) {
        return Setup.create(
                "HostMemory",
                List.of(Internals.node(dpa)),
                setup -> new HostMemory(
                        setup,
                        dpa,
                        new ScopeMemory(setup).arena().allocate(byteSize, alignmentFor(byteSize)),
                        Permissions.setOf(access)));
    }

    /** Registration pins whole pages, so a size that is whole pages gets pages that hold nothing else. */
    private static long alignmentFor(long byteSize) {
        return Math.clamp(Long.lowestOneBit(byteSize), WINDOW_ALIGNMENT, LARGEST_PAGE);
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

    @SuppressWarnings("ReachabilityFenceUsage") // The step exists to hold the segment.
    private static HostMemory register(Dpa dpa, MemorySegment segment, Set<Access> access, List<Node> needs) {
        if (!segment.isNative() || !segment.scope().isAlive()) {
            throw new IllegalArgumentException("Only live native memory can be registered. Allocate it from a Scope.");
        }
        if (segment.isReadOnly() && !access.contains(Access.READ_ONLY)) {
            throw new IllegalArgumentException("The segment is read-only, so register it with Access.READ_ONLY.");
        }
        return Setup.create("HostMemory", needs, setup -> {
            // The collector frees a direct ByteBuffer or an automatic arena, and the caller may have dropped this
            // object.
            setup.onCloseRun(() -> Reference.reachabilityFence(segment));
            return new HostMemory(setup, dpa, segment, access);
        });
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
