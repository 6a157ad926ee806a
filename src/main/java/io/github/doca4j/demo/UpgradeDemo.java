package io.github.doca4j.demo;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.demo.StreamDemo.Packet;
import io.github.doca4j.demo.StreamDemo.Total;
import io.github.doca4j.dpa.RequestStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.stream.IntStream;

/**
 * Replaces a stream's kernel while clients keep calling it. The new kernel adds more for each packet than the old one, so
 * each reply shows which kernel gave it, and whether that kernel had the total of all earlier requests.
 */
final class UpgradeDemo {
    private static final int CLIENTS = 4;
    private static final int BATCH = 50;
    private static final long LENGTH = 1000;

    /** What upgrade.c adds for a packet of that length. */
    private static final long LENGTH_ON_WIRE = LENGTH + 20;

    /** How many requests of each client both kernels must answer. */
    private static final int LEAST_REQUESTS = 5000;

    private record Version(Dpa dpa, DeviceBuffer table, RequestStream<Packet, Total> stream) {
        static Version start(Device device, DpaApp app) {
            Dpa dpa = device.startDpa(app);
            DeviceBuffer table = dpa.upload(new long[StreamDemo.FLOWS]);
            var stream = RequestStream.builder(dpa, "count_packet", Packet.class, Total.class);
            return new Version(dpa, table, stream.localStorage(table).start());
        }
    }

    /** Callers share its read lock, and the upgrade holds them back with the write lock. */
    private final ReadWriteLock gate = new ReentrantReadWriteLock();

    private Version current;

    /** Set when the demo ends early, so that the clients do too. */
    private volatile boolean isOver;

    private UpgradeDemo(Version first) {
        current = first;
    }

    static void run(Device device) {
        DpaApp newer = Demos.app("upgrade");
        UpgradeDemo demo = new UpgradeDemo(Version.start(device, Demos.app("stream")));
        try {
            demo.upgradeUnderLoad(device, newer);
        } finally {
            demo.isOver = true;
        }
    }

    private void upgradeUnderLoad(Device device, DpaApp newer) {
        Version old = current;
        List<Client> clients = IntStream.range(0, CLIENTS).mapToObj(Client::new).toList();
        Executor ownThread = work -> Thread.ofPlatform().daemon().start(work);
        List<CompletableFuture<Void>> load = clients.stream()
                .map(client -> CompletableFuture.runAsync(client::callUntilUpgraded, ownThread))
                .toList();
        for (int i = 0; i < CLIENTS; i++) {
            CompletableFuture.anyOf(clients.get(i).underWay, load.get(i)).join();
        }

        Version next = Version.start(device, newer);
        Duration pause = switchTo(next);
        old.dpa.close();
        load.forEach(CompletableFuture::join);

        System.out.println("Old kernel: " + old.stream.statistics());
        System.out.println("New kernel: " + next.stream.statistics());
        System.out.println("Callers were held back for " + pause.toMillis() + " ms.");
        check(clients, old, next);
    }

    /** {@return how long callers had to wait} */
    private Duration switchTo(Version next) {
        long start = System.nanoTime();
        gate.writeLock().lock();
        try {
            // The close returns once every accepted request is answered, so the table is final.
            current.stream.close();
            next.table.write(0, current.table.toLongArray());
            current = next;
        } finally {
            gate.writeLock().unlock();
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private List<Total> call(List<Packet> packets) {
        gate.readLock().lock();
        try {
            return current.stream.callAll(packets, Demos.TIMEOUT);
        } finally {
            gate.readLock().unlock();
        }
    }

    private static void check(List<Client> clients, Version old, Version next) {
        long byOld = clients.stream().mapToLong(client -> client.byOld).sum();
        long byNew = clients.stream().mapToLong(client -> client.byNew).sum();
        Demos.check(
                clients.stream().filter(client -> client.hasWrongReply).count(),
                0L,
                "each reply to %s clients continued its flow's total, first by the old rule and then by the new"
                        .formatted(CLIENTS));
        Demos.check(
                List.of(
                        old.stream.statistics().finished(),
                        next.stream.statistics().finished()),
                List.of(byOld, byNew),
                "no request was lost or repeated: the old kernel answered %s, and the new one %s"
                        .formatted(byOld, byNew));
        long[] totals = new long[StreamDemo.FLOWS];
        clients.forEach(client -> totals[client.flow] = client.byOld * LENGTH + client.byNew * LENGTH_ON_WIRE);
        Demos.check(next.table.toLongArray(), totals, "no count was lost: the new table holds those of both kernels");
    }

    /** Each client has a flow to itself, so it knows what every reply must be. */
    private final class Client {
        private final int flow;
        private final CompletableFuture<Boolean> underWay = new CompletableFuture<>();
        private long total;
        private long byOld;
        private long byNew;
        private boolean hasWrongReply;

        Client(int flow) {
            this.flow = flow;
        }

        void callUntilUpgraded() {
            List<Packet> packets = Collections.nCopies(BATCH, new Packet(flow, LENGTH));
            while (byNew < LEAST_REQUESTS && !hasWrongReply && !isOver) {
                call(packets).forEach(this::note);
                if (byOld >= LEAST_REQUESTS) {
                    underWay.complete(true);
                }
            }
        }

        private void note(Total reply) {
            long added = reply.bytes() - total;
            total = reply.bytes();
            if (added == LENGTH && byNew == 0) {
                byOld++;
            } else if (added == LENGTH_ON_WIRE) {
                byNew++;
            } else {
                hasWrongReply = true;
            }
        }
    }
}
