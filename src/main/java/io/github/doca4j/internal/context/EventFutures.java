package io.github.doca4j.internal.context;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Pending;
import io.github.doca4j.internal.work.Source;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The futures of one event, which are offers. It reads the counter once for all of them. */
public final class EventFutures extends Source<EventFutures.Offer> {
    static final class Offer extends Pending {
        private final long value;
        private long seen;

        private Offer(EventFutures futures, long value) {
            super(futures, List.of());
            this.value = value;
        }

        @Override
        protected boolean isOffer() {
            return true;
        }
    }

    private final LongSupplier counter;

    /** It has a lock apart from the event's, which an RPC may hold. */
    public EventFutures(Setup setup, LongSupplier counter) {
        super(setup, new ReentrantLock(), "events");
        this.counter = counter;
    }

    public CompletableFuture<Long> whenAtLeast(long value) {
        Offer offer = new Offer(this, value);
        return Locks.get(lock, () -> {
            node.requireUsable();
            accept(offer);
            return offer.watch(() -> offer.seen);
        });
    }

    /** A counter in host memory is read at once. One on the DPA takes an RPC, so that is left to {@link #tend}. */
    @Override
    protected boolean advance() {
        if (node.lock().equals(Context.of(node).lock()) || !node.lock().tryLock()) {
            return false;
        }
        try {
            return settle(inFlight());
        } finally {
            node.exit();
        }
    }

    @Override
    protected boolean tend() {
        if (count() == 0
                || !node.lock().equals(Context.of(node).lock())
                || !Deadline.after(Duration.ZERO).lock(node.lock())) {
            return false;
        }
        try {
            return settle(Locks.get(lock, this::inFlight));
        } finally {
            node.exit();
        }
    }

    /** The offers were made before this read, so none is given a value from before it was made. */
    private boolean settle(List<Offer> offers) {
        if (!node.isAlive()) {
            return false;
        }
        long seen = counter.getAsLong();
        return Locks.get(lock, () -> {
            int before = count();
            for (Offer offer : offers) {
                if (offer.isInFlight() && (Long.compareUnsigned(seen, offer.value) >= 0 || !offer.isWatched())) {
                    offer.seen = seen;
                    offer.finish();
                }
            }
            return count() < before;
        });
    }

    @Override
    protected boolean needsTending() {
        return count() > 0;
    }

    /** A value that the counter has reached before the close still completes its future. */
    @Override
    public @Nullable Rest finish(Set<Node> nodes, Deadline deadline) {
        tendOrFail();
        return super.finish(nodes, deadline);
    }

    @Override
    protected String describe(List<Offer> offers) {
        return offers.size() + " futures";
    }

    @Override
    protected String adviceOn(List<Offer> offers) {
        return "Check that a kernel updates it.";
    }
}
