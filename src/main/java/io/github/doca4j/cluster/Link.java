package io.github.doca4j.cluster;

import io.github.doca4j.PeerLostException;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Settings;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The two threads that serve a greeted {@link Wire}. No caller ever blocks on the socket, and heartbeats flow whatever
 * the program does.
 */
final class Link {
    private static final int DEFAULT_SILENCE_MILLIS = 10_000;
    private static final long HEARTBEAT_NANOS = Duration.ofMillis(250).toNanos();
    private static final int LEAST_SILENCE_MILLIS = 1_000;
    private static final int SPARE_HEARTBEATS = 1_000;
    private static final Duration LINGER = Duration.ofSeconds(1);

    final Mailbox inbox = new Mailbox();
    final Mailbox outbox = new Mailbox();

    private final Wire wire;
    private final int silenceMillis;
    private final Thread reader;
    private final Thread writer = Daemons.unstarted("peer-writer", this::writeAll);
    private final AtomicReference<@Nullable PeerLostException> firstLoss = new AtomicReference<>();
    private volatile long lastFrameNanos = System.nanoTime();
    private volatile @Nullable Deadline linger;

    /** The consumer gets how the link ended, once and on the reading thread, also after {@link #sayGoodbye}. */
    Link(Wire wire, int silenceMillis, Consumer<PeerLostException> onEnd) {
        this.wire = wire;
        this.silenceMillis = silenceMillis;
        reader = Daemons.unstarted("peer-reader", () -> onEnd.accept(readAll()));
    }

    /** {@return how long a peer may take to greet, or to send its next frame} */
    static int silenceMillis() {
        return Settings.number(Settings.PEER_TIMEOUT, LEAST_SILENCE_MILLIS, "milliseconds")
                .orElse(DEFAULT_SILENCE_MILLIS);
    }

    void start() {
        writer.start();
        reader.start();
    }

    private PeerLostException readAll() {
        try {
            wire.limitSilence(silenceMillis);
            readUntilGoodbye();
            return drop("has closed the connection", null);
        } catch (SocketTimeoutException e) {
            return dropAsSilent();
        } catch (ProtocolException e) {
            return drop("was dropped, since " + e.getMessage(), null);
        } catch (IOException e) {
            return drop("has gone without a goodbye, so it was killed or cut off, or has dropped this end", e);
        }
    }

    private void readUntilGoodbye() throws IOException {
        long start = System.nanoTime();
        long heartbeats = 0;
        while (true) {
            Wire.Frame frame = wire.read();
            lastFrameNanos = System.nanoTime();
            switch (frame.kind()) {
                case MESSAGE -> {
                    if (!inbox.offer(frame.body())) {
                        throw new ProtocolException("it sent over 1 MiB that this end has not received");
                    }
                }
                case HEARTBEAT -> {
                    if (++heartbeats > SPARE_HEARTBEATS + 2 * (lastFrameNanos - start) / HEARTBEAT_NANOS) {
                        throw new ProtocolException("it sent a flood of heartbeats");
                    }
                }
                case GOODBYE, FULL, OUT_OF_DATE -> {
                    return;
                }
            }
        }
    }

    private void writeAll() {
        try {
            wire.write(Wire.Kind.HEARTBEAT);
            while (!outbox.isDrained()) {
                byte[] message = outbox.take(HEARTBEAT_NANOS);
                if (message == null) {
                    wire.write(Wire.Kind.HEARTBEAT);
                } else {
                    wire.write(Wire.Kind.MESSAGE, message);
                }
                // The socket's own timeout would miss a frame that comes a byte at a time.
                if (Duration.ofNanos(System.nanoTime() - lastFrameNanos).toMillis() > silenceMillis) {
                    dropAsSilent();
                }
            }
            wire.write(Wire.Kind.GOODBYE);
        } catch (IOException | InterruptedException e) {
            // The reader finds out too, and first takes what the peer sent before it went.
        }
    }

    private PeerLostException dropAsSilent() {
        return drop(
                "was silent for %d ms, so it hangs, or its host or the network is down. %s sets that limit"
                        .formatted(silenceMillis, Settings.PEER_TIMEOUT),
                null);
    }

    /** Ends the link at once, and returns the first reason that was given. */
    PeerLostException drop(String reason, @Nullable Throwable cause) {
        PeerLostException loss = new PeerLostException("The peer " + wire + " " + reason + ".", cause);
        PeerLostException earlier = firstLoss.compareAndExchange(null, loss);
        wire.close();
        outbox.end();
        return earlier == null ? loss : earlier;
    }

    /** Has the writer send what is left, and then a goodbye. It does not wait. */
    void sayGoodbye() {
        linger = Deadline.after(LINGER);
        outbox.end();
        inbox.end();
    }

    /** Lets the peer close first, since a reset could lose the last messages, and then ends the threads. */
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
