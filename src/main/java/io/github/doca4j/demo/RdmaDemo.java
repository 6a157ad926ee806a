package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.Device;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.RemoteEvent;
import io.github.doca4j.rdma.RemoteMemory;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Random;

/** Two contexts as peers: one kernel reads the other's memory, computes, writes back and signals. */
final class RdmaDemo {
    private static final int COUNT = 1024;
    private static final Access[] REMOTE = {Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC};

    record RemoteJob(
            Dpa dpa,
            Rdma rdma,
            Completion completion,
            RemoteEvent done,
            long localAddress,
            long remoteAddress,
            DeviceMmap local,
            RemoteMemory remote,
            int connection,
            int count) {}

    private RdmaDemo() {}

    private static Rdma startPeer(Device device, DpaApp app, Network network) {
        RdmaPort port = network.openPort(device.startDpa(app));
        return port.rdmaBuilder(Completion.polled(port.dpa(), 8))
                .allow(REMOTE)
                .gidIndex(network.gidIndex())
                .start();
    }

    static void run(Device device, Network network) {
        DpaApp app = Demos.app("rdma");
        Rdma owner = startPeer(device, app, network);
        Rdma worker = startPeer(device, app, network);
        System.out.println("RDMA:    " + worker.port().dpa().device().info());
        RdmaConnection ownerEnd = owner.newConnection();
        RdmaConnection workerEnd = worker.newConnection();
        ownerEnd.connect(workerEnd.descriptor());
        workerEnd.connect(ownerEnd.descriptor());

        int[] numbers = new Random().ints(COUNT, 0, 1000).toArray();
        HostMemory shared = HostMemory.allocate(owner.port().dpa(), COUNT * (long) Integer.BYTES, REMOTE);
        shared.segment().copyFrom(MemorySegment.ofArray(numbers));
        SyncEvent done = owner.port().dpa().newEvent(SyncEvent.Direction.REMOTE_TO_HOST);

        Dpa dpa = worker.port().dpa();
        RemoteMemory remote = worker.port().importMemory(owner.port().export(shared));
        RemoteEvent remoteDone = worker.port().importEvent(owner.port().export(done));
        DeviceMmap local = DeviceMmap.register(dpa, dpa.allocate(remote.byteSize()));
        RemoteJob job = new RemoteJob(
                dpa,
                worker,
                worker.completion(),
                remoteDone,
                local.address(),
                remote.address(),
                local,
                remote,
                workerEnd.id(),
                COUNT);
        dpa.launch("total_remotely", Launch.threads(1), DeviceStruct.upload(dpa, "remote_job", job))
                .await(Demos.TIMEOUT);
        done.awaitAtLeast(1, Demos.TIMEOUT);

        Arrays.parallelPrefix(numbers, Integer::sum);
        Demos.check(
                shared.segment().toArray(JAVA_INT),
                numbers,
                "a kernel read " + remote.byteSize()
                        + " bytes from its peer, wrote their running totals back and signalled");
    }
}
