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
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Clients that speak the frames by hand, and badly. */
class UnrulyClientsTest extends OnLoopback {
    private static final String GREETING = "D4JP\1";
    private static final String HEARTBEAT = "H\0\0\0\0";

    private final List<Socket> sockets = new ArrayList<>();

    @AfterEach
    void closeSockets() {
        sockets.forEach(Wire::close);
    }

    private Socket client(PeerListener listener, String bytes) throws IOException {
        Socket socket =
                new Socket(listener.address().getAddress(), listener.address().getPort());
        sockets.add(socket);
        socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
        return socket;
    }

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
    void junkAndOtherVersionsReachNoHandler() throws IOException {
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
    void messagesThatNobodyReceivesAreBounded() throws IOException {
        client(listen(CLEAR), GREETING + "M\0\0\0\0".repeat(16_385));
        assertThat(lossOf(nextAdmitted())).hasMessageContaining("over 1 MiB");
    }

    @Test
    void aClientThatDoesNotReadNeverBlocksASend() throws IOException {
        client(listen(CLEAR), GREETING);
        Peer deaf = nextAdmitted();
        assertRefused(
                IllegalStateException.class,
                () -> {
                    for (int i = 0; i < 10_000; i++) {
                        deaf.send(new byte[Wire.MAX_MESSAGE_BYTES]);
                    }
                },
                "over 1 MiB");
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
        for (int i = 0; i < Lobby.CAPACITY + 20; i++) {
            client(listener, "");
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
