package io.github.doca4j.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.Threads;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** 5,000 clients go through one listener, and each gets an RDMA context and memory of its own there. */
@Tag("soak")
class ListenerSoakIT extends OnLoopback {
    private static final int CLIENTS_HERE = 4_800;
    private static final int CHILDREN = 4;
    private static final int CLIENTS_OF_A_CHILD = 50;
    private static final int AT_ONCE = 8;
    private static final int MESSAGES = 20;
    private static final int PAGE_BYTES = 4096;
    private static final Duration PATIENTLY = Duration.ofSeconds(60);

    private final Set<Integer> servedWhole = ConcurrentHashMap.newKeySet();
    private final AtomicInteger lost = new AtomicInteger();

    private static boolean isCutOff(int client) {
        return client % 20 == 1;
    }

    /** It gets more than fits, and reads late. */
    private static boolean isSlow(int client) {
        return client % 50 == 2;
    }

    private static byte[] message(int client, int index) {
        return ByteBuffer.allocate(isSlow(client) ? Wire.MAX_MESSAGE_BYTES : 8)
                .putInt(client)
                .putInt(index)
                .array();
    }

    private static void sendAll(Peer peer, int client) {
        for (int i = 0; i < MESSAGES; i++) {
            peer.send(message(client, i), PATIENTLY);
        }
    }

    private static void receiveAll(Peer peer, int client) {
        for (int i = 0; i < MESSAGES; i++) {
            assertThat(ByteBuffer.wrap(peer.receive(PATIENTLY))).isEqualTo(ByteBuffer.wrap(message(client, i)));
        }
    }

    private void serve(Peer peer, Device device) {
        peer.onLost(_ -> lost.incrementAndGet());
        // The emulator opens one file for good when it first meets whole pages, so the first client must bring some.
        peer.own(HostRdma.builder(device).start())
                .register(peer.own(doca.nested()).allocate(PAGE_BYTES, PAGE_BYTES));
        int client = ByteBuffer.wrap(peer.receive(PATIENTLY)).getInt();
        sendAll(peer, client);
        receiveAll(peer, client);
        servedWhole.add(client);
    }

    private void visit(PeerListener listener, int client) {
        try (Peer server = Peer.connect(doca, listener.address(), CLEAR, PATIENTLY)) {
            server.send(message(client, 0));
            if (isCutOff(client)) {
                server.drop("is cut off", new IOException());
                lossOf(server);
                return;
            }
            Threads.sleep(Duration.ofMillis(isSlow(client) ? 100 : 0));
            receiveAll(server, client);
            sendAll(server, client);
        }
    }

    /** Clients that are in the middle of their conversation when their process is killed or stopped. */
    public static void main(String[] port) {
        Doca doca = Doca.open();
        for (int i = 0; i < CLIENTS_OF_A_CHILD; i++) {
            Peer.connect(doca, onLoopback(port[0]), CLEAR, PATIENTLY).send(message(-1, 0));
        }
        System.out.println("connected");
        Threads.sleep(Duration.ofMinutes(5));
    }

    private record Held(
            String resources, Map<String, Long> nativeObjects, int places, int threads, List<String> files) {}

    private Held held(PeerListener listener) {
        return new Held(
                doca.tree(),
                emulator().liveObjects(),
                listener.peerCount(),
                ManagementFactory.getThreadMXBean().getThreadCount() - threadsOfTheJdk(),
                openFiles());
    }

    /** {@return what each descriptor is open on} The JVM opens jars as it needs their classes, so those are left out. */
    private static List<String> openFiles() {
        List<String> targets = new ArrayList<>();
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                targets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
            } catch (IOException closedSince) {
                // That one was the listing's own.
            }
        }
        return targets.stream()
                .filter(target -> !target.endsWith(".jar"))
                .sorted()
                .toList();
    }

    /** The JDK keeps those that have waited for a child for a minute. */
    private static int threadsOfTheJdk() {
        return (int) Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("process reaper"))
                .count();
    }

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void theHealthyLoseNoMessageAndNothingStays() throws Exception {
        Device device = doca.dpaDevice();
        PeerListener listener = listen(CLEAR, peer -> serve(peer, device));
        // The first client makes the JDK and the emulator open what they keep.
        visit(listener, CLIENTS_HERE);
        eventually(() -> lost.get() == 1 && peerThreads() == 1);
        Held atFirst = held(listener);

        AtomicInteger next = new AtomicInteger();
        List<Future<?>> visitors = new ArrayList<>();
        for (int i = 0; i < AT_ONCE; i++) {
            visitors.add(Threads.start(() -> {
                for (int client; (client = next.getAndIncrement()) < CLIENTS_HERE; ) {
                    visit(listener, client);
                }
                return null;
            }));
        }
        List<Process> children = new ArrayList<>();
        try {
            for (int i = 0; i < CHILDREN; i++) {
                Process child = Child.java(ListenerSoakIT.class)
                        .with(listener.address().getPort())
                        .builder()
                        .start();
                children.add(child);
                assertThat(child.inputReader().readLine()).isEqualTo("connected");
                signal(child, i % 2 == 0 ? "STOP" : "KILL");
            }
            for (Future<?> visitor : visitors) {
                visitor.get();
            }
            // The stopped clients must be dropped for their silence, before their processes end.
            Threads.sleep(Link.longestSilence());
            eventually(() -> lost.get() == 1 + CLIENTS_HERE + CHILDREN * CLIENTS_OF_A_CHILD && peerThreads() == 1);
        } finally {
            for (Process child : children) {
                child.destroyForcibly().waitFor();
            }
        }

        assertThat(servedWhole)
                .isEqualTo(Set.copyOf(IntStream.rangeClosed(0, CLIENTS_HERE)
                        .filter(client -> !isCutOff(client))
                        .boxed()
                        .toList()));
        assertThat(warnings).noneMatch(warning -> warning.contains("The handler"));
        assertThat(held(listener)).isEqualTo(atFirst);
    }
}
