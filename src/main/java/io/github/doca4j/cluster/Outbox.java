package io.github.doca4j.cluster;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Pending;
import io.github.doca4j.internal.work.Source;
import io.github.doca4j.internal.work.Tally;
import java.net.ProtocolException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A peer's work in flight: the messages that {@code send} has taken, until the other end says that they have arrived. It
 * takes only what that end has room for, so delivery never depends on when its program receives. The peer's lock guards it.
 */
final class Outbox extends Source<Pending> {
    /** A message, with the weight of all that were sent up to and including it. */
    private record Sent(Pending work, long totalWeight) {}

    private final Changes changes;
    private final Deque<byte[]> unwritten = new ArrayDeque<>();
    private final Deque<Sent> unconfirmed = new ArrayDeque<>();
    private long sentWeight;
    private Receipt latest = Receipt.NOTHING;

    /** Telling the other end what has arrived is work too, so that an exit does not leave that end in doubt. */
    private @Nullable Pending owedReceipt;

    Outbox(Setup setup, Changes changes, Tally tally) {
        super(setup, changes.lock, "peer", tally);
        this.changes = changes;
    }

    /** {@return false if the other end has no room for the message by the deadline} It throws if the peer takes no more. */
    boolean send(byte[] message, Deadline deadline, Peer peer) {
        return changes.await(tally.countingWait(() -> offer(message)), deadline, peer);
    }

    private boolean offer(byte[] message) {
        node.requireUsable();
        long totalWeight = sentWeight + Inbox.weightOf(message);
        if (totalWeight - latest.received() > Inbox.CAPACITY) {
            return false;
        }
        sentWeight = totalWeight;
        unwritten.add(message);
        Pending work = new Pending(this, List.of());
        accept(work);
        unconfirmed.add(new Sent(work, totalWeight));
        changes.wakeAll();
        return true;
    }

    boolean hasUnwritten() {
        return !unwritten.isEmpty();
    }

    byte @Nullable [] pollUnwritten() {
        return unwritten.poll();
    }

    /** {@return whether the receipt says anything new} */
    boolean confirm(Receipt receipt) throws ProtocolException {
        if (receipt.arrived() > sentWeight
                || receipt.arrived() < Math.max(latest.arrived(), receipt.received())
                || receipt.received() < latest.received()) {
            throw new ProtocolException("it confirmed other messages than this end had sent");
        }
        boolean isNews = !receipt.equals(latest);
        latest = receipt;
        finishArrived();
        return isNews;
    }

    /** For an end of version 1, which sends no receipts. All that can be known is that the socket has taken a message. */
    void confirmAsWritten(byte[] message) {
        long weight = latest.arrived() + Inbox.weightOf(message);
        latest = new Receipt(weight, weight);
        finishArrived();
    }

    private void finishArrived() {
        while (!unconfirmed.isEmpty() && unconfirmed.getFirst().totalWeight <= latest.arrived()) {
            unconfirmed.remove().work.finish();
        }
        changes.wakeAll();
    }

    void oweReceipt() {
        if (owedReceipt == null) {
            owedReceipt = new Pending(this, List.of()) {
                @Override
                protected boolean isCounted() {
                    return false;
                }
            };
            accept(owedReceipt);
        }
    }

    void settleReceipt() {
        if (owedReceipt != null) {
            owedReceipt.finish();
            owedReceipt = null;
        }
    }

    /** {@return how many messages are not known to have arrived, as in "3 messages", or an empty string} */
    String describeUnconfirmed() {
        int count = unconfirmed.size();
        return count == 0 ? "" : count + (count == 1 ? " message" : " messages");
    }

    @Override
    protected void failAll(Failure failure) {
        settleReceipt();
        unwritten.clear();
        unconfirmed.clear();
        super.failAll(failure);
        changes.wakeAll();
    }

    /** The reading thread ends each message as its receipt comes. */
    @Override
    protected boolean advance() {
        return false;
    }

    /** Wakes the senders that wait for room, so that they find the peer closed. */
    @Override
    protected void whileClosing() {
        changes.wakeAll();
    }

    @Override
    protected boolean canCancel() {
        return true;
    }

    @Override
    protected String describe(List<Pending> work) {
        return describeUnconfirmed();
    }

    @Override
    protected String adviceOn(List<Pending> work) {
        return "Check that the other process runs, or give the close more time on a slow network.";
    }
}
