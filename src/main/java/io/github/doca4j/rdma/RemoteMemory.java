package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_dev_get_dpa_handle;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_get_memrange;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Device;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_mmap_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A peer's memory. If an {@link RdmaPort} imported it, a kernel gets it as a {@code doca_dpa_dev_mmap_t}, and names bytes
 * in it by their address there. If a {@link HostRdma} did, that one's operations take it, with an offset.
 */
@PassedAs(value = "doca_dpa_dev_mmap_t", bytes = Integer.BYTES)
public final class RemoteMemory extends Resource {
    /** The context that imported it for the CPU, or null if it is for kernels. */
    private final @Nullable Node hostRdma;

    private final Range range;

    private RemoteMemory(Node node, @Nullable Node hostRdma, long handle, long address, long byteSize) {
        super(node, handle);
        this.hostRdma = hostRdma;
        range = Range.of(node, address, byteSize);
    }

    static RemoteMemory create(Setup setup, Device on, @Nullable Node hostRdma, MemoryDescriptor descriptor) {
        Node device = Internals.node(on);
        MemorySegment mmap = setup.acquire(
                "doca_mmap_create_from_export",
                out -> Blobs.importMmap(descriptor, device, out),
                "doca_mmap_destroy",
                doca_mmap_h::doca_mmap_destroy);
        long handle = hostRdma != null
                ? 0
                : setup.out(
                        "doca_mmap_dev_get_dpa_handle",
                        out -> doca_mmap_dev_get_dpa_handle(mmap, device.pointer(), out));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment start = arena.allocate(JAVA_LONG);
            long length = setup.out("doca_mmap_get_memrange", out -> doca_mmap_get_memrange(mmap, start, out));
            return new RemoteMemory(setup.node(), hostRdma, handle, start.get(JAVA_LONG, 0), length);
        }
    }

    /** {@return the address of its first byte at the peer} */
    public long address() {
        return range.address();
    }

    /** {@return its {@code doca_dpa_dev_mmap_t}, for a kernel that declares that as a {@code uint64_t}} This is no address. */
    public long handle() {
        Internals.node(this).requireUsable();
        return Internals.forKernel(this);
    }

    /** {@return its size in bytes} */
    public long byteSize() {
        return range.length();
    }

    Range range(Node user, long offset, long length) {
        Internals.node(this).requireUsable();
        if (!user.equals(hostRdma)) {
            throw new IllegalArgumentException(
                    this + " is not of " + user + ". Import it with that one's importMemory.");
        }
        Sizes.requireWithin(offset, length, byteSize(), this);
        return range.part(address() + offset, length);
    }

    @Override
    protected void requireHandle() {
        if (hostRdma != null) {
            throw new IllegalArgumentException("Kernels cannot use " + this + ". Import it with an RdmaPort.");
        }
    }

    @Override
    protected String details() {
        return byteSize() + " bytes";
    }
}
