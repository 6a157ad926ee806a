package io.github.doca4j.internal.launch;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.context.EventSide;
import org.jspecify.annotations.Nullable;

/**
 * Orders launches on the DPA: each waits for the count that the one before it sets on an event. DOCA cannot wait for more
 * than 254, and the host cannot reset such an event, so the sequence then moves on to a fresh one.
 */
final class Sequence {
    /** A count of an event: what a launch waits for, or what it sets at its end. */
    record Mark(OwnEvents.Event event, long count) {}

    private final OwnEvents events;
    private @Nullable Mark reached;
    private @Nullable Mark next;

    Sequence(OwnEvents events) {
        this.events = events;
    }

    /** {@return what its latest launch sets} */
    @Nullable
    Mark reached() {
        return reached;
    }

    /** {@return what the next launch must set} */
    Mark next() {
        if (next == null) {
            next = reached != null && reached.count < LaunchPlan.MAX_THRESHOLD
                    ? new Mark(reached.event.retain(), reached.count + 1)
                    : new Mark(events.create(EventSide.DPA), 1);
        }
        return next;
    }

    /** Records that a launch which sets {@link #next} has been submitted. */
    Mark advance() {
        release(reached);
        reached = requireNonNull(next);
        next = null;
        return reached;
    }

    /** Gives up its events, which go once no launch uses them. */
    void release() {
        release(reached);
        release(next);
        reached = null;
        next = null;
    }

    private static void release(@Nullable Mark mark) {
        if (mark != null) {
            mark.event.release();
        }
    }
}
