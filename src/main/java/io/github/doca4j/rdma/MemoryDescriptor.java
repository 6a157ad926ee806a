package io.github.doca4j.rdma;

import io.github.doca4j.Descriptor;

/** What a peer needs to reach memory. Its raw form is the blob of {@code doca_mmap_export_rdma}. */
public final class MemoryDescriptor extends Descriptor {
    private MemoryDescriptor(byte[] raw) {
        super(Kind.MEMORY, raw);
    }

    /** {@return the descriptor whose {@link #toBytes} gave these} Anything else is refused. */
    public static MemoryDescriptor fromBytes(byte[] bytes) {
        return fromRaw(unwrap(Kind.MEMORY, bytes));
    }

    /** {@return the descriptor with this raw form, which has no checksum} */
    public static MemoryDescriptor fromRaw(byte[] raw) {
        return new MemoryDescriptor(raw);
    }
}
