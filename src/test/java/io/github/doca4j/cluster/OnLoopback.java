package io.github.doca4j.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.doca4j.PeerLostException;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.LogTap;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A test with listeners on loopback. */
abstract class OnLoopback extends DpaTest {
    static final InetSocketAddress ANY_PORT = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
    static final PeerSecurity CLEAR = PeerSecurity.clearOnLoopback();

    final BlockingQueue<Peer> admitted = new LinkedBlockingQueue<>();

    final List<String> warnings = new CopyOnWriteArrayList<>();

    private final List<Socket> sockets = new ArrayList<>();
    private LogTap tap;

    @BeforeEach
    final void hearWarnings() {
        tap = LogTap.on(LogTap.LIBRARY, event -> {
            if (event.getLevel().isMoreSpecificThan(Level.WARN)) {
                warnings.add(event.getMessage().getFormattedMessage());
            }
        });
    }

    @AfterEach
    final void tidyUp() {
        System.clearProperty(Settings.PEER_TIMEOUT);
        sockets.forEach(Wire::close);
        tap.close();
    }

    static InetSocketAddress onLoopback(String port) {
        return new InetSocketAddress(ANY_PORT.getAddress(), Integer.parseInt(port));
    }

    /** {@return the socket, which is closed after the test} */
    final Socket kept(Socket socket) {
        sockets.add(socket);
        return socket;
    }

    /** {@return a client that speaks the frames by hand, and has sent these bytes} */
    final Socket client(PeerListener listener, String bytes) throws IOException {
        Socket socket = kept(
                new Socket(listener.address().getAddress(), listener.address().getPort()));
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        return socket;
    }

    static long peerThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("doca4j-peer"))
                .count();
    }

    static void signal(Process child, String name) {
        Child.of("sh", "-c", "kill -$0 $1", name, child.pid()).succeed();
    }

    final PeerListener listen(PeerSecurity security) {
        return listen(security, admitted::add);
    }

    final PeerListener listen(PeerSecurity security, Consumer<Peer> handler) {
        return PeerListener.start(doca, ANY_PORT, security, 1000, handler);
    }

    final Peer connect(PeerListener listener, PeerSecurity security) {
        return Peer.connect(doca, listener.address(), security, SOON);
    }

    final Peer nextAdmitted() {
        eventually(() -> !admitted.isEmpty());
        return admitted.remove();
    }

    static PeerLostException lossOf(Peer peer) {
        CompletableFuture<PeerLostException> loss = new CompletableFuture<>();
        peer.onLost(loss::complete);
        return Threads.resultOf(loss);
    }
}
