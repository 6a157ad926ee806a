package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_add_publisher_location_cpu;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_add_publisher_location_dpa;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_add_publisher_location_remote_net;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_add_subscriber_location_cpu;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_add_subscriber_location_dpa;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_start;

import java.lang.foreign.MemorySegment;

/** Where the publisher or the subscriber of a sync event is. DOCA allows one of each. */
public enum EventSide {
    HOST,
    DPA,
    /** An RDMA peer, which can only publish. */
    PEER;

    /** Gives a new event its two sides, and starts it. */
    public static void start(
            Context context,
            MemorySegment event,
            EventSide publisher,
            EventSide subscriber,
            MemorySegment dpa,
            MemorySegment device) {
        switch (publisher) {
            case HOST ->
                context.check(
                        "doca_sync_event_add_publisher_location_cpu",
                        doca_sync_event_add_publisher_location_cpu(event, device));
            case DPA ->
                context.check(
                        "doca_sync_event_add_publisher_location_dpa",
                        doca_sync_event_add_publisher_location_dpa(event, dpa));
            case PEER ->
                context.check(
                        "doca_sync_event_add_publisher_location_remote_net",
                        doca_sync_event_add_publisher_location_remote_net(event));
        }
        if (subscriber == HOST) {
            context.check(
                    "doca_sync_event_add_subscriber_location_cpu",
                    doca_sync_event_add_subscriber_location_cpu(event, device));
        } else {
            context.check(
                    "doca_sync_event_add_subscriber_location_dpa",
                    doca_sync_event_add_subscriber_location_dpa(event, dpa));
        }
        context.check("doca_sync_event_start", doca_sync_event_start(event));
    }
}
