package io.github.doca4j.demo;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import io.github.doca4j.Device;
import io.github.doca4j.DocaException;
import io.github.doca4j.demo.UdpFrames.End;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.FrameBatch;
import io.github.doca4j.packets.PacketHandler;
import io.github.doca4j.packets.Traffic;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** A UDP echo service that counts flows. Java plays its clients, keeps the same counts, and blocks a source midway. */
final class PacketsDemo {
    private static final End SERVICE = new End(0xc000_0201, 9000);
    private static final int FIRST_CLIENT = 0xc633_6401;
    private static final int CLIENTS = 8;
    private static final int PORTS_OF_A_CLIENT = 4;
    private static final int THREADS = 2;
    private static final int FRAMES = 2000;
    private static final int MOST_BLOCKED = 16;

    /** The client that gets blocked. */
    private static final int OFFENDER = FIRST_CLIENT;

    @SuppressWarnings("ArrayRecordComponent") // The array stands for one in C, and no record is compared.
    record Blocklist(int count, int[] sources) {}

    record Flow(int source, int port, long frames, long bytes) {}

    private final SplittableRandom random = new SplittableRandom();
    private final Wire wire;
    private final PacketHandler handler;

    // What Java expects.
    private final Map<End, Flow> flows = new HashMap<>();
    private final List<byte[]> echoes = new ArrayList<>();
    private long blockedFrames;

    private PacketsDemo(Wire wire, PacketHandler handler) {
        this.wire = wire;
        this.handler = handler;
    }

    static void run(Device device) {
        if (!Emulator.isInUse()) {
            throw new DocaException(
                    "This demo plays its own clients on the emulator's wire, and takes no traffic from a"
                            + " real port. Run it with --backend emulator. To try packets on a card, join two spare"
                            + " ports with a cable, and run `doca4j probe --cable PORT,PEER`.");
        }
        try (Emulator emulator = Emulator.open();
                EthernetPort port = EthernetPort.open(device, Demos.app("packets"))) {
            PacketHandler handler = PacketHandler.builder(port, "serve", Traffic.udpPort(SERVICE.port()))
                    .threads(THREADS)
                    .localStorage("service")
                    .start();
            PacketsDemo demo = new PacketsDemo(emulator.wire(device), handler);
            demo.echo();
            demo.blockASource();
            demo.answerFromJava();
            demo.leaveTheRestToLinux();
            demo.checkCounts();
        }
    }

    /** Puts frames of random flows on the wire, from the given client on, and does not wait for their echoes. */
    private void play(int firstClient, boolean isOffenderBlocked) {
        for (int i = 0; i < FRAMES; i++) {
            End client = new End(
                    random.nextInt(firstClient, FIRST_CLIENT + CLIENTS), 40_000 + random.nextInt(PORTS_OF_A_CLIENT));
            int payloadBytes = random.nextInt(18, 1400);
            byte[] frame = UdpFrames.overIpv4(client, SERVICE, payloadBytes);
            wire.feed(frame, Demos.TIMEOUT);
            if (isOffenderBlocked && client.address() == OFFENDER) {
                blockedFrames++;
            } else {
                Flow before = flows.getOrDefault(client, new Flow(client.address(), client.port(), 0, 0));
                flows.put(client, new Flow(before.source, before.port, before.frames + 1, before.bytes + frame.length));
                echoes.add(UdpFrames.overIpv4(SERVICE, client, payloadBytes));
            }
        }
    }

    /** Two threads may overtake each other, so the frames are compared without their order. */
    private void checkEchoes(String claim) {
        Demos.check(tally(wire.awaitSent(echoes.size(), Demos.TIMEOUT)), tally(echoes), claim);
        echoes.clear();
    }

    private static Map<ByteBuffer, Long> tally(List<byte[]> frames) {
        return frames.stream().collect(groupingBy(ByteBuffer::wrap, counting()));
    }

    private void echo() {
        play(FIRST_CLIENT, false);
        checkEchoes(THREADS + " threads echoed " + FRAMES + " datagrams of " + flows.size() + " flows");
    }

    /** The other clients' frames are still being handled when the list changes. */
    private void blockASource() {
        play(OFFENDER + 1, false);
        int[] sources = new int[MOST_BLOCKED];
        sources[0] = OFFENDER;
        handler.write("blocked", new Blocklist(1, sources), Demos.TIMEOUT);
        play(FIRST_CLIENT, true);
        checkEchoes(
                "once Java had blocked a source, its " + blockedFrames + " datagrams got no echo, and all others did");
    }

    private void answerFromJava() {
        End client = new End(FIRST_CLIENT + 1, 40_000);
        byte[] request = UdpFrames.overIpv6(client, SERVICE, 100);
        wire.feed(request, Demos.TIMEOUT);
        FrameBatch frames = new FrameBatch();
        int count = handler.receive(frames, Demos.TIMEOUT);
        Demos.check(count == 1 ? frames.toArray(0) : count, request, "an IPv6 datagram was given to Java");
        echoes.add(UdpFrames.overIpv6(SERVICE, client, 100));
        handler.send(echoes.getFirst(), Demos.TIMEOUT);
        checkEchoes("Java sent its echo");
    }

    private void leaveTheRestToLinux() {
        byte[] other = UdpFrames.overIpv4(new End(OFFENDER, 40_000), new End(SERVICE.address(), 53), 30);
        wire.put(other);
        Demos.check(wire.takeLeftToLinux().toArray(), new byte[][] {other}, "a datagram for port 53 stayed with Linux");
    }

    private void checkCounts() {
        Map<End, Flow> counted = handler.read("flows", Flow[].class, Demos.TIMEOUT).stream()
                .flatMap(Stream::of)
                .filter(flow -> flow.frames > 0)
                .collect(toMap(flow -> new End(flow.source, flow.port), flow -> flow));
        Demos.check(counted, flows, "the threads' tables hold the frames and bytes of all " + flows.size() + " flows");
        handler.close();
        PacketHandler.Statistics counts = handler.statistics();
        long played = 3L * FRAMES;
        Demos.check(
                List.of(counts.received(), counts.sent(), counts.dropped(), counts.toHost(), counts.sentByHost()),
                List.of(played + 1, played - blockedFrames, blockedFrames, 1L, 1L),
                "every frame is accounted for: " + counts);
    }
}
