import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Doca;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.cluster.PeerListener;
import io.github.doca4j.cluster.PeerSecurity;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.GpuStandIn;
import io.github.doca4j.gpi.ChannelSettings;
import io.github.doca4j.gpi.DomainSettings;
import io.github.doca4j.gpi.EndpointDescriptor;
import io.github.doca4j.gpi.Gpi;
import io.github.doca4j.gpi.GpiBind;
import io.github.doca4j.gpi.GpiChannel;
import io.github.doca4j.gpi.GpiDomain;
import io.github.doca4j.gpi.Gpu;
import io.github.doca4j.gpi.GpuHandle;
import io.github.doca4j.gpi.GpuMemory;
import io.github.doca4j.rdma.MemoryDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Two processes connect through GPI, and the emulator's GPU stand-in of one writes into the other's GPU memory. */
public final class GpiPeers {
    private static final Duration TIMEOUT = Duration.ofSeconds(60);
    private static final PeerSecurity SECURITY = PeerSecurity.clearOnLoopback();

    record End(GpuMemory memory, GpiBind bind, GpuHandle handle) {}

    private GpiPeers() {}

    static End connect(Doca doca, Peer peer) {
        Gpu gpu = Gpu.open(doca);
        Gpi gpi = Gpi.builder(doca.dpaDevice())
                .domains(1)
                .gidIndex(0)
                .errorMonitor(true)
                .start();
        GpiDomain domain = gpi.newDomain(
                DomainSettings.endpoints(1).binds(1).bindSize(4096).channels(1));
        GpuMemory memory = gpu.allocate(4096, GpuMemory.Placement.CPU_AND_GPU);
        GpiBind bind = domain.bind(memory, Access.REMOTE_READ, Access.REMOTE_WRITE);
        GpiChannel channel = domain.newChannel(gpu, ChannelSettings.entries(256).signals(1));

        peer.send(bind.export().toBytes());
        peer.send(channel.descriptor(0).toBytes());
        bind.attachPeer(0, MemoryDescriptor.fromBytes(peer.receive(TIMEOUT)));
        channel.connect(0, EndpointDescriptor.fromBytes(peer.receive(TIMEOUT)));
        // No kernel may start before the other end has connected too.
        peer.send(new byte[0]);
        peer.receive(TIMEOUT);
        GpuHandle handle = channel.takeGpuHandle();

        // cuLaunchKernel's kernelParams: the address of each argument's value.
        MemorySegment kernelParams = doca.allocate(ADDRESS, 2);
        kernelParams.setAtIndex(ADDRESS, 0, doca.allocateFrom(JAVA_LONG, handle.address()));
        kernelParams.setAtIndex(ADDRESS, 1, doca.allocateFrom(JAVA_LONG, bind.id()));
        return new End(memory, bind, handle);
    }

    static void write(Doca doca, InetSocketAddress reader) {
        Peer peer = Peer.connect(doca, reader, SECURITY, TIMEOUT);
        End end = connect(doca, peer);
        end.memory.segment().set(JAVA_LONG, 0, 42);
        GpuStandIn kernel = GpuStandIn.of(end.handle, TIMEOUT);
        kernel.put(new GpuStandIn.Transfer(0, end.bind, 0, end.bind, 64, 8));
        kernel.signal(0, 0, 1);
        kernel.flush();
    }

    static void read(Doca doca, InetSocketAddress address) throws Exception {
        CompletableFuture<Peer> client = new CompletableFuture<>();
        PeerListener listener = PeerListener.start(doca, address, SECURITY, 1, client::complete);
        Process writer = startWriter(listener.address().getPort());
        End end = connect(doca, client.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
        GpuStandIn.of(end.handle, TIMEOUT).awaitSignal(0, 1);
        System.out.println("Got " + end.memory.segment().get(JAVA_LONG, 64)); // prints Got 42
        System.out.println("The writer ended with " + writer.waitFor()); // prints The writer ended with 0
    }

    /** Runs this program again, with the port to connect to. */
    private static Process startWriter(int port) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-Dport=" + port, "-cp", System.getProperty("java.class.path")));
        command.add(System.getProperty("jdk.launcher.sourcefile", "GpiPeers"));
        return new ProcessBuilder(command).inheritIO().start();
    }

    public static void main(String[] arguments) throws Exception {
        if (!Emulator.isInUse()) {
            System.out.println("This example needs the emulator's GPU stand-in.");
            return;
        }
        InetSocketAddress address =
                new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.getInteger("port", 0));
        try (Doca doca = Doca.open()) {
            if (address.getPort() == 0) {
                read(doca, address);
            } else {
                write(doca, address);
            }
        }
    }
}
