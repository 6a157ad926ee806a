package io.github.doca4j.internal.launch;

import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_destroy;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_get;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.EventSide;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.sdk.Scratch;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_sync_event_h;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * The sync events on which doca4j's launches complete. They are no nodes, because launches that wait on the host need new
 * ones also while their context is closing. They are destroyed just before the context is stopped.
 *
 * <p>All calls need the lock of the {@link Launches}. Creating and destroying need the context's too.
 */
final class OwnEvents {
    private final Context context;
    private final Set<Event> all = new LinkedHashSet<>();
    private final Deque<Event> unused = new ArrayDeque<>();
    private final Scratch cell = new Scratch(Long.BYTES);

    /** An event, which is destroyed some time after its last user has released it. */
    final class Event {
        private final MemorySegment pointer;
        private int users = 1;

        private Event(MemorySegment pointer) {
            this.pointer = pointer;
        }

        long address() {
            return pointer.address();
        }

        /** Reads a counter whose subscriber is the host. It lies in host memory, so that is no call on the context. */
        long read() {
            Status.check("doca_sync_event_get", doca_sync_event_get(pointer, cell.memory()));
            return cell.memory().get(JAVA_LONG, 0);
        }

        Event retain() {
            users++;
            return this;
        }

        void release() {
            if (--users == 0) {
                unused.add(this);
            }
        }
    }

    OwnEvents(Context context) {
        this.context = context;
    }

    /** {@return a started event that launches update, with one user} */
    Event create(EventSide subscriber) {
        Node base = context.base();
        return base.touchingDevices(() -> {
            Event event = new Event(MemorySegment.ofAddress(
                    base.out("doca_sync_event_create", doca_sync_event_h::doca_sync_event_create)));
            all.add(event);
            try {
                EventSide.start(
                        context,
                        event.pointer,
                        EventSide.DPA,
                        subscriber,
                        base.pointer(),
                        context.device().pointer());
                return event;
            } catch (RuntimeException failure) {
                event.release();
                throw failure;
            }
        });
    }

    /** One that DOCA refuses to destroy stays until the context closes, where another refusal is reported. */
    void destroyUnused() {
        while (!unused.isEmpty()) {
            Event event = unused.remove();
            if (context.base().touchingDevices(() -> doca_sync_event_destroy(event.pointer)) == 0) {
                all.remove(event);
            }
        }
    }

    /** {@return DOCA's status for the first that it refuses, or 0} */
    int destroyAll() {
        unused.clear();
        for (Iterator<Event> events = all.iterator(); events.hasNext(); events.remove()) {
            int code = doca_sync_event_destroy(events.next().pointer);
            if (code != 0) {
                return code;
            }
        }
        return 0;
    }
}
