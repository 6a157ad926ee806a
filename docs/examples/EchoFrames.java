import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.FrameBatch;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.Traffic;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;

/** A packet handler, with frames from the emulator's wire. */
public class EchoFrames {
    private static byte[] frame(int length) {
        return ByteBuffer.allocate(length)
                .put(HexFormat.of().parseHex("020000000001" + "020000000002" + "88b5"))
                .array();
    }

    public static void main(String[] args) {
        Duration timeout = Duration.ofSeconds(10);
        try (Emulator emulator = Emulator.open();
                Doca doca = Doca.open()) {
            Device device = doca.dpaDevice();
            EthernetPort port = EthernetPort.open(device, DpaApp.compile(Path.of("docs/examples/echo.c")));
            PacketHandler handler = PacketHandler.builder(port, "echo", Traffic.etherType(0x88b5))
                    .localStorage("echo_state")
                    .start();

            Wire wire = emulator.wire(device);
            wire.feed(frame(60), timeout);
            byte[] reply = wire.awaitSent(1, timeout).getFirst();
            System.out.println(HexFormat.of().formatHex(reply, 0, 6)); // prints 020000000002

            handler.write("longest", 100, timeout);
            List<Long> bytesOfEachThread = handler.read("bytes", long.class, timeout);
            System.out.println(bytesOfEachThread); // prints [60]

            wire.feed(frame(200), timeout);
            FrameBatch frames = new FrameBatch();
            int count = handler.receive(frames, timeout);
            for (int i = 0; i < count; i++) {
                handler.send(frames.toArray(i), timeout);
            }

            handler.close();
            PacketHandler.Statistics counts = handler.statistics();
            System.out.println(counts.sent() + " " + counts.toHost() + " " + counts.sentByHost()); // prints 1 1 1
        }
    }
}
