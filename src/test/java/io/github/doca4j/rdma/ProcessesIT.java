package io.github.doca4j.rdma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Meeting;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Peers in processes of their own, as on separate hosts. */
class ProcessesIT extends DpaTest {
    @TempDir
    Path directory;

    static final class PingPong {
        private static final int ROUNDS = 50;
        private static final int SIZE = 256;

        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                play(doca, Meeting.of(arguments));
            }
        }

        static void play(Doca doca, Meeting meeting) {
            Peer peer = new Peer(doca, (ROUNDS + 1) * SIZE, builder -> builder.receiveQueueSize(64));
            RdmaConnection connection = peer.connect(meeting);
            byte[] opening = Meeting.pattern(2, SIZE);
            peer.buffer.write(0, meeting.rank() == 0 ? opening : new byte[SIZE]);
            for (int round = 1; round <= ROUNDS; round++) {
                peer.dpa.call("post_receive", peer.end, round * SIZE, SIZE);
            }
            meeting.barrier("ready", 2);
            peer.dpa
                    .launch(
                            "ping_pong",
                            Launch.threads(1),
                            peer.end,
                            connection.id(),
                            meeting.rank() == 0,
                            ROUNDS,
                            SIZE)
                    .await(SOON);

            byte[] expected = new byte[ROUNDS * SIZE];
            for (int i = 0; i < expected.length; i++) {
                expected[i] = (byte) (opening[i % SIZE] + 2 * (i / SIZE) + 1 - meeting.rank());
            }
            assertThat(peer.buffer.slice(SIZE).toByteArray()).isEqualTo(expected);
            meeting.barrier("done", 2);
        }
    }

    @Test
    void twoJvmsPlayPingPong() throws Exception {
        Meeting.run(directory, 2, PingPong.class, meeting -> PingPong.play(doca, meeting));
    }

    static final class AllToAll {
        private static final int PROCESSES = 4;
        private static final int SIZE = 20_000;

        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                play(doca, Meeting.of(arguments));
            }
        }

        /** The first half of the memory has a block from each rank, and the second one for each. */
        static void play(Doca doca, Meeting meeting) {
            int rank = meeting.rank();
            List<Integer> others = IntStream.range(0, PROCESSES)
                    .filter(other -> other != rank)
                    .boxed()
                    .toList();
            Peer peer = new Peer(doca, 2 * PROCESSES * SIZE, builder -> builder.maxConnections(others.size()));
            SyncEvent arrived = peer.dpa.newEvent(SyncEvent.Direction.REMOTE_TO_HOST);
            meeting.publish("memory", peer.port.export(peer.memory).toBytes());
            meeting.publish("event", peer.port.export(arrived).toBytes());
            Map<Integer, RdmaConnection> connections = new TreeMap<>();
            others.forEach(other -> connections.put(other, peer.rdma.newConnection()));
            connections.forEach((other, connection) ->
                    meeting.publish("for" + other, connection.descriptor().toBytes()));
            connections.forEach((other, connection) ->
                    connection.connect(ConnectionDescriptor.fromBytes(meeting.await(other, "for" + rank))));
            meeting.barrier("connected", PROCESSES);

            connections.forEach((other, connection) -> {
                long outgoing = (long) (PROCESSES + other) * SIZE;
                peer.buffer.write(outgoing, Meeting.pattern(10L * rank + other, SIZE));
                RemoteMemory memory =
                        peer.port.importMemory(MemoryDescriptor.fromBytes(meeting.await(other, "memory")));
                assertThat(peer.operate(
                                Peer.Operation.WRITE, connection, outgoing, memory, (long) rank * SIZE, SIZE, 0))
                        .isEqualTo(Peer.SENT);
                peer.dpa.call(
                        "signal_peer",
                        peer.end,
                        connection.id(),
                        peer.port.importEvent(EventDescriptor.fromBytes(meeting.await(other, "event"))),
                        true,
                        1);
            });
            arrived.awaitAtLeast(others.size(), Duration.ofMinutes(1));
            for (int other = 0; other < PROCESSES; other++) {
                assertThat(peer.buffer.read((long) other * SIZE, new byte[SIZE]))
                        .isEqualTo(other == rank ? new byte[SIZE] : Meeting.pattern(10L * other + rank, SIZE));
            }
            meeting.barrier("done", PROCESSES);
        }
    }

    @Test
    void fourProcessesExchangeAllToAll() throws Exception {
        Meeting.run(directory, AllToAll.PROCESSES, AllToAll.class, meeting -> AllToAll.play(doca, meeting));
    }

    /** Has no DPA. It sends a request, checks the reply, and stays until it is killed. */
    static final class Client {
        public static void main(String[] arguments) {
            Meeting meeting = Meeting.of(arguments);
            try (Doca doca = Doca.open()) {
                HostPeer cpu = new HostPeer(doca.device(doca.devices().getFirst()));
                cpu.fill(Meeting.pattern(4, HostPeer.BYTES));
                meeting.publish("memory", cpu.memory.descriptor().toBytes());
                cpu.connect(meeting);
                meeting.barrier("connected", 2);
                Transfer<Received> reply = cpu.rdma.receive(cpu.slice(2048, 2048));
                cpu.rdma.send(cpu.connection, cpu.slice(0, 2048));
                assertThat(reply.await(SOON).length()).isEqualTo(2048);
                meeting.publish("bytes", cpu.bytes());
                meeting.await(0, "the end");
            }
        }
    }

    @Test
    void aKernelAnswersACpuInAnotherProcessAndKeepsNothingOfItOnceItIsKilled() throws Exception {
        Process client = Meeting.start(directory, 1, Client.class);
        try {
            Meeting meeting = new Meeting(directory, 0);
            Peer peer = new Peer(doca, 2048);
            // An export starts the emulator's listener, which stays.
            peer.port.export(peer.memory);
            long before = sockets();
            RdmaConnection connection = peer.connect(meeting);
            RemoteMemory remote = peer.port.importMemory(MemoryDescriptor.fromBytes(meeting.await(1, "memory")));
            peer.dpa.call("post_receive", peer.end, 0, 2048);
            meeting.barrier("connected", 2);
            assertThat(peer.dpa.call("await_one", peer.end)).isEqualTo(2);
            assertThat(peer.operate(Peer.Operation.SEND, connection, remote, 0, 2048, 0))
                    .isEqualTo(Peer.SENT);
            byte[] request = Arrays.copyOf(Meeting.pattern(4, HostPeer.BYTES), 2048);
            assertThat(meeting.await(1, "bytes")).startsWith(request).endsWith(request);

            client.destroyForcibly().waitFor();
            peer.rdma.close();
            eventually(() -> sockets() <= before);
        } finally {
            client.destroyForcibly();
        }
    }

    private static long sockets() {
        return Arrays.stream(new File("/proc/self/fd").listFiles())
                .filter(ProcessesIT::isSocket)
                .count();
    }

    private static boolean isSocket(File descriptor) {
        try {
            return Files.readSymbolicLink(descriptor.toPath()).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }

    @Test
    void aCpuReadsADpasMemoryAndItsTasksFailOnceThatPeerIsKilled() throws Exception {
        Process server = Meeting.start(directory, 1, Server.class);
        try {
            Meeting meeting = new Meeting(directory, 0);
            HostPeer cpu = new HostPeer(doca.dpaDevice());
            cpu.connect(meeting);
            RemoteMemory remote = cpu.rdma.importMemory(MemoryDescriptor.fromBytes(meeting.await(1, "memory")));
            cpu.rdma.read(cpu.connection, remote, 0, cpu.memory.segment()).await(SOON);
            assertThat(cpu.bytes()).isEqualTo(Meeting.pattern(3, 4096));
            assertThat(cpu.rdma.compareAndSwap(cpu.connection, remote, 0, 0, 1).await(SOON))
                    .isEqualTo(cpu.memory.segment().get(JAVA_LONG, 0));

            Transfer<Received> reply = cpu.rdma.receive(cpu.slice(0, 8));
            Transfer<Void> untaken = cpu.rdma.send(cpu.connection, cpu.slice(8, 8));
            server.destroyForcibly().waitFor();
            assertRefused(DocaCallException.class, () -> untaken.await(SOON), "may be gone");
            assertRefused(DocaException.class, () -> reply.await(SOON), "has stopped", "may be gone");
        } finally {
            server.destroyForcibly();
        }
    }

    /** Offers 4 KiB until it is killed. */
    static final class Server {
        public static void main(String[] arguments) {
            Meeting meeting = Meeting.of(arguments);
            try (Doca doca = Doca.open()) {
                Peer peer = new Peer(doca, 4096);
                peer.buffer.write(0, Meeting.pattern(3, 4096));
                peer.connect(meeting);
                meeting.publish("memory", peer.port.export(peer.memory).toBytes());
                meeting.await(0, "the end");
            }
        }
    }

    @Test
    void aKernelReadsFromAPeerBeforeItComputesAndFailsOnceThatIsKilled() throws Exception {
        Process server = Meeting.start(directory, 1, Server.class);
        try {
            Meeting meeting = new Meeting(directory, 0);
            Peer peer = new Peer(doca, 4096);
            RdmaConnection connection = peer.connect(meeting);
            RemoteMemory remote = peer.port.importMemory(MemoryDescriptor.fromBytes(meeting.await(1, "memory")));
            byte[] data = Meeting.pattern(3, 4096);
            assertThat(peer.dpa.call("weigh_remote", peer.end, connection.id(), remote, remote.address(), data.length))
                    .isEqualTo(IntStream.range(0, data.length)
                            .mapToLong(i -> Byte.toUnsignedLong(data[i]) * (i + 1))
                            .sum());
            assertThat(peer.buffer.toByteArray()).isEqualTo(data);

            server.destroyForcibly().waitFor();
            assertThat(peer.operate(Peer.Operation.READ, connection, remote, 0, 8, 0))
                    .isEqualTo(Peer.SEND_ERROR);
            SyncEvent never = peer.dpa.newEvent(SyncEvent.Direction.REMOTE_TO_HOST);
            assertRefused(
                    DocaTimeoutException.class,
                    () -> never.awaitAtLeast(1, BRIEFLY),
                    "a request failed",
                    "peer is alive",
                    "GIDs");
        } finally {
            server.destroyForcibly();
        }
    }
}
