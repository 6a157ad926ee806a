package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Tally;
import io.github.doca4j.rdma.ConnectionDescriptor;
import io.github.doca4j.rdma.RdmaConnection;
import java.net.InetSocketAddress;
import java.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A connection to another process, which carries descriptors and tells when that process has gone. A peer that closes,
 * is killed or stays silent for 10 seconds is <em>lost</em>: all that this {@linkplain #own owns} is closed, and waits
 * throw {@link PeerLostException}. Closing it first delivers the messages that {@link #send} has taken.
 */
public final class Peer extends Resource {
    private final Node node;
    private final Wire wire;
    private final Duration longestSilence;
    private final boolean isOfListener;
    private final Ties ties;
    private final Changes changes = new Changes();
    private final Inbox inbox = new Inbox();
    private final Outbox outbox;
    private final Link link;

    private Peer(Setup setup, Wire wire, Duration longestSilence, Tally tally, @Nullable Runnable freePlace) {
        super(setup.node(), 0);
        node = setup.node();
        this.wire = wire;
        this.longestSilence = longestSilence;
        isOfListener = freePlace != null;
        ties = new Ties(setup, requireNonNullElse(freePlace, () -> {}));
        outbox = new Outbox(setup, changes, tally);
        link = new Link(wire, changes, inbox, outbox, longestSilence, this::lose);
        setup.onCloseRun(link::sayGoodbye);
        setup.afterClose(link::finish);
    }

    /** @param freePlace gives its place back to its listener, and is null for the end that has connected */
    static Peer over(Wire wire, Node parent, Duration longestSilence, Tally tally, @Nullable Runnable freePlace) {
        return new NodeSpec("Peer", List.of(parent)).withOwnLock().create(setup -> {
            Peer peer = new Peer(setup, wire, longestSilence, tally, freePlace);
            peer.link.start();
            return peer;
        });
    }

    /**
     * Connects to a {@link PeerListener}. The peer ends with the scope at the latest.
     *
     * @throws DocaTimeoutException if it has not been let in by the end of the timeout
     * @throws DocaException if nothing listens there, the listener is full, or either end does not trust the other
     */
    public static Peer connect(Scope scope, InetSocketAddress address, PeerSecurity security, Duration timeout) {
        security.requireAllows(address);
        Node parent = Internals.node(scope);
        parent.requireUsable();
        Duration longestSilence = Link.longestSilence();
        Wire wire = Dialer.dial(address, security, Deadline.after(timeout));
        try {
            return over(wire, parent, longestSilence, new Tally(), null);
        } catch (RuntimeException | Error failure) {
            wire.close();
            throw failure;
        }
    }

    private void lose(PeerLostException reason) {
        String warning = Locks.get(changes.lock, () -> failMessages(reason));
        if (warning != null) {
            Logs.library().warn("{}", warning);
        }
        ties.finishLoss();
    }

    /** {@return a warning, if messages are lost and no close will throw for them} */
    private @Nullable String failMessages(PeerLostException reason) {
        String unconfirmed = outbox.describeUnconfirmed();
        PeerLostException cause = unconfirmed.isEmpty()
                ? reason
                : new PeerLostException(
                        "%s %s may not have reached it.".formatted(reason.getMessage(), unconfirmed),
                        reason.getCause());
        // A close that has begun is the only call left to tell the program, but a client must not fail its server's
        // close.
        boolean failsClose = !ties.beginLoss(cause) && !isOfListener;
        outbox.failAll(failsClose ? new Failure(cause) : Failure.known(cause));
        return failsClose || unconfirmed.isEmpty() ? null : cause.getMessage();
    }

    /** Ends the connection without a goodbye, once what has been sent has arrived. */
    void drop(String reason, Throwable cause) {
        var _ = outbox.drain(Deadline.after(longestSilence));
        link.drop(reason, cause);
    }

    /** Says that its handler has returned, and so reads its memory no more. */
    void letGo() {
        ties.letGo();
    }

    /** {@return the other end's address} */
    public InetSocketAddress address() {
        return wire.address();
    }

    /** {@return the subject of the other end's certificate, or nothing in the clear} */
    public Optional<Principal> principal() {
        return wire.principal();
    }

    /**
     * Ties a resource to the peer, so that it is closed when the peer is lost or closed. If that has happened already,
     * the resource is closed now and the call throws. After a loss its host memory can still be read, until this peer is
     * closed. A listener does that once the handler and the {@link #onLost} callbacks have returned.
     *
     * @return the resource
     */
    public <T extends Resource> T own(T resource) {
        return ties.own(resource);
    }

    /**
     * Has the callback run once the peer is lost and its resources are closed, or at once if that is so already. Closing
     * this end does not run it.
     */
    public void onLost(Consumer<? super PeerLostException> callback) {
        ties.onLost(callback);
    }

    /** Like {@link #send(byte[], Duration)}, with the time for which a peer may stay silent. */
    public void send(byte[] message) {
        send(message, longestSilence);
    }

    /**
     * Sends at most 64 KiB, such as a descriptor's {@code toBytes()}. It waits only while the other end has 1 MiB still to
     * receive.
     *
     * @throws DocaTimeoutException if there is no room by the end of the timeout. The message is not sent, and the peer stays.
     */
    public void send(byte[] message, Duration timeout) {
        send(message, Deadline.after(timeout));
    }

    private void send(byte[] message, Deadline deadline) {
        if (message.length > Wire.MAX_MESSAGE_BYTES) {
            throw new IllegalArgumentException(
                    "A message to a peer has at most 64 KiB, not " + message.length + " bytes. Move data by RDMA.");
        }
        if (!outbox.send(message.clone(), deadline, this)) {
            throw new DocaTimeoutException(this + " had no room for a message within " + deadline
                    + ", since it has 1 MiB still to receive. Check that it receives, and send the message again.");
        }
    }

    /**
     * {@return the next message} What the peer sent before it was lost can still be received.
     *
     * @throws DocaTimeoutException if none comes by the end of the timeout
     * @throws PeerLostException if none can come any more
     */
    public byte[] receive(Duration timeout) {
        return receive(Deadline.after(timeout));
    }

    private byte[] receive(Deadline deadline) {
        List<byte[]> taken = new ArrayList<>(1);
        if (changes.await(() -> takeInto(taken), deadline, this)) {
            return taken.getFirst();
        }
        throw new DocaTimeoutException(this + " sent no message within " + deadline
                + ". Check that both ends send, receive and join in the same order.");
    }

    private boolean takeInto(List<byte[]> taken) {
        byte[] message = inbox.poll();
        if (message == null) {
            node.requireUsable();
            return false;
        }
        changes.wakeAll();
        return taken.add(message);
    }

    /**
     * Connects one end of an RDMA connection to the one that the peer joins at the same point of the conversation. When
     * it returns, both are connected.
     *
     * @return the connection
     */
    public RdmaConnection join(RdmaConnection connection, Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        if (connection.isConnected()) {
            throw new IllegalStateException(
                    connection + " is connected already. Make a new connection for " + this + ".");
        }
        send(connection.descriptor().toBytes(), deadline);
        connection.connect(ConnectionDescriptor.fromBytes(receive(deadline)));
        // Work that reached an end which is not connected yet would fail.
        send(new byte[0], deadline);
        if (receive(deadline).length != 0) {
            throw new DocaException(this + " sent a message in the middle of a join. Send only before or after it.");
        }
        return connection;
    }

    @Override
    protected String details() {
        return wire.toString();
    }
}
