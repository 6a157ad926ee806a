package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_get;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_update_add;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_update_set;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.sdk.Scratch;
import java.lang.foreign.MemorySegment;

/** The host's calls on a started sync event. They take the event's lock, which for some events is the context's. */
public final class Counter {
    private final Node node;
    private final MemorySegment event;
    private final Scratch cell = new Scratch(Long.BYTES);

    public Counter(Node node) {
        this.node = node;
        event = node.pointer();
    }

    public long get() {
        node.enter();
        try {
            node.check("doca_sync_event_get", doca_sync_event_get(event, cell.memory()));
            return cell.memory().get(JAVA_LONG, 0);
        } finally {
            node.exit();
        }
    }

    public void set(long value) {
        node.enter();
        try {
            node.check("doca_sync_event_update_set", doca_sync_event_update_set(event, value));
        } finally {
            node.exit();
        }
    }

    public long add(long amount) {
        node.enter();
        try {
            node.check("doca_sync_event_update_add", doca_sync_event_update_add(event, amount, cell.memory()));
            return cell.memory().get(JAVA_LONG, 0);
        } finally {
            node.exit();
        }
    }
}
