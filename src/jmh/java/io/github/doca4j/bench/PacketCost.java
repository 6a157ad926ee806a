package io.github.doca4j.bench;

import static io.github.doca4j.bench.Context.TIMEOUT;
import static io.github.doca4j.bench.Context.require;

import com.sun.management.ThreadMXBean;
import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.FrameBatch;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.packets.SendQueue;
import io.github.doca4j.packets.Steering;
import io.github.doca4j.packets.Traffic;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Packet handlers with the default settings and 64-byte frames, beside a verbs loop in C. It prints as Probes does. */
final class PacketCost {
    private static final int DEPTH = 256;
    private static final int FRAME_BYTES = 64;
    private static final int BURST = 8192;
    private static final int BURSTS_IN_A_SLICE = 2;
    private static final int FRAMES_IN_A_SLICE = BURST * BURSTS_IN_A_SLICE;
    private static final int SLICES = 51;
    private static final int WARM_UP_SLICES = 12;

    // An EtherType for each of the three, so that all can be steered at once.
    private static final int REFLECTED = 0x88b5;
    private static final int BY_HAND = 0x88b6;
    private static final int GIVEN = 0x88b7;

    record Loop(
            ReceiveQueue receiveQueue,
            SendQueue sendQueue,
            Completion arrivals,
            Completion departures,
            long address,
            Mmap memory,
            int depth,
            int stride) {}

    private final Emulator emulator;
    private final EthernetPort port;
    private final Wire wire;
    private final FrameBatch received = new FrameBatch();

    private PacketCost(Emulator emulator, Device device) {
        this.emulator = emulator;
        port = EthernetPort.open(device, DpaApp.load(Built.file("libbench_packets.so")));
        wire = emulator.wire(device);
    }

    public static void main(String[] arguments) {
        try (Emulator emulator = Emulator.open();
                Doca doca = Doca.open()) {
            PacketCost cost = new PacketCost(emulator, doca.dpaDevice());
            cost.compareWithC();
            cost.giveToHost();
        }
    }

    private static ByteBuffer burst(int etherType) {
        ByteBuffer frames = ByteBuffer.allocateDirect(BURST * (Integer.BYTES + Long.BYTES + FRAME_BYTES));
        for (int i = 0; i < BURST; i++) {
            frames.putInt(FRAME_BYTES).putLong(0);
            frames.putShort((short) 0x0200).putInt(i).putShort((short) 0x0200).putInt(~i);
            frames.putShort((short) etherType).put(new byte[FRAME_BYTES - 14]);
        }
        return frames;
    }

    private DeviceStruct<Loop> startLoop() {
        ReceiveQueue in =
                ReceiveQueue.builder(port, Completion.polled(port.dpa(), DEPTH)).create();
        SendQueue out = SendQueue.builder(port, Completion.polled(port.dpa(), DEPTH))
                .buffers(in.buffers())
                .create();
        DeviceStruct<Loop> loop = DeviceStruct.upload(
                port.dpa(),
                "loop",
                new Loop(
                        in, out, in.completion(), out.completion(), in.buffers().address(), in.buffers(), DEPTH, (int)
                                in.bufferBytes()));
        port.dpa().call("post_all", loop);
        Steering.start(Traffic.etherType(BY_HAND), List.of(in));
        return loop;
    }

    /** The two take turns, so that both meet the same load of the machine. */
    private void compareWithC() {
        wire.keepFrames(false);
        PacketHandler handler = PacketHandler.builder(port, "reflect", Traffic.etherType(REFLECTED))
                .start();
        DeviceStruct<Loop> loop = startLoop();
        ByteBuffer forHandler = burst(REFLECTED);
        ByteBuffer forLoop = burst(BY_HAND);
        double[] ours = new double[SLICES];
        double[] theirs = new double[SLICES];
        for (int i = -WARM_UP_SLICES; i < SLICES; i++) {
            ours[Math.max(0, i)] = timeReflecting(forHandler);
            Launched byHand = port.dpa().launch("reflect_by_hand", Launch.threads(1), loop, FRAMES_IN_A_SLICE);
            theirs[Math.max(0, i)] = timeReflecting(forLoop);
            byHand.await(TIMEOUT);
        }
        handler.close();
        require(handler.statistics().sent() * 2 == wire.sent(), "a packet handler");
        System.out.println("packets.handler " + Samples.median(ours));
        System.out.println("packets.loopC " + Samples.median(theirs));
    }

    /** {@return the nanoseconds for each frame, from the wire to the wire} */
    private double timeReflecting(ByteBuffer burst) {
        long expected = wire.sent() + FRAMES_IN_A_SLICE;
        long start = System.nanoTime();
        for (int i = 0; i < BURSTS_IN_A_SLICE; i++) {
            wire.feed(burst.rewind(), TIMEOUT);
        }
        while (wire.sent() < expected) {
            require(System.nanoTime() - start < TIMEOUT.toNanos(), "the wire");
            LockSupport.parkNanos(20_000);
        }
        return (double) (System.nanoTime() - start) / FRAMES_IN_A_SLICE;
    }

    private void giveToHost() {
        PacketHandler handler =
                PacketHandler.builder(port, "give", Traffic.etherType(GIVEN)).start();
        ByteBuffer burst = burst(GIVEN);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        double[] nanos = new double[SLICES];
        for (int i = 0; i < WARM_UP_SLICES; i++) {
            timeReceiving(handler, burst);
        }
        long allocated = threads.getTotalThreadAllocatedBytes();
        for (int i = 0; i < SLICES; i++) {
            nanos[i] = timeReceiving(handler, burst);
        }
        double bytes = (double) (threads.getTotalThreadAllocatedBytes() - allocated) / SLICES / FRAMES_IN_A_SLICE;
        emulator.startTrace();
        timeReceiving(handler, burst);
        System.out.println("packets.toHost " + Samples.median(nanos));
        System.out.println("packets.toHost.bytes " + bytes);
        System.out.println("packets.callsPerMillion " + 1e6 * emulator.trace().size() / FRAMES_IN_A_SLICE);
    }

    private double timeReceiving(PacketHandler handler, ByteBuffer burst) {
        long start = System.nanoTime();
        for (int i = 0; i < BURSTS_IN_A_SLICE; i++) {
            wire.feed(burst.rewind(), TIMEOUT);
            for (int frames = 0; frames < BURST; frames += received.size()) {
                require(handler.receive(received, TIMEOUT) > 0 && received.length(0) == FRAME_BYTES, "receiving");
            }
        }
        return (double) (System.nanoTime() - start) / FRAMES_IN_A_SLICE;
    }
}
