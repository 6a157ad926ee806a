package io.github.doca4j.gpi;

import io.github.doca4j.Descriptor;

/** What a peer's endpoint connects to. Its raw form is the blob of {@code doca_gpi_channel_ep_conn_info_create}. */
public final class EndpointDescriptor extends Descriptor {
    private EndpointDescriptor(byte[] raw) {
        super(Kind.ENDPOINT, raw);
    }

    /** {@return the descriptor whose {@link #toBytes} gave these} Anything else is refused. */
    public static EndpointDescriptor fromBytes(byte[] bytes) {
        return fromRaw(unwrap(Kind.ENDPOINT, bytes));
    }

    /** {@return the descriptor with this raw form, which has no checksum} */
    public static EndpointDescriptor fromRaw(byte[] raw) {
        return new EndpointDescriptor(raw);
    }
}
