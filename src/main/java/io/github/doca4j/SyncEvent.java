package io.github.doca4j;

import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_get_dpa_handle;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_update_add;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_update_set;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.EventFutures;
import io.github.doca4j.internal.context.EventSide;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Wait;
import io.github.doca4j.raw.doca_sync_event_h;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * A 64-bit counter that one side updates and the other waits for. Values compare as unsigned. A kernel gets it as a
 * {@code doca_dpa_dev_sync_event_t}.
 */
@PassedAs("doca_dpa_dev_sync_event_t")
public final class SyncEvent extends Resource {
    /** Who updates an event, and who waits for it. DOCA allows one of each. */
    public enum Direction {
        /** The host updates it, and kernels may too; launches and kernels wait for it. */
        HOST_TO_DPA(EventSide.HOST, EventSide.DPA),
        /** Launches and kernels update it; the host waits for it. */
        DPA_TO_HOST(EventSide.DPA, EventSide.HOST),
        /** It stays on the DPA, and the host cannot even read it. */
        DPA_TO_DPA(EventSide.DPA, EventSide.DPA),
        /** An RDMA peer's kernel updates it; the host waits for it. Kernels here cannot use it. */
        REMOTE_TO_HOST(EventSide.PEER, EventSide.HOST),
        /** An RDMA peer's kernel updates it; launches and kernels wait for it, and the host cannot read it. */
        REMOTE_TO_DPA(EventSide.PEER, EventSide.DPA);

        private final EventSide publisher;
        private final EventSide subscriber;

        Direction(EventSide publisher, EventSide subscriber) {
            this.publisher = publisher;
            this.subscriber = subscriber;
        }

        /** {@return whether a peer updates it} Such an event is created on the context of an RDMA port. */
        public boolean isRemote() {
            return publisher == EventSide.PEER;
        }

        boolean endsAtHost() {
            return subscriber == EventSide.HOST;
        }
    }

    private final Node node;
    private final Direction direction;

    private final EventFutures futures;

    private SyncEvent(Setup setup, long handle, Direction direction) {
        super(setup.node(), handle);
        node = setup.node();
        this.direction = direction;

        futures = new EventFutures(setup, this::get);
    }

    static SyncEvent create(Node parent, Node device, Direction direction) {
        Context context = Context.of(parent);
        NodeSpec spec = new NodeSpec("SyncEvent", List.of(parent));
        // A counter lives with its subscriber, and on a device the host reaches one on the DPA by an RPC.
        if (direction.endsAtHost()) {
            spec.withOwnLock();
        }
        // Events stay on the PF, unless they are to be reached over the network.
        MemorySegment dpa = (direction.isRemote() ? parent : context.base()).pointer();
        return spec.create(setup -> {
            MemorySegment event = setup.acquire(
                    "doca_sync_event_create",
                    doca_sync_event_h::doca_sync_event_create,
                    "doca_sync_event_destroy",
                    doca_sync_event_h::doca_sync_event_destroy);
            EventSide.start(context, event, direction.publisher, direction.subscriber, dpa, device.pointer());
            return new SyncEvent(
                    setup,
                    direction == Direction.REMOTE_TO_HOST
                            ? 0
                            : setup.out(
                                    "doca_sync_event_get_dpa_handle",
                                    out -> doca_sync_event_get_dpa_handle(event, dpa, out)),
                    direction);
        });
    }

    @Override
    protected void requireHandle() {
        if (direction == Direction.REMOTE_TO_HOST) {
            throw new IllegalArgumentException("Kernels cannot use " + this + ". They wait for a REMOTE_TO_DPA event.");
        }
    }

    /** {@return who updates it and who waits for it} */
    public Direction direction() {
        return direction;
    }

    /** {@return the counter} */
    public long get() {
        requireReadable();
        return node.query("doca_sync_event_get", doca_sync_event_h::doca_sync_event_get);
    }

    /** Sets the counter of a {@link Direction#HOST_TO_DPA} event. */
    public void set(long value) {
        requirePublisher();
        node.run(() -> node.check("doca_sync_event_update_set", doca_sync_event_update_set(node.pointer(), value)));
    }

    /** Adds to the counter of a {@link Direction#HOST_TO_DPA} event, and returns what it was before. */
    public long add(long amount) {
        requirePublisher();
        return node.query("doca_sync_event_update_add", (event, out) -> doca_sync_event_update_add(event, amount, out));
    }

    /**
     * Waits until the counter is at least the value, and returns it.
     *
     * @throws DocaTimeoutException if it is not by the end of the timeout
     * @throws DeviceFaultException if the context faults first
     * @throws DocaInterruptedException if the thread is interrupted first
     */
    public long awaitAtLeast(long value, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        long[] seen = new long[1];
        BooleanSupplier reached = () -> {
            seen[0] = get();
            return Long.compareUnsigned(seen[0], value) >= 0;
        };
        if (!Wait.forCondition(node, node.lock(), reached, deadline, this)) {
            throw new DocaTimeoutException(
                    "%s is at %s and did not reach %s within %s. %s"
                            .formatted(
                                    this,
                                    Long.toUnsignedString(seen[0]),
                                    Long.toUnsignedString(value),
                                    deadline,
                                    Context.of(node)
                                            .explainTimeout(
                                                    "Check that a kernel updates it, and that nothing holds that kernel back.")));
        }
        return seen[0];
    }

    /**
     * {@return a future of the counter, once that is at least the value} It fails if the event is closed or the context
     * faults first. Cancelling it, or a timeout that is set on it, ends the wait.
     */
    public CompletableFuture<Long> whenAtLeast(long value) {
        requireReadable();
        return futures.whenAtLeast(value);
    }

    private void requireReadable() {
        if (direction == Direction.DPA_TO_DPA || direction == Direction.REMOTE_TO_DPA) {
            throw wrongSide("read", "HOST_TO_DPA, DPA_TO_HOST or REMOTE_TO_HOST");
        }
    }

    private void requirePublisher() {
        if (direction != Direction.HOST_TO_DPA) {
            throw wrongSide("update", "HOST_TO_DPA");
        }
    }

    private IllegalStateException wrongSide(String action, String needed) {
        return new IllegalStateException(
                "The host cannot " + action + " " + this + ". That needs a " + needed + " event.");
    }

    @Override
    protected String details() {
        return direction.toString();
    }
}
