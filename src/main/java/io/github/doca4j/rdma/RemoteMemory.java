package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_dev_get_dpa_handle;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_get_memrange;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_mmap_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A peer's memory. A kernel gets it as a {@code doca_dpa_dev_mmap_t}, and names bytes in it by their address there. */
public final class RemoteMemory extends Resource {
    private final long address;
    private final long byteSize;

    private RemoteMemory(Node node, long handle, long address, long byteSize) {
        super(node, handle);
        this.address = address;
        this.byteSize = byteSize;
    }

    static RemoteMemory create(Setup setup, Dpa dpa, MemoryDescriptor descriptor) {
        Node device = Internals.node(dpa.device());
        MemorySegment mmap = setup.acquire(
                "doca_mmap_create_from_export",
                out -> Blobs.importMmap(descriptor, device, out),
                "doca_mmap_destroy",
                doca_mmap_h::doca_mmap_destroy);
        long handle = setup.out(
                "doca_mmap_dev_get_dpa_handle", out -> doca_mmap_dev_get_dpa_handle(mmap, device.pointer(), out));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment start = arena.allocate(JAVA_LONG);
            long length = setup.out("doca_mmap_get_memrange", out -> doca_mmap_get_memrange(mmap, start, out));
            return new RemoteMemory(setup.node(), handle, start.get(JAVA_LONG, 0), length);
        }
    }

    /** {@return the address of its first byte at the peer} */
    public long address() {
        return address;
    }

    /** {@return its size in bytes} */
    public long byteSize() {
        return byteSize;
    }

    @Override
    protected String details() {
        return byteSize + " bytes";
    }
}
