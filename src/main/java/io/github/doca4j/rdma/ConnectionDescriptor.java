package io.github.doca4j.rdma;

import io.github.doca4j.Descriptor;

/** What the other end of an {@link RdmaConnection} connects to. Its raw form is the blob of {@code doca_rdma_export}. */
public final class ConnectionDescriptor extends Descriptor {
    private ConnectionDescriptor(byte[] raw) {
        super(Kind.CONNECTION, raw);
    }

    /** {@return the descriptor whose {@link #toBytes} gave these} Anything else is refused. */
    public static ConnectionDescriptor fromBytes(byte[] bytes) {
        return fromRaw(unwrap(Kind.CONNECTION, bytes));
    }

    /** {@return the descriptor with this raw form, which has no checksum} */
    public static ConnectionDescriptor fromRaw(byte[] raw) {
        return new ConnectionDescriptor(raw);
    }
}
