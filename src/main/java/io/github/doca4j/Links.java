package io.github.doca4j;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.Node;
import org.jspecify.annotations.Nullable;

/**
 * The DPA-to-DPA events that order a series of launches: each waits for the count that the one before it sets. A
 * threshold stops at 254 and the host cannot reset such an event, so the series moves on to a fresh one. Guarded by the
 * context's lock.
 */
final class Links {
    /** The point that a series has reached once a launch has ended. */
    record Position(SyncEvent event, int count) {}

    private final Node owner;
    private final Calls calls;

    private @Nullable Position reached;
    private @Nullable Position next;

    Links(Node owner, Calls calls) {
        this.owner = owner;
        this.calls = calls;
    }

    @Nullable
    Position reached() {
        return reached;
    }

    /** {@return what the next launch must set} */
    Position next() {
        if (next == null && reached != null && reached.count < Launch.MAX_THRESHOLD) {
            next = new Position(reached.event, reached.count + 1);
        } else if (next == null) {
            next = new Position(
                    SyncEvent.create(owner, calls.device, SyncEvent.Direction.DPA_TO_DPA, calls.tracker.lock), 1);
        }
        return next;
    }

    /** Records that a launch which sets {@link #next} has been submitted. */
    Position advance() {
        if (reached != null && reached.count == Launch.MAX_THRESHOLD) {
            calls.relay.retire(reached.event);
        }
        reached = requireNonNull(next);
        next = null;
        return reached;
    }
}
