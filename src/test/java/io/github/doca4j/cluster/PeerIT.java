package io.github.doca4j.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.Threads;
import java.io.File;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class PeerIT extends OnLoopback {
    private static final Duration FOR_EVER = Duration.ofDays(1);

    private static RdmaConnection join(Peer peer, RdmaPort port) {
        Completion completion = peer.own(Completion.polled(port.dpa(), 8));
        return peer.join(port.rdmaBuilder(completion).start().newConnection(), SOON);
    }

    private static int openFiles() {
        return new File("/proc/self/fd").list().length;
    }

    @Test
    void messagesArriveInOrderEvenAfterTheSenderHasClosed() {
        Peer client = connect(listen(CLEAR), CLEAR);
        Peer accepted = nextAdmitted();
        assertRefused(DocaTimeoutException.class, () -> accepted.receive(BRIEFLY), "no message");
        assertRefused(IllegalArgumentException.class, () -> client.send(new byte[65_537]), "64 KiB");
        AtomicInteger ownCallbacks = new AtomicInteger();
        client.onLost(_ -> ownCallbacks.incrementAndGet());
        client.send(new byte[65_536]);
        client.send(new byte[0]);
        client.close();

        assertThat(accepted.receive(SOON)).hasSize(65_536);
        assertThat(accepted.receive(SOON)).isEmpty();
        assertRefused(PeerLostException.class, () -> accepted.receive(FOR_EVER), "has closed the connection");
        assertThat(ownCallbacks).hasValue(0);
    }

    /** Connects, and waits to be killed. */
    public static void main(String[] port) {
        Peer.connect(Doca.open(), onLoopback(port[0]), CLEAR, SOON).receive(FOR_EVER);
    }

    @Test
    void aKilledPeerEndsTheWaitsThatAreTiedToIt() throws Exception {
        Process child = Child.java(PeerIT.class)
                .with(listen(CLEAR).address().getPort())
                .builder()
                .start();
        try {
            Dpa dpa = start("rdma");
            Peer peer = nextAdmitted();
            SyncEvent tied = peer.own(dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST));
            Future<?> wait = Threads.start(() -> {
                assertRefused(PeerLostException.class, () -> tied.awaitAtLeast(1, FOR_EVER), "SyncEvent", "killed");
                return null;
            });
            child.destroyForcibly();

            Threads.resultOf(wait);
            assertThat(lossOf(peer)).hasMessageContaining("killed");
            assertThat(dpa.tree()).doesNotContain("SyncEvent");
            DeviceBuffer late = dpa.allocate(8);
            assertRefused(PeerLostException.class, () -> peer.own(late), "killed");
            assertThat(late.isOpen()).isFalse();
        } finally {
            child.destroyForcibly().waitFor();
        }
    }

    @Test
    void aLossEndsATransferOfTheCpuAndItsFuture() {
        Peer client = connect(listen(CLEAR, peer -> admitted.add(joinedFromCpu(peer))), CLEAR);
        HostRdma rdma = client.own(HostRdma.builder(doca.dpaDevice()).start());
        client.join(rdma.newConnection(), SOON);
        var receive = rdma.receive(rdma.allocate(8).segment());
        var future = receive.toFuture();
        nextAdmitted().close();

        assertRefused(PeerLostException.class, () -> receive.await(SOON), "has closed");
        assertThat(future).failsWithin(SOON).withThrowableThat().withCauseInstanceOf(PeerLostException.class);
    }

    private Peer joinedFromCpu(Peer peer) {
        peer.join(peer.own(HostRdma.builder(doca.dpaDevice()).start()).newConnection(), SOON);
        return peer;
    }

    @Test
    void waitsEndWhileALaunchStillHoldsUpTheClose() {
        Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Apps.source("threads"), Apps.source("lifecycle")));
        Peer client = connect(listen(CLEAR), CLEAR);
        Peer peer = nextAdmitted();
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        SyncEvent done = peer.own(dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST));
        Launched held = dpa.launch(
                "touch", Launch.threads(1).after(gate, 1).thenAdd(done, 1), peer.own(dpa.upload(new byte[64])));
        client.close();

        assertRefused(PeerLostException.class, () -> held.await(SOON), "has closed");
        assertRefused(PeerLostException.class, () -> done.awaitAtLeast(1, SOON), "has closed");
        gate.set(1);
        lossOf(peer);
        assertThat(dpa.tree()).doesNotContain("DeviceBuffer");
    }

    @Test
    void aHandlerThatThrowsDropsOnlyItsClient() {
        RdmaPort port = RdmaPort.open(start("rdma"));
        PeerListener listener = listen(CLEAR, peer -> join(peer, port));
        Peer confused = connect(listener, CLEAR);
        confused.send(new byte[] {1, 2, 3});

        lossOf(confused);
        assertThat(join(connect(listener, CLEAR), port).isConnected()).isTrue();
        eventually(() -> warnings.stream().anyMatch(warning -> warning.contains("The handler of Peer")));
    }

    @Test
    void aServerStaysFlatOver200Clients() {
        RdmaPort port = RdmaPort.open(start("rdma"));
        PeerListener listener = listen(CLEAR, peer -> join(peer, port));
        Runnable settle = () -> eventually(() -> listener.peerCount() == 0 && peerThreads() == 1);
        try (Peer first = connect(listener, CLEAR)) {
            join(first, port);
        }
        settle.run();
        String resources = doca.tree();
        int files = openFiles();

        for (int i = 0; i < 200; i++) {
            try (Peer client = connect(listener, CLEAR)) {
                switch (i % 3) {
                    case 0 -> assertThat(join(client, port).isConnected()).isTrue();
                    case 1 -> client.receive(SOON);
                    default -> client.drop("goes without a goodbye", new AssertionError());
                }
            }
        }

        settle.run();
        assertThat(doca.tree()).isEqualTo(resources);
        eventually(() -> openFiles() <= files);
    }

    @Test
    void closingTheScopeEndsEveryThreadAndFreesThePort() {
        PeerListener listener = listen(CLEAR, peer -> peer.receive(FOR_EVER));
        connect(listener, CLEAR);
        assertRefused(
                DocaException.class,
                () -> PeerListener.start(doca, listener.address(), CLEAR, 1, _ -> {}),
                "free port");
        doca.close();

        assertThat(peerThreads()).isZero();
        try (Doca again = Doca.open()) {
            assertThat(PeerListener.start(again, listener.address(), CLEAR, 1, _ -> {})
                            .address())
                    .isEqualTo(listener.address());
        }
    }
}
