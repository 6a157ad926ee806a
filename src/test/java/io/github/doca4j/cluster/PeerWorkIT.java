package io.github.doca4j.cluster;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.Received;
import io.github.doca4j.rdma.Transfer;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** The five rules of work in flight, for messages to a peer. */
class PeerWorkIT extends OnLoopback {
    /** As many of the largest messages as the other end has room for. */
    private static final int FITTING = Inbox.CAPACITY / Inbox.weightOf(new byte[Wire.MAX_MESSAGE_BYTES]);

    private static final String GREETING = "D4JP\2";
    private static final String FIRST_HEARTBEAT = "H\0\0\0\20" + "\0".repeat(16);

    private static void send(Peer peer, int first, int end) {
        for (int i = first; i < end; i++) {
            byte[] message = new byte[Wire.MAX_MESSAGE_BYTES];
            message[0] = (byte) i;
            peer.send(message);
        }
    }

    private static void assertReceives(Peer peer, int count) {
        for (int i = 0; i < count; i++) {
            assertThat(peer.receive(SOON)[0]).isEqualTo((byte) i);
        }
    }

    private record Deaf(Peer peer, Socket farEnd) {}

    /** {@return a peer whose listener lets it in, and then confirms nothing} */
    private Deaf connectToDeaf() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, ANY_PORT.getAddress())) {
            Future<Peer> peer = Threads.start(
                    () -> Peer.connect(doca, (InetSocketAddress) server.getLocalSocketAddress(), CLEAR, SOON));
            Socket farEnd = kept(server.accept());
            farEnd.getOutputStream().write((GREETING + FIRST_HEARTBEAT).getBytes(ISO_8859_1));
            return new Deaf(Threads.resultOf(peer), farEnd);
        }
    }

    @Test
    void aCloseDeliversAllAlthoughTheOtherProgramHasReceivedNothing() {
        Peer client = connect(listen(CLEAR), CLEAR);
        send(client, 0, FITTING);
        client.close();

        Peer accepted = nextAdmitted();
        assertThat(lossOf(accepted)).hasMessageContaining("has closed");
        assertReceives(accepted, FITTING);
    }

    @Test
    void aCloseSaysAtItsDeadlineHowManyMessagesAreLeft() throws IOException {
        Peer peer = connectToDeaf().peer;
        send(peer, 0, 3);
        assertRefused(CloseException.class, () -> peer.close(BRIEFLY), "cancelled 3 messages");
    }

    /** Sends, and exits without closing anything. */
    public static void main(String[] port) {
        send(Peer.connect(Doca.open(), onLoopback(port[0]), CLEAR, SOON), 0, FITTING);
    }

    @Test
    void aNormalExitDeliversToo() {
        Child.java(PeerWorkIT.class).with(listen(CLEAR).address().getPort()).succeed();
        assertReceives(nextAdmitted(), FITTING);
    }

    @Test
    void aLossDuringACloseFailsThatCloseAndNoOtherPeer() throws IOException {
        Peer bystander = connect(listen(CLEAR), CLEAR);
        Deaf deaf = connectToDeaf();
        send(deaf.peer, 0, 2);
        var _ = Threads.start(() -> {
            eventually(() -> !deaf.peer.isOpen());
            deaf.farEnd.close();
            return null;
        });

        assertRefused(CloseException.class, deaf.peer::close, "2 messages may not have reached it");
        send(bystander, 0, 1);
        bystander.close();
        assertReceives(nextAdmitted(), 1);
    }

    @Test
    void aLossSaysOnceWhatItHasCost() throws IOException {
        Deaf deaf = connectToDeaf();
        send(deaf.peer, 0, 2);
        deaf.farEnd.close();

        assertThat(lossOf(deaf.peer)).hasMessageContaining("2 messages may not have reached it");
        assertThat(warnings)
                .filteredOn(warning -> warning.contains("2 messages"))
                .hasSize(1);
        deaf.peer.close();
    }

    @Test
    void aClientThatGoesDuringTheServersCloseDoesNotFailIt() throws IOException {
        PeerListener listener = listen(CLEAR);
        Socket deaf = client(listener, GREETING);
        send(nextAdmitted(), 0, 1);
        var _ = Threads.start(() -> {
            eventually(() -> !listener.isOpen());
            deaf.close();
            return null;
        });

        listener.close();
        assertThat(warnings).anyMatch(warning -> warning.contains("1 message may not have reached it"));
    }

    private record Reply(Transfer<Received> arrival, MemorySegment memory) {}

    private Reply expectReply(Peer peer) {
        HostRdma rdma = peer.own(HostRdma.builder(doca.dpaDevice()).start());
        MemorySegment memory = rdma.allocate(8).segment();
        Reply reply = new Reply(rdma.receive(memory), memory);
        peer.join(rdma.newConnection(), SOON);
        return reply;
    }

    private void replyAndClose(Peer peer) {
        HostRdma rdma = peer.own(HostRdma.builder(doca.dpaDevice()).start());
        RdmaConnection connection = peer.join(rdma.newConnection(), SOON);
        MemorySegment answer = rdma.allocate(8).segment();
        answer.set(JAVA_LONG, 0, 42);
        rdma.send(connection, answer).await(SOON);
        peer.close();
    }

    @Test
    void aResultCanBeReadAfterTheGoodbyeUntilThisEndCloses() {
        Peer server = connect(listen(CLEAR, this::replyAndClose), CLEAR);
        Reply reply = expectReply(server);
        lossOf(server);

        reply.arrival.await(SOON);
        assertThat(reply.memory.get(JAVA_LONG, 0)).isEqualTo(42);
        assertThat(server.tree()).doesNotContain("HostRdma");
        server.close();
        assertThat(reply.memory.scope().isAlive()).isFalse();
    }

    @Test
    void aHandlerCanReadItTooUntilItReturns() {
        CompletableFuture<Reply> expected = new CompletableFuture<>();
        CountDownLatch wasRead = new CountDownLatch(1);
        PeerListener listener = listen(CLEAR, client -> {
            Reply reply = expectReply(client);
            lossOf(client);
            expected.complete(reply);
            Threads.await(wasRead, SOON);
        });
        replyAndClose(connect(listener, CLEAR));

        MemorySegment memory = Threads.resultOf(expected).memory;
        assertThat(memory.get(JAVA_LONG, 0)).isEqualTo(42);
        assertThat(listener.peerCount()).isZero();
        wasRead.countDown();
        eventually(() -> !memory.scope().isAlive() && listener.tree().lines().count() == 1);
    }

    @Test
    void aSlowReaderHoldsItsSenderBackAndStays() {
        Peer client = connect(listen(CLEAR), CLEAR);
        Peer slow = nextAdmitted();
        send(client, 0, FITTING);
        assertRefused(
                DocaTimeoutException.class, () -> client.send(new byte[Wire.MAX_MESSAGE_BYTES], BRIEFLY), "no room");

        Future<?> rest = Threads.start(() -> {
            send(client, FITTING, 100);
            return null;
        });
        assertReceives(slow, 100);
        Threads.resultOf(rest);
        assertRefused(DocaTimeoutException.class, () -> slow.receive(Duration.ZERO), "no message");
    }

    @Test
    void aSenderThatIsHeldBackHearsOfTheLoss() {
        Peer client = connect(listen(CLEAR), CLEAR);
        send(client, 0, FITTING);
        var _ = Threads.start(() -> {
            nextAdmitted().close();
            return null;
        });
        assertRefused(
                PeerLostException.class,
                () -> client.send(new byte[Wire.MAX_MESSAGE_BYTES], Duration.ofDays(1)),
                "has closed");
    }
}
