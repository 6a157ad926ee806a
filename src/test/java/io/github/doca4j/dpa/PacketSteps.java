package io.github.doca4j.dpa;

import io.github.doca4j.Device;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.packets.Errand;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.EthernetQueue;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.packets.SendQueue;
import io.github.doca4j.packets.Steering;
import io.github.doca4j.packets.Traffic;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** The steps of a {@link World} on Ethernet. They would take traffic from a real port, so they need the emulator. */
record PacketSteps(World world, Emulator emulator, Random random) {
    /** A device has one port at a time. The port's context runs another app, so other steps do not get that. */
    private EthernetPort port() {
        if (emulator == null) {
            throw new World.NotCarriedOut();
        }
        try {
            return world.pick(EthernetPort.class, random);
        } catch (World.NotCarriedOut none) {
            return world.add(EthernetPort.open(world.pick(Device.class, random), Apps.get("packets")));
        }
    }

    void createQueues() {
        EthernetPort port = port();
        Completion completion = Completion.polled(port.dpa(), 4);
        ReceiveQueue receiver =
                world.add(ReceiveQueue.builder(port, completion).depth(2).create());
        EthernetQueue.Builder<SendQueue> sender =
                SendQueue.builder(port, completion).depth(2);
        world.add((random.nextBoolean() ? sender.buffers(receiver.buffers()) : sender).create());
        if (random.nextInt(4) == 0) {
            (random.nextBoolean() ? completion : receiver.buffers()).close();
        }
    }

    void steer() {
        List<ReceiveQueue> queues = Stream.generate(() -> world.pick(ReceiveQueue.class, random))
                .limit(2)
                .distinct()
                .toList();
        Traffic traffic = random.nextBoolean() ? Traffic.everything() : Traffic.tcpPort(1 + random.nextInt(2));
        world.add(Steering.start(traffic.evenIfLinuxUsesThePort(), queues));
    }

    void startAHandler() {
        EthernetPort port = port();
        SyncEvent named = world.add(port.dpa().newEvent(SyncEvent.Direction.HOST_TO_DPA));
        world.add(PacketHandler.builder(port, "obey", Traffic.udpPort(Errand.PORT + random.nextInt(2)))
                .localStorage("state", new Errand.State(named, null))
                .depth(4)
                .hostBytes(64 << 10)
                .linger(Duration.ofMillis(random.nextInt(2)))
                .start());
    }

    void leaveFramesInAHandler() {
        PacketHandler handler = world.pick(PacketHandler.class, random);
        byte[] frame = new Errand(random.nextBoolean() ? Errand.Task.SEND : Errand.Task.TO_HOST, 0).frame();
        Device device = world.pick(Device.class, random);
        // A planned failure can leave a device without the name by which its wire is found.
        if (!device.info().interfaceName().isEmpty()) {
            emulator.wire(device).put(frame);
        }
        handler.send(frame, DpaTest.SOON);
        if (random.nextBoolean()) {
            handler.write("torn", 0, DpaTest.SOON);
        }
    }
}
