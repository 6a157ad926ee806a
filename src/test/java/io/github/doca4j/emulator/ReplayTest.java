package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaException;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.Traffic;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.CaptureFile;
import io.github.doca4j.testing.CaptureFile.Frame;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplayTest extends DpaTest {
    private static final long SOME_TIME = 1_700_000_000_000_001_000L;

    @TempDir
    Path directory;

    private Path input;
    private Path output;

    @BeforeEach
    void nameFiles() {
        input = directory.resolve("in.pcap");
        output = directory.resolve("out.pcap");
    }

    private static Frame frame(long stamp, int length) {
        byte[] bytes = new byte[length];
        new Random(stamp + length).nextBytes(bytes);
        return new Frame(stamp, bytes);
    }

    private Replay replayOf(List<Frame> frames) throws IOException {
        return Replay.of(Files.write(input, CaptureFile.pcap(frames))).output(output);
    }

    private Replay.Counts run(Replay replay, String handler) throws IOException {
        return replay.run(emulator(), Apps.get("replayed"), handler);
    }

    private List<Frame> written() throws IOException {
        return CaptureFile.read(Files.readAllBytes(output));
    }

    @Test
    void everyFrameMeetsItsFateInOrderAndKeepsItsTime() throws IOException {
        Random random = new Random(1);
        List<Frame> frames = IntStream.range(0, 3000)
                .mapToObj(i -> frame(i % 7 == 0 ? 0 : SOME_TIME + random.nextInt(), 14 + random.nextInt(100)))
                .toList();
        List<Frame> toSend = new ArrayList<>();
        List<String> forHost = new ArrayList<>();
        for (Frame frame : frames) {
            byte[] bytes = frame.bytes();
            int fate = bytes[bytes.length - 1] & 3;
            if (fate == 1) {
                forHost.add(frame.hex());
            } else if (fate > 1) {
                bytes[0] ^= (byte) 0xff;
                toSend.add(new Frame(frame.stamp(), bytes));
            }
        }
        List<String> atHost = new ArrayList<>();
        Replay.Counts counts =
                run(replayOf(frames).onHostFrame(bytes -> atHost.add(new Frame(0, bytes).hex())), "sort");
        assertThat(written()).isEqualTo(toSend);
        assertThat(atHost).isEqualTo(forHost);
        assertThat(counts)
                .hasToString("3000 frames: %s sent, %s dropped, %s to the host, 0 too long, 0 too short"
                        .formatted(toSend.size(), 3000 - toSend.size() - forHost.size(), forHost.size()));
    }

    @Test
    void mergedFramesPassAndRuntsAreCounted() throws IOException {
        List<Frame> frames = List.of(frame(1000, 65_535), frame(2000, 13), frame(3000, 0), frame(4000, 14));
        Replay.Counts counts = run(replayOf(frames), "pass");
        assertThat(written()).containsExactly(frames.get(0), frames.get(3));
        assertThat(counts.tooShort()).isEqualTo(2);
        assertThat(emulator().wire(doca.dpaDevice()).mtu()).isEqualTo(1500);
        assertRefused(IOException.class, () -> run(replayOf(List.of(frame(0, 65_536))), "pass"), "Frame 1", "65535");
    }

    @Test
    void whatPassesUnchangedIsTheSameFile() throws IOException {
        for (List<Frame> frames : List.of(List.<Frame>of(), List.of(frame(SOME_TIME, 60)), List.of(frame(7, 60)))) {
            run(replayOf(frames), "pass");
            assertThat(output).hasSameBinaryContentAs(input);
        }
        Path packed = directory.resolve("out.pcap.gz");
        run(Replay.of(input).output(packed), "pass");
        assertThat(packed).binaryContent().startsWith(0x1f, 0x8b - 256);
        assertThat(CaptureFile.read(Files.readAllBytes(packed))).containsExactly(frame(7, 60));
    }

    @Test
    void noFrameForTheHostIsLostWhenEachGrowsToTheCapacity() throws IOException {
        List<Frame> frames = Collections.nCopies(3500, frame(0, 14));
        assertThat(run(replayOf(frames), "inflate").toHost()).isEqualTo(frames.size());
    }

    @Test
    void framesThatTheSnapLengthHasCutAreRefusedOrPadded() throws IOException {
        Frame start = frame(0, 20);
        Files.write(
                input,
                CaptureFile.pcap(ByteOrder.BIG_ENDIAN, false, 1)
                        .record(frame(0, 99), 0)
                        .record(start, 40)
                        .bytes());
        Replay replay = Replay.of(input).output(output);
        assertRefused(IOException.class, () -> run(replay, "pass"), "Frame 2", "20 of its 60", "padTruncated");
        assertThat(run(replay.padTruncated(), "pass")).asString().endsWith("1 padded with zeros");
        assertThat(written().getLast().bytes()).isEqualTo(Arrays.copyOf(start.bytes(), 60));
    }

    @Test
    void aRunningHandlerKeepsItsStateAndItsSteering() throws IOException {
        Wire wire = emulator().wire(doca.dpaDevice());
        EthernetPort port = EthernetPort.open(doca.dpaDevice(), Apps.get("replayed"));
        PacketHandler handler = PacketHandler.builder(port, "every_third", Traffic.etherType(0x88b5))
                .localStorage("tally")
                .start();
        Frame taken = new Frame(5000, "00".repeat(12) + "88b5");
        Replay replay = replayOf(List.of(taken, new Frame(0, "00".repeat(12) + "0806"), taken));
        assertThat(replay.run(wire, handler))
                .hasToString("3 frames: 0 sent, 2 dropped, 0 to the host, 0 too long, 0 too short, 1 left to Linux");
        assertThat(replay.run(wire, handler)).asString().startsWith("3 frames: 1 sent, 1 dropped");
        assertThat(written()).containsExactly(taken);
        assertRefused(
                IOException.class,
                () -> replayOf(List.of(taken, frame(0, 9022))).run(wire, handler),
                "Frame 2",
                "wire.mtu(9000)");
    }

    @Test
    void aHandlerWithTooLittleRoomForTheHostFailsTheReplay() throws IOException {
        EthernetPort port = EthernetPort.open(doca.dpaDevice(), Apps.get("replayed"));
        PacketHandler handler = PacketHandler.builder(port, "inflate", Traffic.everything())
                .hostBytes(64 << 10)
                .depth(4)
                .start();
        Replay replay = replayOf(Collections.nCopies(100, frame(0, 14)));
        assertRefused(DocaException.class, () -> replay.run(emulator().wire(doca.dpaDevice()), handler), "hostBytes");
    }

    @Test
    void aFailedRunLeavesAnEarlierOutputAndTheInputAlone() throws IOException {
        Files.writeString(output, "earlier");
        List<Frame> frames = new ArrayList<>(Collections.nCopies(2000, frame(0, 14)));
        frames.set(1000, frame(0, 1001));
        assertRefused(DeviceFaultException.class, () -> run(replayOf(frames), "crash_at_jumbo"), "replayed.c");
        assertRefused(IllegalArgumentException.class, () -> run(replayOf(frames), "absent"), "crash_at_jumbo");

        byte[] cut = Arrays.copyOf(Files.readAllBytes(input), 100);
        Files.write(input, cut);
        assertRefused(IOException.class, () -> run(Replay.of(input).output(output), "pass"), "cut off at frame 3");
        Path link = Files.createSymbolicLink(directory.resolve("link"), input);
        assertRefused(IOException.class, () -> run(Replay.of(input).output(link), "pass"), "the capture itself");

        assertThat(output).hasContent("earlier");
        assertThat(input).hasBinaryContent(cut);
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("in.pcap", "out.pcap", "link");
    }

    @Test
    void anOutputThatIsReplacedKeepsItsLinkAndItsPermissions() throws IOException {
        Path real = Files.createFile(directory.resolve("private"));
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
        Files.createSymbolicLink(output, real);
        run(replayOf(List.of(frame(0, 60))), "pass");
        assertThat(real).hasSameBinaryContentAs(input);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-------");
    }
}
