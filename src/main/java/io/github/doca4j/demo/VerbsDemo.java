package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Device;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.QueuePair;
import io.github.doca4j.verbs.RegionDescriptor;
import io.github.doca4j.verbs.VerbsContext;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Two queue pairs as peers, on which kernels send, write, read and add. */
final class VerbsDemo {
    private static final int BYTES = 4096;
    private static final Access[] REMOTE = {Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC};

    record End(Dpa dpa, QueuePair queuePair, Completion completion, long address, HostMemory memory) {
        static End create(ProtectionDomain domain, Dpa dpa, int gidIndex) {
            Completion completion = Completion.polled(dpa, 8);
            HostMemory memory = HostMemory.allocate(dpa, BYTES, REMOTE);
            return new End(
                    dpa,
                    domain.queuePairBuilder(completion)
                            .allow(REMOTE)
                            .gidIndex(gidIndex)
                            .create(),
                    completion,
                    memory.address(),
                    memory);
        }

        byte[] scramble() {
            byte[] bytes = new byte[BYTES];
            ThreadLocalRandom.current().nextBytes(bytes);
            memory.segment().copyFrom(MemorySegment.ofArray(bytes));
            return bytes;
        }

        byte[] bytes() {
            return memory.segment().toArray(JAVA_BYTE);
        }
    }

    interface Kernels {
        void postReceive(DeviceStruct<End> end, int length);

        int awaitReceive(DeviceStruct<End> end);

        int sendBytes(DeviceStruct<End> end, int length);

        int copyBytes(DeviceStruct<End> end, boolean toPeer, int key, long address, int length);

        int fetchAdd(DeviceStruct<End> end, int key, long address, long amount);
    }

    private VerbsDemo() {}

    static void run(Device device, Network network) {
        ProtectionDomain domain =
                VerbsContext.open(network.device(device).orElse(device)).newProtectionDomain();
        System.out.println("RDMA:    " + domain.device().info());
        Dpa dpa = domain.startDpa(Demos.app("verbs"));
        Kernels kernels = dpa.bind(Kernels.class);
        End near = End.create(domain, dpa, network.gidIndex());
        End far = End.create(domain, dpa, network.gidIndex());
        near.queuePair.connect(far.queuePair.descriptor());
        far.queuePair.connect(near.queuePair.descriptor());
        DeviceStruct<End> nearOnDpa = DeviceStruct.upload(dpa, "end", near);
        DeviceStruct<End> farOnDpa = DeviceStruct.upload(dpa, "end", far);
        RegionDescriptor region = domain.export(far.memory);

        byte[] sent = near.scramble();
        kernels.postReceive(farOnDpa, BYTES);
        requireSuccess(kernels.sendBytes(nearOnDpa, BYTES));
        requireSuccess(kernels.awaitReceive(farOnDpa));
        Demos.check(far.bytes(), sent, "a send of " + BYTES + " bytes met its receive");

        byte[] written = near.scramble();
        requireSuccess(kernels.copyBytes(nearOnDpa, true, region.key(), region.address(), BYTES));
        Demos.check(far.bytes(), written, "a write reached the peer's memory");

        byte[] held = far.scramble();
        requireSuccess(kernels.copyBytes(nearOnDpa, false, region.key(), region.address(), BYTES));
        Demos.check(near.bytes(), held, "a read brought it back");

        // Adapters differ in the byte order of atomics, and this amount reads the same in both.
        long amount = 0x0100000000000001L;
        far.memory.segment().set(JAVA_LONG, 0, amount);
        requireSuccess(kernels.fetchAdd(nearOnDpa, region.key(), region.address(), amount));
        Demos.check(
                List.of(
                        near.memory.segment().get(JAVA_LONG, 0),
                        far.memory.segment().get(JAVA_LONG, 0)),
                List.of(amount, 2 * amount),
                "an atomic fetched the old value and added to it");
    }

    private static void requireSuccess(int result) {
        if (result != 0) {
            throw new DocaException("A work request failed. Check that the port is up, and try another --gid-index.");
        }
    }
}
