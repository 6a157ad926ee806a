package io.github.doca4j.demo;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.RequestStream;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** A handler that keeps a total for each flow, called in each of a stream's ways. Java keeps the same totals. */
final class StreamDemo {
    static final int FLOWS = 256;

    private static final int FEW = 100;
    private static final int MANY = 100_000;

    record Packet(long flow, long length) {}

    record Total(long bytes) {}

    private final SplittableRandom random = new SplittableRandom();
    private final long[] totals = new long[FLOWS];
    private final RequestStream<Packet, Total> stream;

    private StreamDemo(RequestStream<Packet, Total> stream) {
        this.stream = stream;
    }

    static void run(Device device) {
        Dpa dpa = device.startDpa(Demos.app("stream"));
        DeviceBuffer table = dpa.upload(new long[FLOWS]);
        StreamDemo demo = new StreamDemo(RequestStream.builder(dpa, "count_packet", Packet.class, Total.class)
                .localStorage(table)
                .start());
        demo.callOneByOne();
        demo.callByFutures();
        demo.callThroughSegments();
        Demos.check(table.toLongArray(), demo.totals, "the handler's table holds the totals of " + FLOWS + " flows");
    }

    private List<Packet> packets(int count) {
        return Stream.generate(() -> new Packet(random.nextInt(FLOWS), random.nextInt(64, 1500)))
                .limit(count)
                .toList();
    }

    private Total count(Packet packet) {
        totals[(int) packet.flow] += packet.length;
        return new Total(totals[(int) packet.flow]);
    }

    private void callOneByOne() {
        List<Packet> packets = packets(FEW);
        Demos.check(
                packets.stream().map(one -> stream.call(one, Demos.TIMEOUT)).toList(),
                packets.stream().map(this::count).toList(),
                FEW + " requests, one at a time, each got their flow's total");
    }

    private void callByFutures() {
        List<Packet> packets = packets(FEW);
        List<CompletableFuture<Total>> replies =
                packets.stream().map(one -> stream.submit(one, Demos.TIMEOUT)).toList();
        Demos.check(
                replies.stream().map(CompletableFuture::join).toList(),
                packets.stream().map(this::count).toList(),
                FEW + " futures got theirs, in the order of submission");
    }

    private void callThroughSegments() {
        List<Packet> packets = packets(MANY);
        long[] requests = new long[2 * MANY];
        for (int i = 0; i < MANY; i++) {
            requests[2 * i] = packets.get(i).flow;
            requests[2 * i + 1] = packets.get(i).length;
        }
        long[] replies = new long[MANY];
        stream.callAll(MemorySegment.ofArray(requests), MemorySegment.ofArray(replies), Demos.TIMEOUT);
        Demos.check(
                replies,
                packets.stream().map(this::count).mapToLong(Total::bytes).toArray(),
                "a batch of " + MANY + " went through a ring of " + stream.capacity());
    }
}
