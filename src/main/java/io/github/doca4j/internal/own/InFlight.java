package io.github.doca4j.internal.own;

import io.github.doca4j.internal.base.Deadline;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The work that a node has accepted and not finished, as far as closing needs to know. */
public interface InFlight {
    /**
     * What a close has not seen to end.
     *
     * @param inUse the nodes that must stay. There are none if the work has been cancelled
     * @param reason says how much work is left
     */
    record Rest(Set<Node> inUse, RuntimeException reason) {}

    /**
     * Waits for the work that can use any of the nodes, which take no new work by now.
     *
     * @return null if all of that work has ended
     */
    @Nullable
    Rest finish(Set<Node> nodes, Deadline deadline);

    /** Waits for all work while that keeps finishing, and neither refuses nor cancels any. It returns null if all has ended. */
    @Nullable
    Rest drain(Deadline deadline);

    /** {@return the unfinished work for a message, or an empty string} */
    String describe();
}
