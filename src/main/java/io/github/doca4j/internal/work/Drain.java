package io.github.doca4j.internal.work;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.InFlight;
import io.github.doca4j.internal.own.Node;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One wait, by a close or at the exit, for the work of a source that can use certain nodes. */
final class Drain<W extends Pending> implements Wait.Goal {
    private final Source<W> source;
    private final Set<Node> nodes;

    /** False at the exit, when the application's own shutdown hooks may still be using the work. */
    private final boolean isClosing;

    private Set<Node> usedByAll = Set.of();

    /** Null until the source's lock has been had once. */
    private @Nullable List<W> left;

    Drain(Source<W> source, Set<Node> nodes, boolean isClosing) {
        this.source = source;
        this.nodes = nodes;
        this.isClosing = isClosing;
    }

    InFlight.@Nullable Rest await(Deadline deadline) {

        if (Wait.uninterruptibly(this, deadline)) {
            return null;
        }
        if (left == null || !deadline.lock(source.lock)) {
            return new InFlight.Rest(
                    nodes,
                    new DocaTimeoutException("A call on " + source + " was still running after " + deadline + "."));
        }
        try {
            left.removeIf(work -> !work.isInFlight);
            return left.isEmpty() ? null : report(left, deadline);
        } finally {
            source.lock.unlock();
        }
    }

    private boolean endsSource() {
        return isClosing && nodes.contains(source.node) && !source.node.isOpen();
    }

    @Override
    public Wait.Look look(boolean isSlow, long lockNanos) throws InterruptedException {
        if (!Wait.tryLock(source.lock, lockNanos)) {
            return Wait.Look.STILL;
        }
        try {
            if (left == null) {
                left = select();
            }
            int before = left.size();
            if (before > 0) {
                source.tryProgress(null, isSlow);
                cancelWhatNobodyWillFinish(left);
                left.removeIf(work -> !work.isInFlight || work.isOffer());
            }
            if (left.isEmpty()) {
                return Wait.Look.DONE;
            }
            return left.size() < before ? Wait.Look.MOVED : Wait.Look.STILL;
        } finally {
            source.lock.unlock();
        }
    }

    private List<W> select() {
        List<W> work = source.inFlight();
        if (!work.isEmpty()) {
            usedByAll = source.usedByAll(nodes);
            if (usedByAll.isEmpty()) {
                work.removeIf(piece -> Collections.disjoint(nodes, piece.held));
            }
        }
        return work;
    }

    /** Those are the offers, and work that needs a peer which has been lost. */
    private void cancelWhatNobodyWillFinish(List<W> work) {
        boolean endsSource = endsSource();
        for (W piece : work) {
            Node lost = isClosing && source.canCancel() ? source.lostNodeOf(piece) : null;
            if (lost != null || (endsSource && piece.isOffer())) {
                piece.fail(Failure.known((lost == null ? source.node : lost).refused()));
            }
        }
        if (endsSource) {
            source.whileClosing();
        }
    }

    private InFlight.Rest report(List<W> work, Deadline deadline) {
        boolean cancels = isClosing && source.canCancel();
        String message = "After %s, %s %s %s. %s"
                .formatted(
                        deadline,
                        source,
                        cancels ? "cancelled" : "had not finished",
                        source.describe(work),
                        source.adviceOn(work));
        Set<Node> inUse = new HashSet<>();
        if (cancels) {
            // Not a timeout, after which work would go on.
            Failure cancelled = Failure.known(new DocaException(message));
            if (endsSource()) {
                source.failAll(cancelled);
            } else {
                work.forEach(piece -> piece.fail(cancelled));
            }
        } else {
            inUse.addAll(usedByAll);
            work.forEach(piece -> inUse.addAll(piece.held));
        }
        return new InFlight.Rest(inUse, new DocaTimeoutException(message));
    }
}
