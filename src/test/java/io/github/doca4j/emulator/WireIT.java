package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaInterruptedException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.packets.EthernetPort;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.packets.SendQueue;
import io.github.doca4j.packets.Steering;
import io.github.doca4j.packets.Traffic;
import io.github.doca4j.raw.doca_verbs_h;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.VerbsContext;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WireIT extends DpaTest {
    private static final int BUFFER_BYTES = 256;
    private static final int RECEIVED = 2;
    private static final int SEND_ERROR = 13;
    private static final int RECEIVE_ERROR = 14;
    private static final int LENGTH_SYNDROME = 1;
    private static final int PROTECTION_SYNDROME = 4;
    private static final int FLUSHED_SYNDROME = 5;

    private static final String IPV4 = "0800 45000000 00000000 4011 0000 0a000001 0a000002";
    private static final String IPV6_ADDRESSES = "01".repeat(16) + "02".repeat(16);
    private static final String TO_PORT_9000 = "1234 2328 0008 0000";

    private record Element(long type, long syndrome, long counter, long length) {}

    private EthernetPort port;
    private Dpa dpa;
    private Wire wire;

    @BeforeEach
    void openPort() {
        wire = emulator().wire(doca.dpaDevice());
        port = EthernetPort.open(doca.dpaDevice(), Apps.get("wire"));
        dpa = port.dpa();
    }

    /** {@return a frame with these bytes after its two MACs} */
    private static byte[] frame(String hex) {
        return HexFormat.of().parseHex("020000000001" + "020000000002" + hex.replace(" ", ""));
    }

    private static byte[] frameOf(int length) {
        return Arrays.copyOf(frame(IPV4 + TO_PORT_9000), length);
    }

    private ReceiveQueue queue(Completion completion) {
        return ReceiveQueue.builder(port, completion).bufferBytes(BUFFER_BYTES).create();
    }

    private ReceiveQueue steered(Traffic traffic, int depth) {
        ReceiveQueue queue = queue(Completion.polled(dpa, depth));
        Steering.start(traffic, List.of(queue));
        return queue;
    }

    private void post(ReceiveQueue queue, int count) {
        dpa.call("post", queue, queue.buffers(), queue.buffers().address(), count);
    }

    private List<Element> elements(Completion completion) {
        return LongStream.generate(() -> dpa.call("next_element", completion))
                .takeWhile(bits -> bits != -1)
                .mapToObj(bits -> new Element(bits >> 48, bits >> 32 & 0xffff, bits >> 16 & 0xffff, bits & 0xffff))
                .toList();
    }

    @Test
    void aRuleTakesItsPortBehindTagsAndOptionsAndLeavesTheRestToLinux() {
        List<byte[]> taken = List.of(
                frame(IPV4 + TO_PORT_9000),
                frame("88a8 0001 8100 0002" + IPV4 + TO_PORT_9000),
                frame(IPV4.replace("0800 45", "0800 46") + "01010101" + TO_PORT_9000),
                frame("86dd 60000000 0008 11 40" + IPV6_ADDRESSES + TO_PORT_9000),
                frame("86dd 60000000 0010 00 40" + IPV6_ADDRESSES + "1100 000000000000" + TO_PORT_9000));
        List<byte[]> left = List.of(
                frame(IPV4 + "2328 1234 0008 0000"),
                frame(IPV4.replace("4011", "4006") + TO_PORT_9000),
                frame(IPV4.replace("00000000 4011", "00000010 4011") + TO_PORT_9000),
                frame(IPV4 + "1234 23"),
                frame("0806"));
        wire.put(taken.getFirst());
        assertThat(wire.takeLeftToLinux()).containsExactly(taken.getFirst());

        ReceiveQueue queue = steered(Traffic.udpPort(9000), 8);
        post(queue, 8);
        Stream.concat(left.stream(), taken.stream()).forEach(wire::put);
        assertThat(wire.takeLeftToLinux()).containsExactlyElementsOf(left);
        ByteBuffer buffers = ((HostMemory) queue.buffers()).segment().asByteBuffer();
        assertThat(elements(queue.completion())).hasSameSizeAs(taken).allSatisfy(element -> {
            byte[] arrived = new byte[(int) element.length];
            buffers.get((int) element.counter * BUFFER_BYTES, arrived);
            assertThat(arrived).isEqualTo(taken.get((int) element.counter));
        });
    }

    @Test
    void everyCutOfAFrameIsAccountedFor() {
        steered(Traffic.udpPort(9000), 1);
        byte[] whole = frame("8100 0002 86dd 60000000 0010 00 40" + IPV6_ADDRESSES + "1100 000000000000 1234 2328");
        for (int length = 0; length < whole.length; length++) {
            wire.put(Arrays.copyOf(whole, length));
        }
        assertThat(List.of(wire.dropped(), wire.leftToLinux())).containsExactly(14L, whole.length - 14L);
    }

    @Test
    void rssSpreadsFlowsAndKeepsEachOnOneQueue() {
        List<ReceiveQueue> queues = Stream.generate(() -> queue(Completion.polled(dpa, 256)))
                .limit(3)
                .toList();
        queues.forEach(queue -> post(queue, 256));
        Steering.start(Traffic.udpPort(9000), queues);
        // A frame's length names its flow.
        for (int round = 0; round < 3; round++) {
            for (int flow = 0; flow < 60; flow++) {
                wire.put(ByteBuffer.wrap(frameOf(60 + flow))
                        .putShort(34, (short) (5000 + flow))
                        .put(50, (byte) round)
                        .array());
            }
        }
        List<List<Long>> flows = queues.stream()
                .map(queue -> elements(queue.completion()).stream()
                        .map(Element::length)
                        .distinct()
                        .toList())
                .toList();
        assertThat(flows).allSatisfy(ofQueue -> assertThat(ofQueue).hasSizeGreaterThan(9));
        assertThat(flows.stream().flatMap(List::stream)).hasSize(60).doesNotHaveDuplicates();
    }

    @Test
    void aFrameWithNoBufferIsDroppedAndTheQueueGoesOn() {
        ReceiveQueue queue = steered(Traffic.everything(), 4);
        post(queue, 1);
        wire.put(frameOf(60)).put(frameOf(61));
        post(queue, 1);
        wire.put(frameOf(62));
        assertThat(elements(queue.completion()))
                .containsExactly(new Element(RECEIVED, 0, 0, 60), new Element(RECEIVED, 0, 1, 62));
        assertThat(List.of(wire.received(), wire.dropped())).containsExactly(2L, 1L);
        assertThat(emulator().stalls(dpa)).singleElement().asString().contains("dropped 1 frames");
    }

    @Test
    void aFrameThatIsLongerThanItsBufferStopsTheQueueUntilItRecovers() {
        ReceiveQueue queue = steered(Traffic.everything(), 4);
        post(queue, 3);
        wire.put(frameOf(BUFFER_BYTES)).put(frameOf(BUFFER_BYTES + 1));
        post(queue, 1);
        wire.put(frameOf(60));
        assertThat(elements(queue.completion()))
                .containsExactly(
                        new Element(RECEIVED, 0, 0, BUFFER_BYTES),
                        new Element(RECEIVE_ERROR, LENGTH_SYNDROME, 1, 0),
                        new Element(RECEIVE_ERROR, FLUSHED_SYNDROME, 2, 0),
                        new Element(RECEIVE_ERROR, FLUSHED_SYNDROME, 3, 0));
        assertThat(wire.dropped()).isOne();
        queue.recover();
        post(queue, 1);
        wire.put(frameOf(60));
        assertThat(elements(queue.completion())).containsExactly(new Element(RECEIVED, 0, 4, 60));
    }

    @Test
    void aBufferOutsideItsMmapIsAnErrorElement() {
        ReceiveQueue queue = steered(Traffic.everything(), 1);
        dpa.call("post", queue, queue.buffers(), queue.buffers().address() + BUFFER_BYTES, 1);
        wire.put(frameOf(60));
        assertThat(elements(queue.completion())).containsExactly(new Element(RECEIVE_ERROR, PROTECTION_SYNDROME, 0, 0));
    }

    @Test
    void theMtuBoundsBothDirections() {
        wire.mtu(100).put(frameOf(122)).put(frameOf(123));
        assertThat(List.of(wire.leftToLinux(), wire.dropped())).containsExactly(1L, 1L);
        SendQueue queue = SendQueue.builder(port, Completion.polled(dpa, 4))
                .bufferBytes(BUFFER_BYTES)
                .create();
        for (int length : new int[] {122, 123, 60}) {
            dpa.call("send_one", queue, queue.buffers(), queue.buffers().address(), length);
        }
        assertRefused(DocaTimeoutException.class, () -> wire.awaitSent(2, BRIEFLY), "1 of 2");
        assertThat(wire.awaitSent(1, SOON)).containsExactly(new byte[122]);
        assertThat(elements(queue.completion()))
                .containsExactly(
                        new Element(SEND_ERROR, LENGTH_SYNDROME, 1, 0),
                        new Element(SEND_ERROR, FLUSHED_SYNDROME, 2, 0));
        assertRefused(DocaTimeoutException.class, () -> wire.awaitSent(1, BRIEFLY), "0 of 1");
    }

    private void startMirror(int depth) {
        DeviceBuffer state = dpa.upload(new long[7]);
        DpaThread thread = DpaThread.builder(dpa, "mirror").argument(state).start();
        ReceiveQueue receives = queue(thread.newCompletion(depth));
        SendQueue sends = SendQueue.builder(port, Completion.polled(dpa, depth))
                .bufferBytes(BUFFER_BYTES)
                .buffers(receives.buffers())
                .create();
        state.write(0, new long[] {
            Internals.deviceValue(receives.completion()),
            Internals.deviceValue(receives),
            Internals.deviceValue(sends),
            receives.buffers().handle(),
            receives.buffers().address(),
            depth,
            0
        });
        post(receives, depth);
        thread.run();
        Steering.start(Traffic.everything(), List.of(receives));
    }

    @Test
    void feedingWakesAThreadAndLosesNoFrameOrStamp() {
        startMirror(64);
        int count = 2000;
        Random random = new Random(23);
        ByteBuffer in = ByteBuffer.allocateDirect(count * (12 + BUFFER_BYTES));
        for (int i = 0; i < count; i++) {
            byte[] frame = new byte[random.nextInt(14, BUFFER_BYTES + 1)];
            random.nextBytes(frame);
            in.putInt(frame.length).putLong(random.nextLong()).put(frame);
        }
        wire.feed(in.flip(), SOON);
        assertThat(in.hasRemaining()).isFalse();
        eventually(() -> wire.sent() == count);
        ByteBuffer out = ByteBuffer.allocateDirect(in.limit());
        assertThat(wire.takeSent(out.limit(1000))).isBetween(1000 - 12 - BUFFER_BYTES, 1000);
        wire.takeSent(out.limit(out.capacity()));
        assertThat(out.flip()).isEqualTo(in.flip());

        wire.keepFrames(false).feed(frameOf(60), SOON);
        eventually(() -> wire.sent() == count + 1);
        assertThat(wire.takeSent()).isEmpty();
    }

    @Test
    void aFeedThatGivesUpLeavesTheFrameWithTheCaller() {
        post(steered(Traffic.everything(), 1), 1);
        ByteBuffer frames = ByteBuffer.allocateDirect(200);
        frames.putInt(60)
                .putLong(0)
                .put(frameOf(60))
                .putInt(61)
                .putLong(0)
                .put(frameOf(61))
                .flip();
        assertRefused(DocaTimeoutException.class, () -> wire.feed(frames, BRIEFLY), "posted buffer");
        Thread.currentThread().interrupt();
        assertRefused(DocaInterruptedException.class, () -> wire.feed(frames, SOON), "Interrupted");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(frames.position()).isEqualTo(72);
        assertThat(wire.dropped()).isZero();
    }

    @Test
    void aWaitingFeedOutlivesItsPort() {
        steered(Traffic.everything(), 1);
        CompletableFuture<Wire> feeding = CompletableFuture.supplyAsync(() -> wire.feed(frameOf(60), SOON));
        assertRefused(DocaTimeoutException.class, () -> wire.feed(frameOf(60), BRIEFLY), "posted buffer");
        port.close();
        assertThat(feeding).succeedsWithin(SOON);
        assertThat(wire.leftToLinux()).isOne();
    }

    @Test
    void aDeadProcessTakesNoFrame() {
        post(steered(Traffic.everything(), 1), 1);
        assertRefused(DeviceFaultException.class, () -> dpa.call("crash"), "crash");
        assertRefused(DocaException.class, () -> wire.feed(frameOf(60), Duration.ofDays(1)), "has had a fault");
        assertThat(wire.put(frameOf(60)).dropped()).isOne();
    }

    @Test
    void aStoppedProcessHoldsUpNoCallAndGetsItsFramesLater() {
        List<ProcessHandle> others = ProcessHandle.current().children().toList();
        port.close();
        openPort();
        startMirror(2);
        long pid = ProcessHandle.current()
                .children()
                .filter(child -> !others.contains(child))
                .findFirst()
                .orElseThrow()
                .pid();
        Child.of("kill", "-STOP", pid).succeed();
        try {
            wire.put(frameOf(60)).feed(frameOf(61), SOON);
            assertRefused(DocaTimeoutException.class, () -> wire.feed(frameOf(62), BRIEFLY), "posted buffer");
        } finally {
            Child.of("kill", "-CONT", pid).succeed();
        }
        assertThat(wire.feed(frameOf(63), SOON).awaitSent(3, SOON))
                .containsExactly(frameOf(60), frameOf(61), frameOf(63));
    }

    @Test
    void aQueueOutlivesTheRulesThatNameIt() {
        ReceiveQueue queue = steered(Traffic.everything(), 1);
        assertThat(doca_verbs_h.doca_verbs_eth_rq_destroy(Internals.node(queue).pointer()))
                .isEqualTo(DocaError.IN_USE.code());
        assertViolation("must outlive flow_entry");
    }

    @Test
    void onlyAPhysicalFunctionHasQueues() {
        ProtectionDomain domain = VerbsContext.open(childFunction()).newProtectionDomain();
        Dpa child = domain.startDpa(Apps.get("wire"));
        MemorySegment settings = Out.pointer("create", doca_verbs_h::doca_verbs_eth_rq_init_attr_create);
        doca_verbs_h.doca_verbs_eth_rq_init_attr_set_pd(
                settings, Internals.node(domain).pointer());
        doca_verbs_h.doca_verbs_eth_rq_init_attr_set_dpa(
                settings, Internals.node(child).pointer());
        doca_verbs_h.doca_verbs_eth_rq_init_attr_set_dpa_completion(
                settings, Internals.node(Completion.polled(child, 1)).pointer());
        doca_verbs_h.doca_verbs_eth_rq_init_attr_set_external_datapath_en(settings, (byte) 1);
        MemorySegment context = Internals.node(domain.context()).pointer();
        assertRefused(
                DocaException.class,
                () -> Out.pointer("create", out -> doca_verbs_h.doca_verbs_eth_rq_create(context, settings, out)),
                "NOT_SUPPORTED");
        doca_verbs_h.doca_verbs_eth_rq_init_attr_destroy(settings);
    }

    @Test
    void badInputIsRefused() {
        assertRefused(IllegalArgumentException.class, () -> wire.put(ByteBuffer.allocate(80)), "allocateDirect");
        for (int length : new int[] {69, -1}) {
            assertRefused(
                    IllegalArgumentException.class,
                    () -> wire.put(ByteBuffer.allocateDirect(80).putInt(0, length)),
                    "position 0 is cut off");
        }
        assertRefused(
                IllegalArgumentException.class,
                () -> wire.takeSent(ByteBuffer.allocateDirect(80).asReadOnlyBuffer()),
                "read-only");
        assertRefused(IllegalArgumentException.class, () -> wire.mtu(65_536), "65536");
        assertRefused(IllegalArgumentException.class, () -> wire.feed(frameOf(60), Duration.ofSeconds(-1)), "negative");
    }
}
