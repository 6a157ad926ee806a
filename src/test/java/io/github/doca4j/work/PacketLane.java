package io.github.doca4j.work;

import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.eventually;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.Resource;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.packets.Errand;
import io.github.doca4j.packets.Errand.Task;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.FrameBatch;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.Traffic;
import io.github.doca4j.testing.Apps;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/** Each piece is two frames with its number: one that Java sends, and one from the wire that the handler sends back. */
final class PacketLane extends Lane {
    private final EthernetPort port;
    private final PacketHandler handler;
    private final Wire wire;
    private final int[] framesSeen = new int[MOST_PIECES];
    private long submitted;

    PacketLane(Doca doca, Emulator emulator) {
        super(doca);
        Device device = scope.own(doca.dpaDevice());
        port = EthernetPort.open(device, Apps.get("packets"));
        wire = emulator.wire(device);
        handler = PacketHandler.builder(port, "obey", Traffic.udpPort(Errand.PORT))
                .localStorage("state")
                .depth(32)
                .hostBytes(64 << 10)
                .linger(Duration.ZERO)
                .start();
    }

    @Override
    Resource resource() {
        return handler;
    }

    @Override
    Piece submit(int number) {
        byte[] frame = new Errand(Task.SEND, number).frame();
        handler.send(frame, SOON);
        wire.feed(frame, SOON);
        long count = ++submitted;
        BooleanSupplier isDone = () -> haveLeft(count);
        return piece(() -> eventually(isDone), isDone);
    }

    private boolean haveLeft(long pieces) {
        PacketHandler.Statistics counts = handler.statistics();
        return counts.sent() >= pieces && counts.sentByHost() >= pieces;
    }

    @Override
    Piece submitFailing() {
        eventually(() -> haveLeft(submitted));
        wire.feed(new Errand(Task.CRASH, 0).frame(), SOON);
        eventually(() -> Context.of(port.dpa()).faults().poll());
        return piece(() -> handler.receive(new FrameBatch(), SOON), () -> true);
    }

    @Override
    String failure() {
        return "fatal error";
    }

    @Override
    void removeCrashFiles() {
        Directories.delete(port.dpa().outputDirectory().toFile());
    }

    @Override
    boolean hasTakenEffect(int number) {
        wire.takeSent().forEach(frame -> framesSeen[(int) Errand.numberOf(frame)]++);
        return framesSeen[number] == 2;
    }
}
