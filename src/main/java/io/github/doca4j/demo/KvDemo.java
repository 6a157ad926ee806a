package io.github.doca4j.demo;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.cluster.PeerListener;
import io.github.doca4j.cluster.PeerSecurity;
import io.github.doca4j.rdma.RdmaPort;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A key-value server on the DPA, and clients that come and go. They meet on loopback, and then talk by RDMA. */
final class KvDemo {
    private static final int WRITERS = 4;
    private static final int KEYS_EACH = 100;
    private static final PeerSecurity SECURITY = PeerSecurity.clearOnLoopback();

    private final InetSocketAddress address;
    private final String deviceName;
    private final int gidIndex;

    private KvDemo(InetSocketAddress address, String deviceName, int gidIndex) {
        this.address = address;
        this.deviceName = deviceName;
        this.gidIndex = gidIndex;
    }

    static void run(Device device, Network network) {
        RdmaPort port = network.openPort(device.startDpa(Demos.app("kv")));
        System.out.println("RDMA:    " + port.dpa().device().info());
        KvServer server = new KvServer(port, network.gidIndex());
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        try (PeerListener listener = PeerListener.start(device.doca(), anyPort, SECURITY, 2 * WRITERS, server::serve)) {
            new KvDemo(listener.address(), port.dpa().device().info().ibName(), network.gidIndex()).check();
        }
    }

    private void check() {
        long[] values = new Random().longs(WRITERS * KEYS_EACH).toArray();
        long[] before = IntStream.range(0, WRITERS)
                .parallel()
                .mapToObj(writer -> visit(client -> IntStream.range(writer * KEYS_EACH, (writer + 1) * KEYS_EACH)
                        .mapToLong(key -> client.put(key, values[key]))
                        .toArray()))
                .flatMapToLong(Arrays::stream)
                .toArray();
        Demos.check(
                before,
                new long[values.length],
                WRITERS + " clients with no DPA put " + values.length + " new keys in the DPA's memory, and left");
        Demos.check(
                visit(client ->
                        LongStream.range(0, values.length).map(client::get).toArray()),
                values,
                "another client got every value back");
    }

    /** A client has a {@link Doca} of its own, as it would on another host. */
    private long[] visit(Function<KvClient, long[]> work) {
        try (Doca doca = Doca.open()) {
            Peer server = Peer.connect(doca, address, SECURITY, Demos.TIMEOUT);
            return work.apply(new KvClient(server, doca.device(deviceName), gidIndex));
        }
    }
}
