package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.work.Tally;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lets peers in, for as long as it is open. Closing it closes them. */
public final class PeerListener extends Resource {
    private static final Duration SWEEP = AwakeClock.TICK;
    private static final int DEEPEST_CAUSE = 10;

    private final Node node;
    private final ServerSocket server;
    private final InetSocketAddress address;
    private final PeerSecurity security;
    private final int maxPeers;
    private final Semaphore places;
    private final Consumer<Peer> handler;
    private final Duration longestSilence = Link.longestSilence();
    private final Lobby lobby = new Lobby(longestSilence);
    private final Thread acceptor = Daemons.unstarted("peer-listener", this::acceptAll);
    private final Set<Thread> handlers = ConcurrentHashMap.newKeySet();
    private final Tally messages = new Tally();
    private final AtomicLong turnedAway = new AtomicLong();

    private PeerListener(
            Setup setup, InetSocketAddress wanted, PeerSecurity security, int maxPeers, Consumer<Peer> handler) {
        super(setup.node(), 0);
        node = setup.node();
        this.security = security;
        this.maxPeers = maxPeers;
        this.handler = handler;
        places = new Semaphore(maxPeers);
        server = bind(setup, wanted);
        address = new InetSocketAddress(wanted.getAddress(), server.getLocalPort());
        setup.afterClose(this::awaitThreads);
        setup.onCloseRun(PeriodicEvents.add(() -> ListenerEvent.class, () -> new ListenerEvent(node, statistics())));
    }

    /**
     * Listens at the address, where port 0 takes a free one. Each peer that has proved itself is given to the handler, on
     * a thread of its own. The peer stays open when the handler returns, and is dropped if it throws.
     *
     * @param maxPeers how many may be open at once; more are turned away
     */
    public static PeerListener start(
            Scope scope, InetSocketAddress address, PeerSecurity security, int maxPeers, Consumer<Peer> handler) {
        security.requireAllows(address);
        Sizes.requireRange("The number of peers", maxPeers, 1, Integer.MAX_VALUE);
        requireNonNull(handler, "handler");
        return new NodeSpec("PeerListener", List.of(Internals.node(scope)))
                .withOwnLock()
                .create(setup -> {
                    PeerListener listener = new PeerListener(setup, address, security, maxPeers, handler);
                    listener.acceptor.start();
                    return listener;
                });
    }

    private static ServerSocket bind(Setup setup, InetSocketAddress address) {
        try {
            ServerSocket server = new ServerSocket();
            setup.onCloseRun(() -> Wire.close(server));
            server.setSoTimeout((int) SWEEP.toMillis());
            server.bind(address, Lobby.CAPACITY);
            return server;
        } catch (IOException e) {
            throw new DocaException(
                    "Cannot listen at %s: %s. Choose an address of this machine, and a free port or 0."
                            .formatted(Wire.describe(address), e.getMessage()),
                    e);
        }
    }

    /** {@return where it listens, with the port that it got} */
    public InetSocketAddress address() {
        return address;
    }

    /** {@return how many of its peers are open, or have only just been lost} */
    public int peerCount() {
        return maxPeers - places.availablePermits();
    }

    /** {@return a snapshot of the listener, for which each message that is sent to one of its peers is a piece of work} */
    public Statistics statistics() {
        return new Statistics(messages.read(), peerCount(), turnedAway.get());
    }

    private void acceptAll() {
        while (!server.isClosed()) {
            try {
                startHandler(server.accept());
            } catch (SocketTimeoutException nobodyCame) {
                // It is time to sweep.
            } catch (IOException | OutOfMemoryError e) {
                if (!server.isClosed()) {
                    // The process is out of files or threads, which come back as clients go.
                    Logs.library().warn("{} could not take a client: {}", node, e.getMessage());
                    LockSupport.parkNanos(SWEEP.toNanos());
                }
            }
            lobby.dropOverdue();
            handlers.removeIf(thread -> !thread.isAlive());
        }
        lobby.dropAll();
    }

    private void startHandler(Socket client) {
        lobby.enter(client);
        handlers.add(Daemons.start("peer-handler", () -> {
            Peer peer = admit(client);
            if (peer != null) {
                try {
                    handle(peer);
                } finally {
                    peer.letGo();
                }
            }
        }));
    }

    private @Nullable Peer admit(Socket client) {
        try {
            Wire wire = security.admit(client);
            if (!places.tryAcquire()) {
                wire.write(Wire.Kind.FULL);
                throw new ConnectException("all " + maxPeers + " places are taken");
            }
            lobby.leave(client);
            return seat(wire);
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            turnedAway.incrementAndGet();
            String reason = client.isClosed() ? "it did not greet in time." : Refusals.explain(e, security);
            if (lobby.holds(client)) {
                Wire.hangUpGently(client);
            }
            lobby.leave(client);
            Wire.close(client);
            if (isOpen()) {
                Logs.library().info("{} turned {} away: {}", node, client.getRemoteSocketAddress(), reason);
            }
            return null;
        }
    }

    /** Makes a peer of a client that has taken a place. */
    private Peer seat(Wire wire) {
        AtomicBoolean hasPlace = new AtomicBoolean(true);
        Runnable freePlace = () -> {
            if (hasPlace.getAndSet(false)) {
                places.release();
            }
        };
        try {
            return Peer.over(wire, node, longestSilence, messages, freePlace);
        } catch (RuntimeException | Error failure) {
            wire.close();
            freePlace.run();
            throw failure;
        }
    }

    private void handle(Peer peer) {
        try {
            handler.accept(peer);
        } catch (Throwable failure) {
            // A handler whose peer goes in the middle of its work is refused as a matter of course.
            boolean isExpected = !peer.isOpen()
                    && Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                            .limit(DEEPEST_CAUSE)
                            .anyMatch(cause ->
                                    cause instanceof PeerLostException || cause instanceof IllegalStateException);
            try {
                if (!isExpected) {
                    Logs.library().warn("The handler of {} failed", peer, failure);
                }
            } finally {
                if (peer.isOpen()) {
                    peer.drop("was dropped, since its handler failed", failure);
                }
            }
        }
    }

    private void awaitThreads(Deadline deadline) {
        Daemons.join(acceptor, deadline.remainingNanos());
        handlers.forEach(thread -> Daemons.join(thread, deadline.remainingNanos()));
    }

    @Override
    protected String details() {
        return Wire.describe(address) + ", " + security + ", " + peerCount() + " of " + maxPeers + " peers";
    }

    /** A snapshot of a listener. */
    public static final class Statistics extends WorkStatistics {
        private final int peers;
        private final long turnedAway;

        private Statistics(WorkStatistics messages, int peers, long turnedAway) {
            super(messages);
            this.peers = peers;
            this.turnedAway = turnedAway;
        }

        /** {@return how many of the listener's peers are open, or have only just been lost} */
        public int peers() {
            return peers;
        }

        /** {@return how many clients were not let in, because the listener was full or they did not prove themselves} */
        public long turnedAway() {
            return turnedAway;
        }

        @Override
        protected String details() {
            return peers + " peers, " + turnedAway + " turned away";
        }
    }
}
