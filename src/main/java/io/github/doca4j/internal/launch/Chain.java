package io.github.doca4j.internal.launch;

import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import org.jspecify.annotations.Nullable;

/** The state of a chain of launches. Guarded by the lock of its context's {@link Launches}. */
public final class Chain {
    final Node node;
    final Sequence sequence;

    @Nullable
    Submission last;

    /** Why a step that was accepted is missing, so that no later one may run. */
    @Nullable
    Failure failure;

    public Chain(Setup setup, Launches launches) {
        node = setup.node();
        sequence = launches.newSequence(setup);
    }

    void requireUnbroken() {
        if (failure != null) {
            throw failure.leadingTo("A launch of " + node + " has failed, so start a new chain.")
                    .report();
        }
    }

    @Override
    public String toString() {
        return node.toString();
    }
}
