package io.github.doca4j.cluster;

import io.github.doca4j.PeerLostException;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The two threads that move a peer's frames between its {@link Wire} and its boxes. No caller ever blocks on the socket,
 * and heartbeats flow whatever the program does.
 */
final class Link {
    private static final int DEFAULT_SILENCE_MILLIS = 10_000;
    private static final int LEAST_SILENCE_MILLIS = 1_000;
    private static final int SPARE_HEARTBEATS = 1_000;
    private static final Duration HEARTBEAT = AwakeClock.TICK;
    private static final Duration LINGER = Duration.ofSeconds(1);

    private final Wire wire;
    private final Changes changes;
    private final Inbox inbox;
    private final Outbox outbox;
    private final Duration longestSilence;
    private final Thread reader;
    private final Thread writer = Daemons.unstarted("peer-writer", this::writeAll);
    private final AtomicReference<@Nullable PeerLostException> firstLoss = new AtomicReference<>();
    private final AwakeClock clock = new AwakeClock();
    private volatile long lastHeardNanos;

    /** Until when the other end may take to answer this end's goodbye, or null before that goodbye. */
    private volatile @Nullable Deadline linger;

    /** The consumer gets how the link ended, once and on the reading thread, also after {@link #sayGoodbye}. */
    Link(
            Wire wire,
            Changes changes,
            Inbox inbox,
            Outbox outbox,
            Duration longestSilence,
            Consumer<PeerLostException> onEnd) {
        this.wire = wire;
        this.changes = changes;
        this.inbox = inbox;
        this.outbox = outbox;
        this.longestSilence = longestSilence;
        reader = Daemons.unstarted("peer-reader", () -> onEnd.accept(readAll()));
    }

    /** {@return how long a peer may take to greet, or to send its next frame} */
    static Duration longestSilence() {
        return Duration.ofMillis(Settings.number(Settings.PEER_TIMEOUT, LEAST_SILENCE_MILLIS, "milliseconds")
                .orElse(DEFAULT_SILENCE_MILLIS));
    }

    void start() {
        writer.start();
        reader.start();
    }

    private PeerLostException readAll() {
        try {
            wire.whileIdle(HEARTBEAT, this::dropIfSilent);
            readUntilGoodbye();
            return drop("has closed the connection", null);
        } catch (ProtocolException e) {
            return drop("was dropped, since " + e.getMessage(), null);
        } catch (IOException e) {
            Duration pause = clock.recentPause();
            return pause.plus(HEARTBEAT).compareTo(longestSilence) >= 0
                    ? drop("has given this end up, since this process was paused for " + pause.toMillis() + " ms", e)
                    : drop("has gone without a goodbye, so it was killed or cut off, or has dropped this end", e);
        } catch (RuntimeException | Error e) {
            return drop("was dropped, since this end failed to read from it: " + e, e);
        }
    }

    private void readUntilGoodbye() throws IOException {
        long start = System.nanoTime();
        long idleHeartbeats = 0;
        while (true) {
            Wire.Frame frame = wire.read();
            lastHeardNanos = clock.nanos();
            switch (frame.kind()) {
                case MESSAGE -> deliver(frame.body());
                case HEARTBEAT -> {
                    long allowed = SPARE_HEARTBEATS + 2 * (System.nanoTime() - start) / HEARTBEAT.toNanos();
                    if (!confirm(frame.body()) && ++idleHeartbeats > allowed) {
                        throw new ProtocolException("it sent a flood of heartbeats");
                    }
                }
                case GOODBYE, FULL, OUT_OF_DATE -> {
                    return;
                }
            }
        }
    }

    /** An end of version 1 does not know how much room there is, so it is held back by not being read. */
    private void deliver(byte[] message) {
        // Once the writer has ended, no more can come than the socket holds.
        while (!changes.await(
                () -> inbox.hasRoomFor(message) || linger != null || !writer.isAlive(),
                Deadline.after(HEARTBEAT),
                wire)) {
            lastHeardNanos = clock.nanos();
        }
        changes.make(() -> {
            if (linger == null) {
                inbox.add(message);
                if (wire.hasReceipts()) {
                    outbox.oweReceipt();
                }
            }
        });
    }

    /** {@return whether the heartbeat says anything new} */
    private boolean confirm(byte[] heartbeat) throws ProtocolException {
        changes.lock.lock();
        try {
            return wire.hasReceipts() && outbox.confirm(Receipt.fromBytes(heartbeat));
        } finally {
            changes.lock.unlock();
        }
    }

    private void writeAll() {
        try {
            Receipt told = writeHeartbeat();
            while (firstLoss.get() == null) {
                Receipt last = told;
                var _ = changes.await(
                        () -> hasNewsSince(last) || outbox.hasUnwritten(), Deadline.after(HEARTBEAT), wire);
                boolean isLeaving = linger != null;
                byte[] message = Locks.get(changes.lock, outbox::pollUnwritten);
                if (message == null || Locks.get(changes.lock, () -> hasNewsSince(last))) {
                    told = writeHeartbeat();
                }
                if (message != null) {
                    write(message);
                } else if (isLeaving) {
                    wire.write(Wire.Kind.GOODBYE);
                    return;
                }
                // The reader is not idle while a frame comes a byte at a time.
                dropIfSilent();
            }
        } catch (IOException e) {
            // The reader finds out too, and first takes what the peer sent before it went.
        }
    }

    private boolean hasNewsSince(Receipt told) {
        return linger != null
                || firstLoss.get() != null
                || (wire.hasReceipts() && !inbox.receipt().equals(told));
    }

    private Receipt writeHeartbeat() throws IOException {
        Receipt receipt = Locks.get(changes.lock, inbox::receipt);
        wire.write(Wire.Kind.HEARTBEAT, wire.hasReceipts() ? receipt.toBytes() : new byte[0]);
        Locks.run(changes.lock, () -> {
            if (inbox.receipt().arrived() == receipt.arrived()) {
                outbox.settleReceipt();
            }
        });
        return receipt;
    }

    private void write(byte[] message) throws IOException {
        wire.write(Wire.Kind.MESSAGE, message);
        if (!wire.hasReceipts()) {
            changes.make(() -> outbox.confirmAsWritten(message));
        }
    }

    private void dropIfSilent() {
        if (clock.nanos() - lastHeardNanos > longestSilence.toNanos()) {
            drop(
                    "was silent for %d ms, so it hangs, or its host or the network is down. %s sets that limit"
                            .formatted(longestSilence.toMillis(), Settings.PEER_TIMEOUT),
                    null);
        }
    }

    /** Ends the link at once, and returns the first reason that was given. */
    PeerLostException drop(String reason, @Nullable Throwable cause) {
        PeerLostException loss = new PeerLostException("The peer " + wire + " " + reason + ".", cause);
        PeerLostException earlier = firstLoss.compareAndExchange(null, loss);
        wire.close();
        changes.wakeAll();
        return earlier == null ? loss : earlier;
    }

    /** Has the writer send a goodbye, and takes no more messages. It does not wait. */
    void sayGoodbye() {
        // Only its answer tells that an end of version 1 has all that the socket took.
        changes.make(() -> linger = Deadline.after(wire.hasReceipts() ? LINGER : longestSilence));
    }

    /** Lets the other end close first, since a reset could lose the goodbye, and then ends the threads. */
    void finish(Deadline deadline) {
        Deadline forPeer = linger;
        if (forPeer != null) {
            Daemons.join(reader, Math.min(forPeer.remainingNanos(), deadline.remainingNanos()));
        }
        wire.close();
        Daemons.join(writer, deadline.remainingNanos());
        Daemons.join(reader, deadline.remainingNanos());
    }
}
