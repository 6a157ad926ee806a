package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaMemory;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.Received;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.rdma.Transfer;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.QueuePair;
import io.github.doca4j.verbs.VerbsContext;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** RDMA and verbs, between two ends on one port. */
final class NetworkChecks {
    private static final int RING = 4;
    private static final String ADVICE = ". Check that the port is up, and try another --gid-index";

    static final List<Check> ALL = List.of(
            new Check(
                    "rdma-port",
                    "RDMA connects on the function that doca4j chooses, which is an SF on the Arm side",
                    lab -> Outcome.of(
                            true,
                            "it connected on "
                                    + Loopback.connect(lab).dpa.device().info())),
            new Check(
                    "rdma-write-back",
                    "a write with the flush flag sends a fresh store of 7, with no write-back before it",
                    NetworkChecks::writesBack,
                    NOT_EMULATED),
            new Check(
                    "receive-ack",
                    "receive_ack offers the ring's next buffer again, so 5 messages in 4 buffers leave [5, 2, 3, 4]",
                    NetworkChecks::receiveAck),
            new Check(
                    "cpu-to-dpa",
                    "a CPU's context connects to a DPA's, whose kernel sends the word 7 back with the immediate 0x1020304 plus one",
                    NetworkChecks::cpuToDpa),
            new Check(
                    "cpu-atomics",
                    "a CPU's atomics use the host's byte order, so 255 plus 1 is found as 256 and swapped for 3",
                    NetworkChecks::cpuAtomics),
            new Check(
                    "verbs-attributes",
                    "the attributes that doca4j gives take a queue pair to READY_TO_SEND",
                    NetworkChecks::verbsAttributes));

    private record Loopback(Dpa dpa, Rdma sender, int connection, Rdma receiver) {
        static Loopback connect(Lab lab) {
            RdmaPort port = openPort(lab);
            Rdma sender = start(lab, port);
            Rdma receiver = start(lab, port);
            RdmaConnection near = sender.newConnection();
            join(near, receiver.newConnection());
            return new Loopback(port.dpa(), sender, near.id(), receiver);
        }

        private static Rdma start(Lab lab, RdmaPort port) {
            return port.rdmaBuilder(Completion.polled(port.dpa(), 2 * RING))
                    .allow(Access.REMOTE_WRITE)
                    .receiveQueueSize(RING)
                    .gidIndex(lab.place.gidIndex())
                    .start();
        }
    }

    private NetworkChecks() {}

    private static RdmaPort openPort(Lab lab) {
        String chosen = lab.place.rdmaDevice();
        return chosen.isEmpty() ? RdmaPort.open(lab.dpa()) : RdmaPort.open(lab.dpa(), lab.doca.device(chosen));
    }

    private static HostRdma startOnCpu(Lab lab, RdmaPort port) {
        return HostRdma.builder(port.dpa().device())
                .allow(Access.REMOTE_ATOMIC)
                .gidIndex(lab.place.gidIndex())
                .start();
    }

    private static void join(RdmaConnection near, RdmaConnection far) {
        near.connect(far.descriptor());
        far.connect(near.descriptor());
    }

    private static Outcome writesBack(Lab lab) {
        Loopback loop = Loopback.connect(lab);
        RdmaPort port = loop.sender.port();
        HostMemory target = HostMemory.allocate(loop.dpa, Long.BYTES, Access.REMOTE_WRITE);
        RemoteMemory remote = port.importMemory(port.export(target));
        DeviceMmap local = DeviceMmap.register(loop.dpa, loop.dpa.upload(new long[] {1}));
        loop.dpa.call(
                "store_and_write",
                loop.dpa,
                loop.sender,
                loop.connection,
                remote,
                remote.address(),
                local,
                local.address(),
                7);
        Lab.within(Lab.PATIENCE, () -> target.segment().get(JAVA_LONG, 0) != 0);
        long word = target.segment().get(JAVA_LONG, 0);
        return Outcome.of(word == 7, word == 0 ? "nothing arrived" + ADVICE : word + " arrived");
    }

    private static Outcome receiveAck(Lab lab) {
        Loopback loop = Loopback.connect(lab);
        Dpa dpa = loop.dpa;
        HostMemory message = HostMemory.allocate(dpa, Long.BYTES);
        HostMemory buffers = HostMemory.allocate(dpa, RING * Long.BYTES);
        for (long slot = 0; slot < RING; slot++) {
            dpa.call("receive_word", dpa, loop.receiver, buffers, buffers.address() + slot * Long.BYTES);
        }
        for (long number = 1; number <= RING + 1; number++) {
            message.segment().set(JAVA_LONG, 0, number);
            dpa.call("send_word", dpa, loop.sender, loop.connection, message, message.address());
            if (!Lab.within(
                    Lab.PATIENCE, () -> dpa.call("ack_receive", dpa, loop.receiver, loop.receiver.completion()) == 1)) {
                return Outcome.of(false, "message " + number + " did not arrive" + (number == 1 ? ADVICE : ""));
            }
        }
        long[] held = buffers.segment().toArray(JAVA_LONG);
        return Outcome.of(Arrays.equals(held, new long[] {5, 2, 3, 4}), Arrays.toString(held));
    }

    private static Outcome cpuToDpa(Lab lab) {
        RdmaPort port = openPort(lab);
        Dpa dpa = port.dpa();
        Rdma kernel = Loopback.start(lab, port);
        HostRdma cpu = startOnCpu(lab, port);
        RdmaConnection toKernel = cpu.newConnection();
        RdmaConnection toCpu = kernel.newConnection();
        join(toKernel, toCpu);
        HostMemory inbox = HostMemory.allocate(dpa, Long.BYTES);
        dpa.call("receive_word", dpa, kernel, inbox, inbox.address());
        MemorySegment answer = cpu.allocate(Long.BYTES).segment();
        Transfer<Received> reply = cpu.receive(answer);
        MemorySegment request = cpu.allocate(Long.BYTES).segment();
        request.set(JAVA_LONG, 0, 7);
        cpu.send(toKernel, request, 0x1020304).await(Lab.PATIENCE);
        if (!Lab.within(
                Lab.PATIENCE,
                () -> dpa.call("answer_word", dpa, kernel, kernel.completion(), toCpu.id(), inbox, inbox.address())
                        == 1)) {
            return Outcome.of(false, "the kernel got nothing" + ADVICE);
        }
        int immediate = reply.await(Lab.PATIENCE).immediate().orElse(0);
        long word = answer.get(JAVA_LONG, 0);
        return Outcome.of(word == 7 && immediate == 0x1020305, "%d came back with %#x".formatted(word, immediate));
    }

    private static Outcome cpuAtomics(Lab lab) {
        RdmaPort port = openPort(lab);
        HostRdma near = startOnCpu(lab, port);
        HostRdma far = startOnCpu(lab, port);
        RdmaConnection connection = near.newConnection();
        join(connection, far.newConnection());
        RdmaMemory word = far.allocate(Long.BYTES, Access.REMOTE_ATOMIC);
        word.segment().set(JAVA_LONG, 0, 255);
        RemoteMemory remote = near.importMemory(word.descriptor());
        List<Long> seen = List.of(
                near.fetchAndAdd(connection, remote, 0, 1).await(Lab.PATIENCE),
                near.compareAndSwap(connection, remote, 0, 256, 3).await(Lab.PATIENCE),
                word.segment().get(JAVA_LONG, 0));
        return Outcome.of(seen.equals(List.of(255L, 256L, 3L)), "the word went through " + seen);
    }

    private static Outcome verbsAttributes(Lab lab) {
        if (!lab.isAtLeast("3.2")) {
            return Outcome.skipped("verbs on the DPA came with DOCA 3.2");
        }
        ProtectionDomain domain = VerbsContext.open(lab.verbsDevice()).newProtectionDomain();
        QueuePair pair = domain.queuePairBuilder(Completion.polled(domain.startDpa(Lab.app()), RING))
                .allow(Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC)
                .gidIndex(lab.place.gidIndex())
                .create();
        pair.connect(pair.descriptor());
        return Outcome.of(
                pair.state() == QueuePair.State.READY_TO_SEND, pair.state().toString());
    }
}
