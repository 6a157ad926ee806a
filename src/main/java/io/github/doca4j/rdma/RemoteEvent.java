package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_remote_net_create_from_export;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_remote_net_get_dpa_handle;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.Blobs;
import io.github.doca4j.internal.Handle;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.raw.doca_sync_event_h;
import java.lang.foreign.MemorySegment;

/** A peer's event, which kernels update with {@code doca_dpa_dev_rdma_signal_set} and {@code _add}. */
public final class RemoteEvent extends Resource {
    static {
        Handle.declare(RemoteEvent.class, "doca_dpa_dev_sync_event_remote_net_t");
    }

    private RemoteEvent(Node node, long handle) {
        super(node, handle);
    }

    static RemoteEvent create(Node node, Dpa dpa, EventDescriptor descriptor) {
        MemorySegment device = Internals.node(dpa.device()).pointer();
        MemorySegment event = node.acquire(
                "doca_sync_event_remote_net_create_from_export",
                out -> Blobs.lend(
                        descriptor,
                        (blob, size) -> doca_sync_event_remote_net_create_from_export(device, blob, size, out)),
                "doca_sync_event_remote_net_destroy",
                doca_sync_event_h::doca_sync_event_remote_net_destroy);
        return new RemoteEvent(
                node,
                node.out(
                        "doca_sync_event_remote_net_get_dpa_handle",
                        out -> doca_sync_event_remote_net_get_dpa_handle(
                                event, Internals.node(dpa).pointer(), out)));
    }
}
