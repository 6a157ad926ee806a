package io.github.doca4j.dpa;

import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.work.Pending;
import io.github.doca4j.internal.work.Wait;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one call on a stream. Its caller puts them into the ring and takes the replies, since only that thread may
 * be able to reach the segments. A caller that goes early leaves the rest to {@link StreamCalls}.
 */
final class StreamBatch extends Pending {
    private final StreamCalls calls;
    private final StreamRing ring;

    private MemorySegment requests = MemorySegment.NULL;

    /** Null once its caller has given up, and the replies are to be dropped. */
    private @Nullable MemorySegment replies;

    /** The number of its first request in the ring. */
    private long first;

    long count;
    long sent;
    long received;

    /** Whether its caller stays for the replies. */
    private boolean staysForReplies;

    private boolean hasFoundNoRoom;

    StreamBatch(StreamCalls calls, StreamRing ring, List<Node> held) {
        super(calls, held);
        this.calls = calls;
        this.ring = ring;
    }

    /** For the holder of the stream's turn. */
    void begin(MemorySegment requests, MemorySegment replies, long count, boolean staysForReplies) {
        this.requests = requests;
        this.replies = replies;
        this.count = count;
        this.staysForReplies = staysForReplies;
        first = ring.submitted();
        sent = 0;
        received = 0;
        hasFoundNoRoom = false;
    }

    /** A stream's statistics count requests and not batches, and the ring has those counts. */
    @Override
    protected boolean isCounted() {
        return false;
    }

    @Override
    public Wait.Look look(boolean isSlow, long lockNanos) throws InterruptedException {
        if (isSlow) {
            calls.lookForFailure(this);
        }
        // Read first, so that the replies which came before a failure are still taken.
        boolean hasFailed = hasOutcome();
        long before = sent + received;
        if (sent < count && !hasFailed) {
            sent += ring.put(requests, sent, count - sent);
            if (sent < count && !hasFoundNoRoom) {
                hasFoundNoRoom = true;
                calls.noteWait();
            }
        }
        if (sent == count && staysForReplies) {
            calls.passTurn();
        }
        takeReplies();
        if (received == count || (sent == count && !staysForReplies)) {
            return Wait.Look.DONE;
        }
        if (hasFailed) {
            throwIfFailed();
        }
        if (isSlow || !ring.isAwake()) {
            calls.keepThreadGoing();
        }
        return sent + received == before ? Wait.Look.STILL : Wait.Look.MOVED;
    }

    /** Takes or drops the replies that have come, and returns whether those were the last. */
    boolean takeReplies() {
        MemorySegment target = replies;
        long next = first + received;
        received +=
                target == null ? ring.drop(next, sent - received) : ring.take(next, sent - received, target, received);
        return received == sent;
    }

    /** Lets go of its caller's segments. Any replies that are still to come will be dropped. */
    void forgetSegments() {
        requests = MemorySegment.NULL;
        replies = null;
        count = sent;
    }
}
