import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Descriptor;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.emulator.GpuStandIn;
import io.github.doca4j.gpi.ChannelSettings;
import io.github.doca4j.gpi.DomainSettings;
import io.github.doca4j.gpi.EndpointDescriptor;
import io.github.doca4j.gpi.Gpi;
import io.github.doca4j.gpi.GpiBind;
import io.github.doca4j.gpi.GpiChannel;
import io.github.doca4j.gpi.GpiDomain;
import io.github.doca4j.gpi.Gpu;
import io.github.doca4j.gpi.GpuMemory;
import io.github.doca4j.rdma.ConnectionDescriptor;
import io.github.doca4j.rdma.EventDescriptor;
import io.github.doca4j.rdma.MemoryDescriptor;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.RemoteEvent;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.QueuePair;
import io.github.doca4j.verbs.QueuePairDescriptor;
import io.github.doca4j.verbs.RegionDescriptor;
import io.github.doca4j.verbs.VerbsContext;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Function;

/** Swaps saved descriptors of every kind with the peer. Through them, each side writes its first word to the other's second. */
record DescriptorChecks(Doca doca, Exchange exchange) {
    private static final Access[] ACCESS = {Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC};
    private static final int BYTES = 64;
    private static final int WORD = Long.BYTES;
    /** The value of WRITE in the kernel's enum of operations. */
    private static final int WRITE = 1;

    record RdmaEnd(Dpa dpa, Rdma rdma, Completion completion, long address, HostMemory memory) {}

    record VerbsEnd(Dpa dpa, QueuePair queuePair, Completion completion, long address, HostMemory memory) {}

    static void run(Doca doca, DpaApp rdma, DpaApp verbs, Exchange exchange) throws Exception {
        DescriptorChecks checks = new DescriptorChecks(doca, exchange);
        checks.rdma(rdma);
        checks.verbs(verbs);
        checks.gpi();
    }

    private void rdma(DpaApp app) throws Exception {
        RdmaPort port = RdmaPort.open(doca.dpaDevice().startDpa(app));
        Dpa dpa = port.dpa();
        Rdma rdma = port.rdmaBuilder(Completion.polled(dpa, 8)).allow(ACCESS).start();
        HostMemory memory = HostMemory.allocate(dpa, BYTES, ACCESS);
        SyncEvent signalled = dpa.newEvent(SyncEvent.Direction.REMOTE_TO_HOST);
        RdmaConnection connection = rdma.newConnection();
        connection.connect(swap("connection", connection.descriptor(), ConnectionDescriptor::fromBytes));
        RemoteMemory target = port.importMemory(swap("memory", port.export(memory), MemoryDescriptor::fromBytes));
        RemoteEvent event = port.importEvent(swap("event", port.export(signalled), EventDescriptor::fromBytes));
        var end = DeviceStruct.upload(dpa, "end", new RdmaEnd(dpa, rdma, rdma.completion(), memory.address(), memory));
        writeBothWays("RDMA", memory.segment(), () -> {
            dpa.call("operate", end, WRITE, connection.id(), 0, target, target.address() + WORD, WORD, 0);
            dpa.call("signal_peer", end, connection.id(), event, false, 9);
            ReleasedProgram.expect("a remote event", 9L, signalled.awaitAtLeast(9, ReleasedProgram.SOON));
        });
    }

    private void verbs(DpaApp app) throws Exception {
        ProtectionDomain domain = VerbsContext.open(doca.dpaDevice()).newProtectionDomain();
        Dpa dpa = domain.startDpa(app);
        Completion completion = Completion.polled(dpa, 8);
        HostMemory memory = HostMemory.allocate(dpa, BYTES, ACCESS);
        QueuePair pair = domain.queuePairBuilder(completion).allow(ACCESS).create();
        pair.connect(swap("queue-pair", pair.descriptor(), QueuePairDescriptor::fromBytes));
        RegionDescriptor target = swap("region", domain.export(memory), RegionDescriptor::fromBytes);
        var end = DeviceStruct.upload(dpa, "end", new VerbsEnd(dpa, pair, completion, memory.address(), memory));
        writeBothWays(
                "verbs",
                memory.segment(),
                () -> dpa.call("copy_bytes", end, true, target.key(), target.address() + WORD, WORD));
    }

    private void gpi() throws Exception {
        Gpu gpu = Gpu.open(doca);
        GpiDomain domain = Gpi.builder(doca.dpaDevice())
                .start()
                .newDomain(DomainSettings.endpoints(1).binds(1).bindSize(BYTES).channels(1));
        GpuMemory memory = gpu.allocate(BYTES, GpuMemory.Placement.CPU_AND_GPU);
        GpiBind bind = domain.bind(memory, Access.REMOTE_READ, Access.REMOTE_WRITE);
        GpiChannel channel = domain.newChannel(gpu, ChannelSettings.entries(8));
        bind.attachPeer(0, swap("bind", bind.export(), MemoryDescriptor::fromBytes));
        channel.connect(0, swap("endpoint", channel.descriptor(0), EndpointDescriptor::fromBytes));
        GpuStandIn kernel = GpuStandIn.of(channel.takeGpuHandle(), ReleasedProgram.SOON);
        writeBothWays("GPI", memory.segment(), () -> {
            kernel.put(new GpuStandIn.Transfer(0, bind, 0, bind, WORD, WORD));
            kernel.flush();
        });
    }

    private <D extends Descriptor> D swap(String name, D own, Function<byte[], D> load) throws Exception {
        byte[] saved = exchange.swap(name, own.toBytes());
        D loaded = load.apply(saved);
        ReleasedProgram.expect(name + " saves as it was loaded", true, Arrays.equals(saved, loaded.toBytes()));
        return loaded;
    }

    private void writeBothWays(String transport, MemorySegment memory, Runnable write) throws Exception {
        memory.set(JAVA_LONG, 0, exchange.self().hashCode());
        exchange.meet(transport + "-connected");
        write.run();
        exchange.meet(transport + "-written");
        ReleasedProgram.expect(
                "the peer's write by " + transport, (long) exchange.peer().hashCode(), memory.get(JAVA_LONG, WORD));
    }
}
