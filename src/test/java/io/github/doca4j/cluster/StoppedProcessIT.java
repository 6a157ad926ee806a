package io.github.doca4j.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.MemoryDescriptor;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.rdma.Transfer;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.NeedsEmulator;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A client's process is stopped, as by Ctrl-Z or a debugger, and later goes on. */
class StoppedProcessIT extends OnLoopback {
    private Process child;

    @AfterEach
    void endTheChild() throws InterruptedException {
        if (child != null) {
            child.destroyForcibly().waitFor();
        }
    }

    private static Peer offerMemory(Doca doca, InetSocketAddress address) {
        Peer server = Peer.connect(doca, address, CLEAR, SOON);
        HostRdma rdma =
                HostRdma.builder(doca.dpaDevice()).allow(Access.REMOTE_WRITE).start();
        server.join(rdma.newConnection(), SOON);
        server.send(rdma.allocate(8, Access.REMOTE_WRITE).descriptor().toBytes());
        return server;
    }

    /** Has a pair of peers of its own beside the server, and says how each has fared once the server has gone. */
    public static void main(String[] port) {
        Doca doca = Doca.open();
        CompletableFuture<Peer> echo = new CompletableFuture<>();
        Peer inner = Peer.connect(
                doca,
                PeerListener.start(doca, ANY_PORT, CLEAR, 1, echo::complete).address(),
                CLEAR,
                SOON);
        CompletableFuture<Exception> loss = new CompletableFuture<>();
        offerMemory(doca, onLoopback(port[0])).onLost(loss::complete);
        System.out.println(loss.join().getMessage());
        Threads.sleep(Duration.ofMillis(600));
        inner.send(new byte[] {9});
        System.out.println("The inner pair passed " + echo.join().receive(SOON)[0]);
    }

    private void startChild(PeerListener listener, String... options) throws IOException {
        child = Child.java(StoppedProcessIT.class, options)
                .with(listener.address().getPort())
                .builder()
                .start();
    }

    private record Writer(HostRdma rdma, MemoryDescriptor offered, Supplier<Transfer<Void>> write) {}

    private Writer writerTo(Peer client) {
        HostRdma rdma = HostRdma.builder(doca.dpaDevice()).start();
        RdmaConnection connection = client.join(rdma.newConnection(), SOON);
        MemoryDescriptor offered = MemoryDescriptor.fromBytes(client.receive(SOON));
        RemoteMemory target = rdma.importMemory(offered);
        MemorySegment source = rdma.allocate(8).segment();
        return new Writer(rdma, offered, () -> rdma.write(connection, source, target, 0));
    }

    @Test
    @NeedsEmulator
    void itDelaysNoOtherClientOfTheFabric() throws IOException {
        PeerListener listener = listen(CLEAR);
        var _ = Threads.start(() -> offerMemory(doca, listener.address()));
        Writer toHealthy = writerTo(nextAdmitted());
        startChild(listener);
        Writer toStopped = writerTo(nextAdmitted());

        signal(child, "STOP");
        Transfer<Void> first = toStopped.write.get();
        Transfer<Void> second = toStopped.write.get();
        toStopped.rdma.importMemory(toStopped.offered);
        toHealthy.write.get().await(SOON);

        assertThat(first.isDone()).isFalse();
        signal(child, "CONT");
        first.await(SOON);
        second.await(SOON);
    }

    @Test
    void itBlamesNobodyForItsOwnPause() throws IOException {
        System.setProperty(Settings.PEER_TIMEOUT, "2000");
        startChild(listen(CLEAR), "-D" + Settings.PEER_TIMEOUT + "=1500");
        Peer client = nextAdmitted();
        writerTo(client);

        signal(child, "STOP");
        assertThat(lossOf(client)).hasMessageContaining("silent");
        signal(child, "CONT");

        assertThat(child.inputReader().lines())
                .anyMatch(line -> line.contains("this process was paused"))
                .contains("The inner pair passed 9");
    }
}
