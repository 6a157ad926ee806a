package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_stop;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** What a kernel passes to {@code doca_dpa_dev_thread_notify} to trigger a thread. Notifications do not queue up. */
public final class Notification extends Resource {
    private final DpaThread thread;

    private Notification(Node node, DpaThread thread) {
        super(
                node,
                node.query(
                        "doca_dpa_notification_completion_get_dpa_handle",
                        doca_dpa_h::doca_dpa_notification_completion_get_dpa_handle));
        this.thread = thread;
    }

    static Notification create(Dpa dpa, DpaThread thread) {
        Node parent = Internals.node(thread);
        return Setup.create("Notification", List.of(parent), setup -> {
            MemorySegment notification = setup.acquire(
                    "doca_dpa_notification_completion_create",
                    out -> doca_dpa_notification_completion_create(
                            Internals.node(dpa).pointer(), parent.pointer(), out),
                    "doca_dpa_notification_completion_destroy",
                    doca_dpa_h::doca_dpa_notification_completion_destroy);
            setup.check("doca_dpa_notification_completion_start", doca_dpa_notification_completion_start(notification));
            setup.onCloseStop(
                    "doca_dpa_notification_completion_stop", () -> doca_dpa_notification_completion_stop(notification));
            return new Notification(setup.node(), thread);
        });
    }

    /** {@return the thread that it triggers} */
    public DpaThread thread() {
        return thread;
    }

    @Override
    protected String details() {
        return "triggers " + Internals.name(thread);
    }
}
