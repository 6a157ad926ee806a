package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.cluster.Keys;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.cluster.PeerListener;
import io.github.doca4j.cluster.PeerSecurity;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KvServerLongIT extends DpaTest {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final PeerSecurity CLEAR = PeerSecurity.clearOnLoopback();

    /** Puts the same value for ever, so that it is in the middle of a request whenever it is killed. */
    static final class Restless {
        public static void main(String[] arguments) {
            Doca doca = Doca.open();
            var address = new InetSocketAddress(LOOPBACK, Integer.parseInt(arguments[0]));
            KvClient client = new KvClient(Peer.connect(doca, address, CLEAR, SOON), doca.device(arguments[1]), 0);
            int key = Integer.parseInt(arguments[2]);
            client.put(key, valueOf(key));
            System.out.println("busy");
            while (true) {
                client.put(key, valueOf(key));
            }
        }
    }

    /** What this JVM and its DPA process hold. */
    private record Usage(
            Map<String, Long> objects, String tree, long files, long threads, long mappings, long heapBytes) {}

    private Dpa dpa;
    private Device device;
    private KvServer server;
    private PeerListener listener;

    private static long valueOf(int key) {
        return 1000L + key;
    }

    @BeforeEach
    void startServer() {
        dpa = doca.dpaDevice().startDpa(Demos.app("kv"));
        RdmaPort port = RdmaPort.open(dpa);
        device = port.dpa().device();
        server = new KvServer(port, 0);
        listener = listen(CLEAR);
    }

    private PeerListener listen(PeerSecurity security) {
        return PeerListener.start(doca, new InetSocketAddress(LOOPBACK, 0), security, 16, server::serve);
    }

    private Peer connect() {
        return Peer.connect(doca, listener.address(), CLEAR, SOON);
    }

    private KvClient client(Peer peer) {
        return new KvClient(peer, device, 0);
    }

    @Test
    void theManualsClientPutsAValueOverTls(@TempDir Path directory) throws ClassNotFoundException {
        KvClient other = client(connect());
        other.put(7, 5);
        Keys keys = Keys.create(directory, "kv");
        int port = listen(keys.security()).address().getPort();

        String output = Child.java(Class.forName("PutValue"))
                .with("127.0.0.1", port, keys.file(), device.info().ibName())
                .env("KEY_PASSWORD", Keys.PASSWORD)
                .succeed();

        assertThat(output).contains("Key 7 had the value 5");
        assertThat(other.get(7)).isEqualTo(42);
    }

    @Test
    void aBadRequestHarmsNoOtherClient() {
        KvClient bystander = client(connect());
        KvClient careless = client(connect());
        careless.put(1, 11);
        assertRefused(IllegalArgumentException.class, () -> careless.put(KvServer.KEYS, 1), "no key 65536");
        assertRefused(IllegalArgumentException.class, () -> careless.get(-1), "no key -1");

        var answered = careless.rdma.receive(careless.reply);
        careless.rdma.send(careless.connection, MemorySegment.NULL);
        answered.await(SOON);
        assertThat(careless.reply.getAtIndex(JAVA_LONG, 0))
                .as("an empty request is refused")
                .isEqualTo(1);

        MemorySegment tooLong = careless.rdma.allocate(25).segment();
        assertRefused(
                DocaException.class,
                () -> careless.rdma.send(careless.connection, tooLong).await(SOON),
                "doca_rdma_task_send");
        assertThat(bystander.get(1)).isEqualTo(11);
    }

    @Test
    void aClientThatTakesNoRepliesIsHeldBackUntilItDoes() {
        KvClient deaf = client(connect());
        deaf.put(3, 33);
        deaf.request.copyFrom(MemorySegment.ofArray(new long[] {KvClient.GET, 3, 0}));
        var requests = Stream.generate(() -> deaf.rdma.send(deaf.connection, deaf.request))
                .limit(20)
                .toList();
        assertRefused(DocaTimeoutException.class, () -> requests.getLast().await(BRIEFLY), "did not end");
        assertThat(client(connect()).get(3)).isEqualTo(33);

        for (int i = 0; i < requests.size(); i++) {
            deaf.rdma.receive(deaf.reply.fill((byte) -1)).await(SOON);
            assertThat(deaf.reply.toArray(JAVA_LONG)).containsExactly(0, 33);
        }
    }

    @Test
    void aClientHearsThatTheServerHasGone() {
        Peer peer = connect();
        KvClient client = client(peer);
        client.put(1, 1);
        var never = client.rdma.receive(client.reply);
        listener.close();
        assertRefused(PeerLostException.class, () -> never.await(SOON), "has closed the connection");
    }

    @Test
    void theServerOutlives200ClientsAndStaysFlat() throws Exception {
        int warm = 40;
        int clients = 200;
        Usage before = null;
        for (int key = 0; key < clients; key++) {
            before = key == warm ? usage() : before;
            if (key % 25 == 10) {
                killInMidRequest(key);
            } else {
                visit(key);
            }
        }
        Usage after = usage();

        assertThat(after.objects).isEqualTo(before.objects);
        assertThat(after.tree).isEqualTo(before.tree);
        // A leak of one for each killed client would be 6, and the JVM has some threads and files that come and go.
        assertThat(after.files).isLessThanOrEqualTo(before.files + 2);
        assertThat(after.threads).isLessThanOrEqualTo(before.threads + 2);
        assertThat(after.mappings).isLessThan(before.mappings + (clients - warm) / 2);
        assertThat(after.heapBytes).isLessThan(before.heapBytes + (clients - warm) * 2048L);
        KvClient last = client(connect());
        assertThat(IntStream.range(0, clients)).allMatch(key -> last.get(key) == valueOf(key));
        assertThat(last.get(clients)).isZero();
    }

    /** Every third leaves with a request under way. */
    private void visit(int key) {
        try (Peer peer = connect()) {
            KvClient client = client(peer);
            assertThat(client.put(key, valueOf(key))).isZero();
            if (key % 3 == 0) {
                client.rdma.send(client.connection, client.request);
            }
        }
    }

    private void killInMidRequest(int key) throws IOException, InterruptedException {
        Process process = Child.java(Restless.class)
                .with(listener.address().getPort(), device.info().ibName(), key)
                .builder()
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(process.inputReader().readLine()).isEqualTo("busy");
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    private Usage usage() {
        eventually(() -> listener.peerCount() == 0
                && Thread.getAllStackTraces().keySet().stream()
                        .noneMatch(thread -> thread.getName().matches("doca4j-peer-(reader|writer|handler)")));
        System.gc();
        return new Usage(
                emulator().liveObjects(),
                dpa.tree(),
                processes().mapToLong(process -> count(process, "fd")).sum(),
                processes().mapToLong(process -> count(process, "task")).sum(),
                processes().mapToLong(KvServerLongIT::mappings).sum(),
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
    }

    private static Stream<Path> processes() {
        ProcessHandle self = ProcessHandle.current();
        return Stream.concat(Stream.of(self), self.children()).map(process -> Path.of("/proc/" + process.pid()));
    }

    private static long count(Path process, String directory) {
        return new File(process.toFile(), directory).list().length;
    }

    private static long mappings(Path process) {
        try {
            return Files.readAllLines(process.resolve("maps")).size();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
