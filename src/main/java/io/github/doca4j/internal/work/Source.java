package io.github.doca4j.internal.work;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaException;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.InFlight;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/**
 * The work that one resource has in flight. A feature says how to make progress, and this class keeps the rules that all
 * work follows: see "Work in flight" in docs/lifecycle.md.
 *
 * @param <W> a piece of that work
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // The count changes only under the lock.
public abstract class Source<W extends Pending> implements InFlight {
    /** The exit waits for work that keeps finishing, but only this long for work that does not. */
    private static final long STALL_AT_EXIT_NANOS = 2_000_000_000;

    protected final Node node;

    /** Guards the work. Nobody holds it through a user's RPC, and users' code never runs under it. */
    protected final Lock lock;

    protected final Tally tally;

    final Poller poller;

    // Oldest first.
    private @Nullable Pending first;
    private @Nullable Pending last;
    private volatile int count;

    /**
     * Ties it to a node that is being built. Create it before the native objects that its work runs on, so that it ends
     * what is left only after those have stopped.
     *
     * @param threadName for its {@link Poller}
     */
    protected Source(Setup setup, Lock lock, String threadName) {
        this(setup, lock, threadName, new Tally());
    }

    /** @param tally counts its work, together with that of other sources */
    @SuppressWarnings("this-escape") // Nothing can close the node before it is built.
    protected Source(Setup setup, Lock lock, String threadName, Tally tally) {
        this.tally = tally;
        node = setup.node();
        this.lock = lock;
        poller = new Poller(this, threadName);
        setup.accepts(this);
        setup.onCloseRun(() -> Locks.run(lock, this::endWithClose));
        setup.afterClose(poller::close);
    }

    /**
     * Ends the work that has finished, without blocking, and returns whether anything has moved. The lock is held. What
     * it throws becomes the failure of all the work.
     */
    protected abstract boolean advance();

    /** Like {@link #advance()}, for a caller that waits for one piece. A source overrides it where that is cheaper. */
    protected boolean advance(W awaited) {
        return advance();
    }

    /** Does what may block, such as a call on the context, and returns whether anything has moved. The poller calls it with no lock. */
    protected boolean tend() {
        return false;
    }

    /** {@return whether the poller is needed although no future waits} The lock is not held. */
    protected boolean needsTending() {
        return false;
    }

    /** {@return how much work that is, as in "3 messages"} */
    protected abstract String describe(List<W> work);

    /** {@return what to check when the work does not end} The lock is held. */
    protected abstract String adviceOn(List<W> work);

    /** {@return whether destroying the resource takes its work back safely} Otherwise the resource outlasts that work. */
    protected boolean canCancel() {
        return false;
    }

    /** {@return those of the closing nodes that any of its work may use, whatever that holds} The lock is held. */
    protected Set<Node> usedByAll(Set<Node> closing) {
        return closing.contains(node) ? Set.of(node) : Set.of();
    }

    /** Hears, with the lock held, that the source's own close is still waiting. It may fail work that can never end. */
    protected void whileClosing() {}

    /** Fails all work, when the device will do no more of it. The lock is held. */
    protected void failAll(Failure failure) {
        while (first != null) {
            first.fail(failure);
        }
    }

    /**
     * Takes new work. The caller has checked that its nodes are usable, and has held the lock since, so a close either
     * refuses the work or finds it.
     */
    protected final void accept(W work) {
        Pending added = work;
        added.reset();
        added.isInFlight = true;
        added.previous = last;
        if (last == null) {
            first = added;
        } else {
            last.next = added;
        }
        last = added;
        count++;
        if (added.isCounted()) {
            tally.noteAccepted();
        }
    }

    final void release(Pending work) {
        if (!work.isInFlight) {
            return;
        }
        work.isInFlight = false;
        if (work.previous == null) {
            first = work.next;
        } else {
            work.previous.next = work.next;
        }
        if (work.next == null) {
            last = work.previous;
        } else {
            work.next.previous = work.previous;
        }
        work.previous = null;
        work.next = null;
        count--;
    }

    /** {@return how many pieces are in flight} It needs no lock. */
    protected final int count() {
        return count;
    }

    /** {@return the counts of its work} Work for which nobody waits is seen to end here, unless the source is in use. */
    public final WorkStatistics statistics() {
        if (count > 0 && node.isOpen()) {
            tryProgress(null, false);
        }
        return tally.read();
    }

    /** {@return a copy of the work in flight, oldest first} The lock is held. */
    protected final List<W> inFlight() {
        List<W> all = new ArrayList<>(count);
        for (Pending work = first; work != null; work = work.next) {
            all.add(own(work));
        }
        return all;
    }

    @SuppressWarnings("unchecked") // Only accept adds work.
    private W own(Pending work) {
        return (W) work;
    }

    /** Has the poller {@linkplain #tend tend} it for as long as it {@linkplain #needsTending needs} that. */
    protected final void summonPoller() {
        poller.summon();
    }

    /** {@return the failure that stands for what a call has thrown} After a fault every call fails, and all share that. */
    protected final Failure failureOf(Throwable thrown) {
        // Making a fault's exception for a caller has counted as reporting the fault, so that one needs a failure of
        // its own.
        Failure fault = thrown instanceof DeviceFaultException ? null : node.fault(true);
        return fault != null
                ? fault
                : new Failure(
                        thrown instanceof RuntimeException known
                                ? known
                                : new DocaException("The work of " + node + " has failed: " + thrown, thrown));
    }

    /**
     * Makes progress, and ends the work that a fault or a lost peer has ended.
     *
     * @param awaited the one piece that the caller cares for, if there is one
     */
    final boolean progress(@Nullable Pending awaited, boolean isSlow, long lockNanos) throws InterruptedException {
        // Asked first, since work may finish just before the fault.
        Failure fault = node.fault(isSlow);
        if (!Wait.tryLock(lock, lockNanos)) {
            return false;
        }
        try {
            int before = count;
            boolean hasMoved = before > 0 && advanceOrFail(fault == null ? awaited : null);
            if (fault != null) {
                failAll(fault);
            } else if (isSlow) {
                (awaited == null ? inFlight() : List.of(awaited)).forEach(this::failIfLost);
            }
            return hasMoved || count < before;
        } finally {
            lock.unlock();
        }
    }

    /** Makes progress without blocking: if another thread is using the source, it leaves that to the other. */
    protected final void tryProgress(@Nullable Pending awaited, boolean isSlow) {
        try {
            progress(awaited, isSlow, 0);
        } catch (InterruptedException e) {
            throw new AssertionError("Nothing was waited for.", e);
        }
    }

    private boolean advanceOrFail(@Nullable Pending awaited) {
        try {
            return awaited == null ? advance() : advance(own(awaited));
        } catch (RuntimeException | Error thrown) {
            failWhileRunning(thrown);
            return false;
        }
    }

    private void failWhileRunning(Throwable thrown) {
        Failure failure = failureOf(thrown);
        inFlight().forEach(work -> work.failWhileRunning(failure));
    }

    private void failIfLost(Pending work) {
        Node lost = work.hasOutcome() ? null : lostNodeOf(work);
        if (lost != null) {
            work.failWhileRunning(Failure.known(lost.refused()));
        }
    }

    /** {@return a node of the work that is going with a lost peer, or null} */
    final @Nullable Node lostNodeOf(Pending work) {
        if (node.isLost()) {
            return node;
        }
        for (Node held : work.held) {
            if (held.isLost()) {
                return held;
            }
        }
        return null;
    }

    /** One turn of the poller, which survives whatever the feature throws. */
    final boolean drive(boolean isSlow) throws InterruptedException {
        boolean hasMoved = tendOrFail();
        hasMoved |= progress(null, isSlow, Deadline.GRACE_NANOS);
        return hasMoved;
    }

    /** Like {@link #tend}, but what that throws becomes the failure of all the work. */
    protected final boolean tendOrFail() {
        try {
            return tend();
        } catch (RuntimeException | Error thrown) {
            Locks.run(lock, () -> failWhileRunning(thrown));
            return false;
        }
    }

    private void endWithClose() {
        if (first != null) {
            Failure fault = node.fault(false);
            failAll(fault == null ? new Failure(node.refused()) : fault);
        }
    }

    @Override
    public @Nullable Rest finish(Set<Node> nodes, Deadline deadline) {
        return new Drain<>(this, nodes, true).await(deadline);
    }

    @Override
    public final @Nullable Rest drain(Deadline deadline) {
        while (true) {
            int before = count;
            long nanos = Math.min(deadline.remainingNanos(), STALL_AT_EXIT_NANOS);
            Rest rest = new Drain<>(this, Set.of(node), false).await(Deadline.after(Duration.ofNanos(nanos)));
            if (rest == null || count >= before) {
                return rest;
            }
        }
    }

    /** The caller may hold a lock that comes after this one, so it waits only briefly. */
    @Override
    public final String describe() {
        if (count == 0 || !Deadline.after(Duration.ZERO).lock(lock)) {
            return "";
        }
        try {
            return describe(inFlight());
        } finally {
            lock.unlock();
        }
    }

    @Override
    public String toString() {
        return node.toString();
    }
}
