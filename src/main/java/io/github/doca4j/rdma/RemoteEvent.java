package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_remote_net_create_from_export;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_remote_net_get_dpa_handle;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_sync_event_h;
import java.lang.foreign.MemorySegment;

/** A peer's event, which kernels update with {@code doca_dpa_dev_rdma_signal_set} and {@code _add}. */
@PassedAs("doca_dpa_dev_sync_event_remote_net_t")
public final class RemoteEvent extends Resource {
    private RemoteEvent(Node node, long handle) {
        super(node, handle);
    }

    static RemoteEvent create(Setup setup, Dpa dpa, EventDescriptor descriptor) {
        MemorySegment device = Internals.node(dpa.device()).pointer();
        MemorySegment event = setup.acquire(
                "doca_sync_event_remote_net_create_from_export",
                out -> Blobs.lend(
                        descriptor,
                        (blob, size) -> doca_sync_event_remote_net_create_from_export(device, blob, size, out)),
                "doca_sync_event_remote_net_destroy",
                doca_sync_event_h::doca_sync_event_remote_net_destroy);
        return new RemoteEvent(
                setup.node(),
                setup.out(
                        "doca_sync_event_remote_net_get_dpa_handle",
                        out -> doca_sync_event_remote_net_get_dpa_handle(
                                event, Internals.node(dpa).pointer(), out)));
    }
}
