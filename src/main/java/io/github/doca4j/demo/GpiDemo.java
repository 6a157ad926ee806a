package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.DocaException;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.GpuStandIn;
import io.github.doca4j.gpi.ChannelSettings;
import io.github.doca4j.gpi.DomainSettings;
import io.github.doca4j.gpi.Gpi;
import io.github.doca4j.gpi.GpiBind;
import io.github.doca4j.gpi.GpiChannel;
import io.github.doca4j.gpi.GpiDomain;
import io.github.doca4j.gpi.Gpu;
import io.github.doca4j.gpi.GpuHandle;
import io.github.doca4j.gpi.GpuMemory;
import java.lang.foreign.MemorySegment;
import java.util.Random;

/** Two GPI instances as peers. On the emulator, the GPU stand-in writes and reads through their connection. */
final class GpiDemo {
    private static final int BYTES = 4096;

    private record Peer(MemorySegment memory, GpiBind bind, GpiChannel channel) {
        static Peer start(Gpi gpi, Gpu gpu) {
            GpiDomain domain = gpi.newDomain(
                    DomainSettings.endpoints(1).binds(2).bindSize(BYTES).channels(1));
            GpuMemory memory = gpu.allocate(BYTES, GpuMemory.Placement.CPU_AND_GPU);
            return new Peer(
                    memory.segment(),
                    domain.bind(memory, Access.REMOTE_READ, Access.REMOTE_WRITE),
                    domain.newChannel(
                            gpu, ChannelSettings.entries(64).counters(1).signals(1)));
        }

        void connect(Peer other) {
            bind.attachPeer(0, other.bind.export());
            channel.connect(0, other.channel.descriptor(0));
        }

        int[] scramble() {
            int[] words = new Random().ints(BYTES / Integer.BYTES).toArray();
            memory.copyFrom(MemorySegment.ofArray(words));
            return words;
        }
    }

    private GpiDemo() {}

    private static Gpi startGpi(Device device, Network network) {
        return Gpi.builder(device)
                .domains(1)
                .gidIndex(network.gidIndex())
                .port(1)
                .errorMonitor(true)
                .start();
    }

    /** On the DPU's Arm side, RDMA runs on an SF, which has the PCI address of its PF. */
    private static Device withRdma(Device device) {
        DeviceInfo info = device.info();
        if (!info.isArmSide() || info.functionType() != DeviceInfo.FunctionType.PF) {
            return device;
        }
        return device.doca().devices().stream()
                .filter(other -> other.functionType() == DeviceInfo.FunctionType.SF
                        && other.pciAddress().equals(info.pciAddress()))
                .findFirst()
                .map(device.doca()::device)
                .orElseThrow(() -> new DocaException(
                        info + " has no SF for RDMA. Create one with mlnx-sf, or name one with --rdma-device."));
    }

    static void run(Device dpaDevice, Network network) {
        Device device = network.device(dpaDevice).orElseGet(() -> withRdma(dpaDevice));
        // First, so that an install without GPI is reported as that, and not as one without a GPU.
        Gpi nearGpi = startGpi(device, network);
        Gpu gpu = Gpu.open(device.doca());
        System.out.println("GPU:     " + gpu.pciAddress());
        Peer near = Peer.start(nearGpi, gpu);
        Peer far = Peer.start(startGpi(device, network), gpu);
        near.connect(far);
        far.connect(near);
        GpuHandle nearHandle = near.channel.takeGpuHandle();
        GpuHandle farHandle = far.channel.takeGpuHandle();
        if (!Emulator.isInUse()) {
            System.out.println(
                    "Two peers are connected. No data was moved: on hardware that takes a CUDA kernel of yours.");
            return;
        }
        GpuStandIn kernel = GpuStandIn.of(nearHandle, Demos.TIMEOUT);
        GpuStandIn.Transfer all = new GpuStandIn.Transfer(0, near.bind, 0, near.bind, 0, BYTES);

        int[] written = near.scramble();
        kernel.put(all);
        kernel.signal(0, 0, 1);
        GpuStandIn.of(farHandle, Demos.TIMEOUT).awaitSignal(0, 1);
        Demos.check(
                far.memory.toArray(JAVA_INT),
                written,
                "the GPU stand-in put " + BYTES + " bytes in the peer's memory, and signalled");

        int[] held = far.scramble();
        kernel.get(all, 0);
        kernel.awaitCounter(0, 1);
        Demos.check(near.memory.toArray(JAVA_INT), held, "it got " + BYTES + " other bytes back");
    }
}
