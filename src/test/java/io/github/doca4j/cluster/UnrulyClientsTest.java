package io.github.doca4j.cluster;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Clients that speak the frames by hand, and badly. */
class UnrulyClientsTest extends OnLoopback {
    private static final String GREETING = "D4JP\1";
    private static final String HEARTBEAT = "H\0\0\0\0";

    /** Fails by a timeout if the listener keeps the client. */
    private static void assertDropped(Socket socket) throws IOException {
        socket.setSoTimeout(5_000);
        try {
            assertThat(socket.getInputStream().readNBytes(100).length).isLessThan(100);
        } catch (SocketException reset) {
            assertThat(reset).hasMessageContaining("reset");
        }
    }

    private void assertServes(PeerListener listener) {
        connect(listener, CLEAR).send(new byte[] {1});
        assertThat(nextAdmitted().receive(SOON)).containsExactly(1);
    }

    @Test
    void junkReachesNoHandler() throws IOException {
        PeerListener listener = listen(CLEAR);
        assertDropped(client(listener, "GET / HTTP/1.1\r\n\r\n"));
        assertDropped(client(listener, "D4JP\0"));

        assertThat(admitted).isEmpty();
        assertServes(listener);
    }

    @Test
    void aBadFrameEndsItsPeerAndIsNotQuoted() throws IOException {
        PeerListener listener = listen(CLEAR);
        String[][] cases = {
            {"secret", "no frame"},
            {"M\0\1\0\1secret", "more than 65536 bytes"},
            {"M\377\377\377\377secret", "more than 65536 bytes"},
            {"H\0\0\0\6secret", "more than 0 bytes"},
            {HEARTBEAT.repeat(2_000), "flood of heartbeats"}
        };
        for (String[] bad : cases) {
            client(listener, GREETING + bad[0]);
            assertThat(lossOf(nextAdmitted())).hasMessageContaining(bad[1]).hasMessageNotContaining("secret");
        }
        assertServes(listener);
    }

    @Test
    void falseReceiptsEndTheirPeer() throws IOException {
        PeerListener listener = listen(CLEAR);
        client(listener, "D4JP\2H\0\0\0\20" + "\1".repeat(16));
        assertThat(lossOf(nextAdmitted())).hasMessageContaining("confirmed other messages");
        client(listener, "D4JP\2" + HEARTBEAT);
        assertThat(lossOf(nextAdmitted())).hasMessageContaining("wrong length");
    }

    private static String read(Socket socket, int count) throws IOException {
        return new String(socket.getInputStream().readNBytes(count), ISO_8859_1);
    }

    private static String readAllButHeartbeats(Socket socket) throws IOException {
        StringBuilder frames = new StringBuilder();
        for (String header = ""; !header.startsWith("G"); ) {
            header = read(socket, 5);
            frames.append(header.equals(HEARTBEAT) ? "" : header + read(socket, header.charAt(4)));
        }
        socket.close();
        return frames.toString();
    }

    @Test
    void aClientOfVersion1IsHeldBackAndAnsweredInItsOwnFrames() throws IOException {
        int count = 2 * Inbox.CAPACITY / Inbox.weightOf(new byte[0]);
        Socket old = client(listen(CLEAR), GREETING + "M\0\0\0\0".repeat(count));
        Peer accepted = nextAdmitted();
        for (int i = 0; i < count; i++) {
            assertThat(accepted.receive(SOON)).isEmpty();
        }
        assertThat(read(old, 5)).isEqualTo(GREETING);
        Future<String> frames = Threads.start(() -> readAllButHeartbeats(old));
        accepted.send(new byte[] {'x'});
        accepted.close();

        assertThat(Threads.resultOf(frames)).isEqualTo("M\0\0\0\1xG\0\0\0\0");
    }

    @Test
    void aListenerOfVersion1IsDialledAgainInThatVersion() throws IOException {
        try (ServerSocket old = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
            Future<Peer> peer = Threads.start(
                    () -> Peer.connect(doca, (InetSocketAddress) old.getLocalSocketAddress(), CLEAR, SOON));
            try (Socket first = old.accept()) {
                first.getOutputStream().write(GREETING.getBytes(ISO_8859_1));
                assertThat(read(first, 5)).isEqualTo("D4JP\2");
            }
            Socket second = kept(old.accept());
            second.getOutputStream().write((GREETING + HEARTBEAT + "M\0\0\0\1x").getBytes(ISO_8859_1));

            assertThat(read(second, 10)).isEqualTo(GREETING + HEARTBEAT);
            assertThat(Threads.resultOf(peer).receive(SOON)).containsExactly('x');
            second.close();
        }
    }

    @Test
    void silentAndDrippingClientsGoAndAnIdlePeerStays() throws IOException {
        System.setProperty(Settings.PEER_TIMEOUT, "1500");
        PeerListener listener = listen(CLEAR);
        Peer idle = connect(listener, CLEAR);
        Peer idleHere = nextAdmitted();
        Socket neverGreets = client(listener, "D4");
        client(listener, GREETING);
        Peer silent = nextAdmitted();
        Socket drip = client(listener, GREETING + "M\0\0\1\0");
        Peer dripping = nextAdmitted();
        var _ = Threads.start(() -> {
            while (true) {
                drip.getOutputStream().write(0);
                Threads.sleep(Duration.ofMillis(100));
            }
        });

        assertThat(lossOf(silent)).hasMessageContainingAll("silent for 1500 ms", Settings.PEER_TIMEOUT);
        assertThat(lossOf(dripping)).hasMessageContaining("silent");
        assertDropped(neverGreets);
        idle.send(new byte[] {2});
        assertThat(idleHere.receive(SOON)).containsExactly(2);
    }

    @Test
    void aFloodPushesOutItsOldestAndHoldsUpNoOther() throws IOException {
        PeerListener listener = listen(CLEAR);
        List<Socket> sockets = new ArrayList<>();
        for (int i = 0; i < Lobby.CAPACITY + 20; i++) {
            sockets.add(client(listener, ""));
        }
        assertServes(listener);
        for (Socket oldest : sockets.subList(0, 20)) {
            assertDropped(oldest);
        }
    }

    @Test
    void aFullListenerSaysSoAndHasRoomAgain() {
        PeerListener listener = PeerListener.start(doca, ANY_PORT, CLEAR, 1, admitted::add);
        Peer first = connect(listener, CLEAR);
        assertRefused(DocaException.class, () -> connect(listener, CLEAR), "all the peers that it takes");

        first.close();
        lossOf(nextAdmitted());
        assertServes(listener);
    }

    @Test
    void aSilentListenerEndsAConnectAtItsTimeout() throws IOException {
        try (ServerSocket mute = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
            InetSocketAddress address = (InetSocketAddress) mute.getLocalSocketAddress();
            assertRefused(DocaTimeoutException.class, () -> Peer.connect(doca, address, CLEAR, BRIEFLY), "No answer");
        }
    }
}
