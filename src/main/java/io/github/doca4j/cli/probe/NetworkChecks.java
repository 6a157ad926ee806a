package io.github.doca4j.cli.probe;

import static io.github.doca4j.cli.probe.Check.Trait.NOT_EMULATED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.QueuePair;
import io.github.doca4j.verbs.VerbsContext;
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
                    "verbs-attributes",
                    "the attributes that doca4j gives take a queue pair to READY_TO_SEND",
                    NetworkChecks::verbsAttributes));

    private record Loopback(Dpa dpa, Rdma sender, int connection, Rdma receiver) {
        static Loopback connect(Lab lab) {
            String chosen = lab.place.rdmaDevice();
            RdmaPort port =
                    chosen.isEmpty() ? RdmaPort.open(lab.dpa()) : RdmaPort.open(lab.dpa(), lab.doca.device(chosen));
            Rdma sender = start(lab, port);
            Rdma receiver = start(lab, port);
            RdmaConnection near = sender.newConnection();
            RdmaConnection far = receiver.newConnection();
            near.connect(far.descriptor());
            far.connect(near.descriptor());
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

    private static Outcome verbsAttributes(Lab lab) {
        if (!lab.isAtLeast("3.2")) {
            return Outcome.skipped("verbs on the DPA came with DOCA 3.2");
        }
        String chosen = lab.place.rdmaDevice();
        ProtectionDomain domain = VerbsContext.open(chosen.isEmpty() ? lab.device() : lab.doca.device(chosen))
                .newProtectionDomain();
        QueuePair pair = domain.queuePairBuilder(Completion.polled(domain.startDpa(Lab.app()), RING))
                .allow(Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC)
                .gidIndex(lab.place.gidIndex())
                .create();
        pair.connect(pair.descriptor());
        return Outcome.of(
                pair.state() == QueuePair.State.READY_TO_SEND, pair.state().toString());
    }
}
