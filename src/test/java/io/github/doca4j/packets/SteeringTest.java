package io.github.doca4j.packets;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.testing.Apps;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SteeringTest extends RawQueues {
    private static final int TCP = 6;
    private static final int UDP = 17;
    private static final String OTHER_MAC = "02:00:00:00:00:99";

    private static ByteBuffer ethernet(String destination, int type) {
        return ByteBuffer.allocate(80)
                .put(HexFormat.ofDelimiter(":").parseHex(destination))
                .position(12)
                .putShort((short) type);
    }

    private static byte[] ip(String destination, int version, int protocol, int from, int to) {
        ByteBuffer frame = version == 4
                ? ethernet(destination, 0x0800)
                        .put(14, (byte) 0x45)
                        .put(23, (byte) protocol)
                        .position(34)
                : ethernet(destination, 0x86dd)
                        .put(14, (byte) 0x60)
                        .put(20, (byte) protocol)
                        .position(54);
        byte[] bytes = new byte[frame.capacity()];
        frame.putShort((short) from).putShort((short) to).get(0, bytes);
        return bytes;
    }

    private static byte[] ip(int version, int protocol, int to) {
        return ip(OTHER_MAC, version, protocol, 1234, to);
    }

    /** Each frame has a length of its own, by which the test knows it in its queue. */
    private void assertTakenBy(ReceiveQueue queue, byte[]... frames) {
        for (byte[] frame : frames) {
            int length = frame.length + (int) wire.received();
            wire.put(Arrays.copyOf(frame, length));
            assertThat(wire.takeLeftToLinux()).isEmpty();
            assertThat(awaitFrame(queue)).isEqualTo(length);
        }
    }

    private void assertLeftToLinux(byte[]... frames) {
        Stream.of(frames).forEach(wire::put);
        assertThat(wire.takeLeftToLinux()).containsExactly(frames);
    }

    private ReceiveQueue steer(Traffic traffic) {
        return Steering.start(traffic, List.of(readyQueue())).queues().getFirst();
    }

    @Test
    void aPortIsTakenOverBothVersionsOfIpAndTheRestStaysWithLinux() {
        ReceiveQueue udp = readyQueue();
        assertLeftToLinux(ip(4, UDP, 9000));
        Steering.start(Traffic.udpPort(9000), List.of(udp));
        ReceiveQueue tcp = steer(Traffic.tcpPort(65535));

        assertTakenBy(udp, ip(4, UDP, 9000), ip(6, UDP, 9000));
        assertTakenBy(tcp, ip(4, TCP, 65535), ip(6, TCP, 65535));
        assertLeftToLinux(
                ip(4, TCP, 9000),
                ip(6, UDP, 65535),
                ip(4, UDP, Short.reverseBytes((short) 9000)),
                ip(OTHER_MAC, 4, UDP, 9000, 53),
                ip(4, TCP, 22),
                ethernet(OTHER_MAC, 0x0806).array());
    }

    @Test
    void theNarrowestRuleWinsAndEachClosesByItself() {
        String mac = "02:00:00:00:01:00";
        List<Steering> rules = Stream.of(
                        Traffic.everything(),
                        Traffic.udpPort(53),
                        Traffic.etherType(0x0800),
                        Traffic.destinationMac(mac))
                .map(traffic -> Steering.start(traffic, List.of(readyQueue())))
                .toList();
        byte[] frame = ip(mac, 4, UDP, 1, 53);
        assertTakenBy(rules.get(2).queues().getFirst(), ip(4, UDP, 54));
        assertTakenBy(rules.get(0).queues().getFirst(), ip(6, UDP, 54));
        for (int winner : new int[] {1, 3, 2, 0}) {
            assertTakenBy(rules.get(winner).queues().getFirst(), frame);
            rules.get(winner).close();
        }
        assertLeftToLinux(frame);
    }

    @Test
    void closingAQueueGivesItsTrafficBackAndFreesItForAnother() {
        Steering rule = Steering.start(Traffic.etherType(0x88b5), List.of(readyQueue()));
        ReceiveQueue next = readyQueue();
        assertRefused(
                IllegalStateException.class,
                () -> Steering.start(Traffic.etherType(0x88b5).evenIfLinuxUsesThePort(), List.of(next)),
                "takes EtherType 0x88b5",
                "already");
        rule.queues().getFirst().close();
        assertThat(rule.isOpen()).isFalse();
        byte[] frame = ethernet(OTHER_MAC, 0x88b5).array();
        assertLeftToLinux(frame);
        Steering.start(rule.traffic(), List.of(next));
        assertTakenBy(next, frame);
    }

    @Test
    void flowsOfEachProtocolAreSpreadOverTheQueues() {
        for (Traffic traffic : List.of(Traffic.everything(), Traffic.destinationMac(OTHER_MAC))) {
            for (int kind = 0; kind < 4; kind++) {
                assertSpread(traffic, kind < 2 ? 4 : 6, kind % 2 == 0 ? UDP : TCP);
            }
        }
        assertSpread(Traffic.udpPort(7), 6, UDP);
        assertSpread(Traffic.tcpPort(7), 4, TCP);
        assertSpread(Traffic.etherType(0x86dd), 6, TCP);
    }

    private void assertSpread(Traffic traffic, int version, int protocol) {
        List<ReceiveQueue> queues = List.of(readyQueue(), readyQueue(), readyQueue());
        Steering.start(traffic, queues);
        IntStream.range(0, DEPTH).forEach(flow -> wire.put(ip(OTHER_MAC, version, protocol, 1000 + flow, 7)));
        queues.forEach(queue -> assertThat(awaitFrame(queue)).isEqualTo(80));
        queues.forEach(ReceiveQueue::close);
    }

    @Test
    void whatWouldCutOffAHostIsRefusedUnlessTheCallerInsists() {
        wire.hasAddress(true);
        List<ReceiveQueue> queue = List.of(readyQueue());
        for (Traffic traffic : List.of(
                Traffic.everything(),
                Traffic.etherType(0x0800),
                Traffic.etherType(0x86dd),
                Traffic.etherType(0x0806),
                Traffic.destinationMac("FF-FF-FF-FF-FF-FF"),
                Traffic.destinationMac(HexFormat.ofDelimiter(":").formatHex(port.macAddress())))) {
            assertRefused(
                    IllegalStateException.class,
                    () -> Steering.start(traffic, queue),
                    "has an IPv4 address",
                    "evenIfLinuxUsesThePort");
            Steering.start(traffic.evenIfLinuxUsesThePort(), queue).close();
        }
        Stream.of(Traffic.udpPort(1), Traffic.etherType(0x88b5), Traffic.destinationMac(OTHER_MAC))
                .forEach(traffic -> Steering.start(traffic, queue).close());

        wire.hasAddress(false);
        emulator().failCall("doca_devinfo_get_ipv4_addr", 1, DocaError.OPERATING_SYSTEM);
        assertRefused(IllegalStateException.class, () -> Steering.start(Traffic.everything(), queue), "may have");
    }

    @Test
    void aRuleThatFailsHalfwayTakesNothing() {
        List<ReceiveQueue> queue = List.of(readyQueue());
        emulator().failCall("doca_flow_pipe_control_add_entry", 2, DocaError.DRIVER);
        assertRefused(DocaCallException.class, () -> Steering.start(Traffic.udpPort(7), queue), "add_entry");
        assertLeftToLinux(ip(4, UDP, 7), ip(6, UDP, 7));
        assertTakenBy(steer(Traffic.udpPort(7)), ip(4, UDP, 7));
    }

    @Test
    void anAppWithoutTheShimIsToldToBeRebuilt() {
        port.close();
        port = EthernetPort.open(doca.dpaDevice(), Apps.get("threads"));
        List<ReceiveQueue> queue = List.of(receiveQueue().create());
        assertRefused(DpaAppException.class, () -> Steering.start(Traffic.udpPort(7), queue), "threads", "Rebuild");
    }

    @Test
    void trafficThatFlowWouldReadAsSomethingElseIsRefused() {
        Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
        assertRefused(wrong, () -> Traffic.udpPort(0), "1 to 65535");
        assertRefused(wrong, () -> Traffic.tcpPort(65536 + 22), "1 to 65535");
        assertRefused(wrong, () -> Traffic.etherType(0), "0x0600");
        assertRefused(wrong, () -> Traffic.etherType(0x8100), "VLAN");
        assertRefused(wrong, () -> Traffic.destinationMac("00:00:00:00:00:00"), "any address");
        assertRefused(wrong, () -> Traffic.destinationMac("02:00:00:00:00"), "six bytes");
        ReceiveQueue queue = readyQueue();
        assertRefused(wrong, () -> Steering.start(Traffic.udpPort(7), List.of()), "one or more");
        assertRefused(wrong, () -> Steering.start(Traffic.udpPort(7), List.of(queue, queue)), "each once");
        assertThat(Traffic.destinationMac("0A-00-00-00-00-01")).hasToString("destination MAC 0a:00:00:00:00:01");
    }
}
