package io.github.doca4j.internal.context;

import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import org.jspecify.annotations.Nullable;

/** The state of a chain of launches. Guarded by the lock of its context's {@link Launches}. */
public final class Chain {
    final Node node;
    final Sequence sequence;

    @Nullable
    Submission last;

    public Chain(Setup setup) {
        node = setup.node();
        Launches launches = Context.of(node).launches();
        launches.submitter.requireRelay();
        sequence = new Sequence(launches.events);
        setup.onCloseRun(() -> Locks.run(launches.lock, () -> {
            sequence.release();
            launches.events.destroyUnused();
        }));
    }

    @Override
    public String toString() {
        return node.toString();
    }
}
