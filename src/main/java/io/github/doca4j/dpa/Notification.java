package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_stop;

import io.github.doca4j.Dpa;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * What triggers a thread: Java calls {@link #wake}, and a kernel passes it to {@code doca_dpa_dev_thread_notify}.
 * Notifications do not queue up.
 */
@PassedAs("doca_dpa_dev_notification_completion_t")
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

    /**
     * Triggers the thread, and does not wait for its run. It costs an RPC, since only device code can notify.
     *
     * @throws IllegalStateException if the thread is not {@linkplain DpaThread#run running}
     */
    public void wake() {
        Dpa dpa = thread.dpa();
        Context context = Context.of(dpa);
        if (!context.app().has(AppImage.WAKE)) {
            throw new DpaAppException(
                    "The app " + context.app().name()
                            + " was built without doca4j's RPC for waking a thread. Build it again with this release's Makefile.dpa.",
                    null);
        }
        Internals.node(this).requireUsable();
        context.faults().requireHealthy();
        if (!thread.isRunning()) {
            throw new IllegalStateException(thread + " cannot be woken before run() or after stop().");
        }
        var _ = dpa.call(AppImage.WAKE, dpa.base().equals(dpa) ? 0L : dpa, this);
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
