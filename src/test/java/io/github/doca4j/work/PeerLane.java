package io.github.doca4j.work;

import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.eventually;

import io.github.doca4j.Doca;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.cluster.PeerListener;
import io.github.doca4j.cluster.PeerSecurity;
import io.github.doca4j.testing.Threads;
import io.github.doca4j.work.Lane.Piece;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/** Each piece is a message to a server that outlasts the lane's scope. An empty message makes the server hang up. */
final class PeerLane extends Lane {
    private static final PeerSecurity CLEAR = PeerSecurity.clearOnLoopback();

    private final Peer client;
    private final Peer server;
    private final CompletableFuture<PeerLostException> loss = new CompletableFuture<>();

    PeerLane(Doca doca) {
        super(doca);
        CompletableFuture<Peer> admitted = new CompletableFuture<>();
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        PeerListener listener = PeerListener.start(doca, anyPort, CLEAR, 1, admitted::complete);
        client = Peer.connect(scope, listener.address(), CLEAR, SOON);
        client.onLost(loss::complete);
        server = Threads.resultOf(admitted);
    }

    @Override
    Resource resource() {
        return client;
    }

    /** The server receives only when it is asked, so a close must deliver messages that nobody is waiting for. */
    @Override
    boolean hasTakenEffect(int number) {
        while (!super.hasTakenEffect(number)) {
            effects.add((long) server.receive(SOON)[0]);
        }
        return true;
    }

    @Override
    Piece submit(int number) {
        client.send(new byte[] {(byte) number});
        return piece(() -> hasTakenEffect(number), () -> hasTakenEffect(number));
    }

    @Override
    Piece submitFailing() {
        client.send(new byte[0]);
        for (byte[] message = server.receive(SOON); message.length > 0; message = server.receive(SOON)) {
            effects.add((long) message[0]);
        }
        server.close();
        eventually(loss::isDone);
        return piece(() -> client.receive(SOON), loss::isDone);
    }

    @Override
    String failure() {
        return "has closed";
    }

    @Override
    boolean failsByLoss() {
        return true;
    }
}
