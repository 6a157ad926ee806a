package io.github.doca4j.rdma;

import io.github.doca4j.Descriptor;

/** What a peer needs to update an event. Its raw form is the blob of {@code doca_sync_event_export_to_remote_net}. */
public final class EventDescriptor extends Descriptor {
    private EventDescriptor(byte[] raw) {
        super(Kind.EVENT, raw);
    }

    /** {@return the descriptor whose {@link #toBytes} gave these} Anything else is refused. */
    public static EventDescriptor fromBytes(byte[] bytes) {
        return fromRaw(unwrap(Kind.EVENT, bytes));
    }

    /** {@return the descriptor with this raw form, which has no checksum} */
    public static EventDescriptor fromRaw(byte[] raw) {
        return new EventDescriptor(raw);
    }
}
