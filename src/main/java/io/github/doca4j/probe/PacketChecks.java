package io.github.doca4j.probe;

import static io.github.doca4j.probe.CableEnd.BROADCAST;
import static io.github.doca4j.probe.CableEnd.EXPERIMENTS;
import static io.github.doca4j.probe.CableEnd.await;
import static io.github.doca4j.probe.CableEnd.poll;
import static io.github.doca4j.probe.CableEnd.post;
import static io.github.doca4j.probe.CableEnd.received;
import static io.github.doca4j.probe.CableEnd.steer;
import static io.github.doca4j.probe.Check.Trait.CABLED;
import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static io.github.doca4j.probe.Check.Trait.PACKETS;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.packets.Traffic;
import io.github.doca4j.probe.CableEnd.Element;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Frames that cross a cable from the far port to the near one. */
final class PacketChecks {
    private static final int PAST_THE_WRAP = 70_000;
    private static final int SHORTEST_ON_A_CABLE = 60;
    private static final int BURST = 32;
    private static final int UDP_PORT = 9;

    static final List<Check> ALL = List.of(
            new Check(
                    "packet-counter",
                    "an element's counter is its request's position from 0, in 16 bits, and no post returns 0",
                    PacketChecks::counter,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-wake",
                    "frames wake a thread: the first with no arming, a later one, and a burst",
                    PacketChecks::wake,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-lengths",
                    "a frame arrives with its tag and no FCS, and a short one at most padded to 60 bytes",
                    PacketChecks::lengths,
                    PACKETS,
                    CABLED,
                    NOT_EMULATED),
            new Check(
                    "packet-empty-ring",
                    "frames that find no buffer are dropped, and the queue goes on",
                    PacketChecks::emptyRing,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-long-frame",
                    "a frame that is longer than its buffer stops the queue with the syndrome 1, and the old handle works after recovery",
                    PacketChecks::longFrame,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-buffers",
                    "an mmap's handle is a key for receiving into and sending from every slot, in the heap and on the host",
                    PacketChecks::buffers,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-catch-all",
                    "a rule for everything takes ARP, IPv6, other EtherTypes and foreign MACs",
                    PacketChecks::catchAll,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-misses",
                    "other frames reach Linux with Flow's port started, under a UDP rule, and after the port is closed",
                    PacketChecks::misses,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-checksum",
                    "a wrong UDP checksum is sent, steered and received as it is",
                    PacketChecks::checksum,
                    PACKETS,
                    CABLED),
            new Check(
                    "packet-user-index",
                    "an element's user data is its queue's user index",
                    PacketChecks::userIndex,
                    PACKETS,
                    CABLED));

    private PacketChecks() {}

    private static Outcome counter(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        ReceiveQueue queue = steer(
                EXPERIMENTS,
                ReceiveQueue.builder(near.port, Completion.polled(near.dpa, CableEnd.DEPTH))
                        .bufferBytes(128)
                        .create());
        List<Element> sends = new ArrayList<>();
        List<Element> receives = new ArrayList<>();
        List<List<Long>> posts = new ArrayList<>();
        for (int count; (count = Math.min(CableEnd.DEPTH, PAST_THE_WRAP - sends.size())) > 0; ) {
            long lastReceive = post(queue, count);
            CableEnd.Sent sent = far.send(near.frame(64), count);
            sends.addAll(sent.elements());
            receives.addAll(await(queue.completion(), count));
            posts.add(List.of(sent.lastPost(), lastReceive));
        }
        return Outcome.of(
                firstOdd(sends) < 0 && firstOdd(receives) < 0 && posts.stream().noneMatch(both -> both.contains(0L)),
                "sends %s; receives %s; the last posts returned %s"
                        .formatted(counters(sends), counters(receives), posts.getLast()));
    }

    private static int firstOdd(List<Element> elements) {
        return IntStream.range(0, elements.size())
                .filter(i -> elements.get(i).counter() != (i & 0xffff))
                .findFirst()
                .orElse(-1);
    }

    private static String counters(List<Element> elements) {
        int odd = firstOdd(elements);
        return "count from %d to %d"
                        .formatted(
                                elements.getFirst().counter(),
                                elements.getLast().counter())
                + (odd < 0
                        ? ""
                        : ", with %d at position %d".formatted(elements.get(odd).counter(), odd));
    }

    private static Outcome wake(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        // The words are the completion, the runs and the elements.
        DeviceBuffer wakes = near.dpa.upload(new long[3]);
        DpaThread thread =
                DpaThread.builder(near.dpa, "count_wakes").argument(wakes).start();
        ReceiveQueue queue =
                ReceiveQueue.builder(near.port, thread.newCompletion(2 * BURST)).create();
        wakes.write(0, new long[] {Internals.deviceValue(queue.completion())});
        thread.run();
        post(steer(EXPERIMENTS, queue), 2 * BURST);
        int sent = 0;
        for (int count : new int[] {1, 1, BURST}) {
            far.send(near.frame(64), count);
            int expected = sent += count;
            // The second wait is the pause in which the thread goes to sleep.
            if (!Lab.within(Lab.PATIENCE, () -> wakes.toLongArray()[2] == expected)
                    || Lab.within(Lab.WATCH.dividedBy(10), () -> wakes.toLongArray()[2] != expected)) {
                break;
            }
        }
        long[] seen = wakes.toLongArray();
        return Outcome.of(seen[2] == 2 + BURST, "%d runs saw %d of %d frames".formatted(seen[1], seen[2], sent));
    }

    private static Outcome lengths(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        ReceiveQueue queue = near.listen(EXPERIMENTS, 1);
        byte[] tagged = ByteBuffer.wrap(near.frame(68))
                .putInt(12, 0x8100_0001)
                .putShort(16, (short) CableEnd.TYPE)
                .array();
        Map<Integer, Integer> arrived = new TreeMap<>();
        // The shortest is the likeliest to stop the queue, so it comes last.
        for (byte[] frame :
                List.of(tagged, near.frame(64), near.frame(60), near.frame(59), near.frame(42), near.frame(14))) {
            post(queue, 1);
            far.send(frame, 1);
            List<Element> elements = poll(queue.completion(), 1, Lab.PATIENCE);
            if (elements.isEmpty() || elements.getFirst().isError()) {
                return Outcome.of(false, "%d bytes gave %s, after %s".formatted(frame.length, elements, arrived));
            }
            arrived.put(frame.length, elements.getFirst().length());
        }
        return Outcome.of(
                arrived.entrySet().stream()
                        .allMatch(pair -> pair.getValue().equals(pair.getKey())
                                || pair.getValue() == Math.max(pair.getKey(), SHORTEST_ON_A_CABLE)),
                "sent and received lengths, where 68 is tagged: " + arrived);
    }

    private static Outcome emptyRing(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        ReceiveQueue queue = near.listen(EXPERIMENTS, 8);
        post(queue, 4);
        far.send(near.frame(64), 8);
        await(queue.completion(), 4);
        List<Element> later = poll(queue.completion(), 1, Lab.WATCH);
        post(queue, 4);
        far.send(near.frame(100), 1);
        later.addAll(await(queue.completion(), 1));
        List<Integer> lengths = later.stream().map(Element::length).toList();
        return Outcome.of(
                lengths.equals(List.of(100)), "after 4 of 8 frames of 64 bytes, these lengths came: " + lengths);
    }

    private static Outcome longFrame(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        ReceiveQueue queue = steer(
                EXPERIMENTS,
                ReceiveQueue.builder(near.port, Completion.polled(near.dpa, 4))
                        .bufferBytes(256)
                        .create());
        post(queue, 2);
        far.send(near.frame(1000), 1);
        List<Element> elements = poll(queue.completion(), 1, Lab.PATIENCE);
        if (elements.isEmpty() || !elements.getFirst().isError() || !RawQueues.isInError(lab, queue)) {
            return Outcome.of(false, "the queue is not in error, and its elements are " + elements);
        }
        int flushed = poll(queue.completion(), 1, Lab.WATCH).size();
        queue.recover();
        post(queue, 1);
        far.send(near.frame(100), 1);
        int length = await(queue.completion(), 1).getFirst().length();
        int syndrome = elements.getFirst().syndrome();
        return Outcome.of(
                syndrome == 1 && length == 100,
                "the syndrome is %#x, %d of 1 other buffers were flushed, and %d bytes came after recovery"
                        .formatted(syndrome, flushed, length));
    }

    private static Outcome buffers(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        ReceiveQueue back = far.listen(EXPERIMENTS, 1);
        int inHeap = echoes(near, far, back, DeviceMmap.register(near.dpa, near.dpa.upload(new byte[4 * 128])));
        int onHost = echoes(near, far, back, HostMemory.allocate(near.dpa, 4 * 128));
        return Outcome.of(
                inHeap == 12 && onHost == 12,
                "of 12 frames, %d came back right through the heap, and %d through host memory"
                        .formatted(inHeap, onHost));
    }

    /** {@return how many frames of three laps through four slots came back with their last byte raised} */
    private static int echoes(CableEnd near, CableEnd far, ReceiveQueue back, Mmap memory) {
        int right = 0;
        try (ReceiveQueue queue = steer(
                EXPERIMENTS,
                ReceiveQueue.builder(near.port, Completion.polled(near.dpa, 4))
                        .bufferBytes(128)
                        .buffers(memory)
                        .create())) {
            long sends = Internals.deviceValue(near.sends);
            for (int number = 0; number < 12; number++) {
                if (number % 4 == 0) {
                    post(queue, 4);
                }
                post(back, 1);
                byte[] frame = CableEnd.frame(BROADCAST, CableEnd.TYPE, 64);
                Arrays.fill(frame, 14, 64, (byte) (10 * number));
                far.send(frame, 1);
                await(queue.completion(), 1);
                long slot = memory.address() + number % 4 * queue.bufferBytes();
                near.dpa.call("post_sends", sends, memory, slot, frame.length, 1, 1);
                near.dpa.call(
                        "raise_last_byte", sends, memory, slot, frame.length, memory instanceof DeviceMmap ? 1 : 0);
                near.awaitSends(near.sends.completion(), 1);
                frame[frame.length - 1]++;
                right += Arrays.equals(
                                frame,
                                received(back, 0, await(back.completion(), 1).getFirst()))
                        ? 1
                        : 0;
            }
        }
        return right;
    }

    private static Outcome catchAll(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        ReceiveQueue queue;
        try {
            queue = near.listen(Traffic.everything(), BURST);
        } catch (IllegalStateException inUse) {
            return Outcome.skipped("it would cut this host off, since Linux uses the first port of --cable");
        }
        post(queue, BURST);
        // Each kind is known by its length.
        Map<Integer, String> missing = new TreeMap<>(Map.of(60, "ARP", 61, "IPv6", 62, "0x88b5", 63, "a foreign MAC"));
        far.send(CableEnd.frame(BROADCAST, 0x0806, 60), 1);
        far.send(
                ByteBuffer.wrap(CableEnd.frame(near.port.macAddress(), 0x86dd, 61))
                        .put(14, (byte) 0x60)
                        .array(),
                1);
        far.send(near.frame(62), 1);
        far.send(CableEnd.frame(HexFormat.of().parseHex("020000000063"), CableEnd.TYPE, 63), 1);
        List<Element> elements = poll(queue.completion(), BURST, Lab.WATCH);
        IntStream.range(0, elements.size())
                .filter(i -> !elements.get(i).isError() && CableEnd.isOurs(received(queue, i, elements.get(i))))
                .forEach(i -> missing.remove(elements.get(i).length()));
        return Outcome.of(missing.isEmpty(), missing.isEmpty() ? "it took all four" : "it missed " + missing.values());
    }

    private static Outcome misses(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        CableEnd far = CableEnd.far(lab);
        boolean withPort = reachLinux(near, far);
        near.listen(Traffic.udpPort(UDP_PORT), 1);
        boolean withRule = reachLinux(near, far);
        near.port.close();
        boolean afterwards = reachLinux(near, far);
        return Outcome.of(
                withPort && withRule && afterwards,
                "with the port: %b, under the rule: %b, afterwards: %b".formatted(withPort, withRule, afterwards));
    }

    /** Linux only counts them, so there are more than other traffic on a spare port would explain. */
    private static boolean reachLinux(CableEnd near, CableEnd far) {
        long before = near.framesOfLinux();
        far.send(CableEnd.frame(BROADCAST, CableEnd.TYPE, 64), BURST);
        return Lab.within(Lab.PATIENCE, () -> near.framesOfLinux() - before >= BURST);
    }

    private static Outcome checksum(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        ReceiveQueue queue = near.listen(Traffic.udpPort(UDP_PORT), 1);
        post(queue, 1);
        // It goes from 192.0.2.1 to the discard port of 192.0.2.2. The checksum of the IP header is right.
        byte[] frame = ByteBuffer.wrap(CableEnd.frame(near.port.macAddress(), 0x0800, 64))
                .put(14, HexFormat.of().parseHex("45000032000000004011f6b7c0000201c0000202" + "00090009001e1234"))
                .array();
        CableEnd.far(lab).send(frame, 1);
        byte[] arrived = received(queue, 0, await(queue.completion(), 1).getFirst());
        return Outcome.of(
                Arrays.equals(frame, arrived),
                "0x1234 arrived as %#x".formatted(ByteBuffer.wrap(arrived).getShort(40)));
    }

    private static Outcome userIndex(Lab lab) {
        CableEnd near = CableEnd.near(lab);
        ReceiveQueue queue = ReceiveQueue.builder(near.port, Completion.polled(near.dpa, 1))
                .userIndex(0x123456)
                .create();
        post(steer(EXPERIMENTS, queue), 1);
        CableEnd.far(lab).send(near.frame(64), 1);
        int data = await(queue.completion(), 1).getFirst().userData();
        return Outcome.of(data == 0x123456, "0x123456 came as %#x".formatted(data));
    }
}
