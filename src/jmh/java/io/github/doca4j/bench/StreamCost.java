package io.github.doca4j.bench;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.sun.management.ThreadMXBean;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.RequestStream;
import io.github.doca4j.emulator.Emulator;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;

/** A stream with the default settings, in batches and one request at a time. It prints as Probes does. */
final class StreamCost extends Context {
    static final int BATCH = 16_384;

    private static final int SLICES = 5;

    /** The JIT needs a second, since it shares the cores with two threads that spin. */
    private static final int WARM_UP_SLICES = 16;

    private static final long SLICE_NANOS = 100_000_000;

    record Terms(long first, long second) {}

    record Sum(long value) {}

    final RequestStream<Terms, Sum> stream = open(dpa);

    private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private long requestsSoFar;

    static RequestStream<Terms, Sum> open(Dpa dpa) {
        return RequestStream.builder(dpa, "add", Terms.class, Sum.class).start();
    }

    public static void main(String[] arguments) {
        StreamCost cost = new StreamCost();
        cost.measure("stream.pipelined", BATCH);
        cost.measure("stream.single", 1);
    }

    private void measure(String name, int batch) {
        MemorySegment requests = doca.allocate(JAVA_LONG, 2L * batch);
        MemorySegment replies = doca.allocate(JAVA_LONG, batch);
        double[] nanos = new double[SLICES];
        for (int i = 0; i < WARM_UP_SLICES; i++) {
            timeSlice(requests, replies);
        }
        long before = requestsSoFar;
        long allocated = threads.getTotalThreadAllocatedBytes();
        for (int i = 0; i < SLICES; i++) {
            nanos[i] = timeSlice(requests, replies);
        }
        double bytes = (double) (threads.getTotalThreadAllocatedBytes() - allocated) / (requestsSoFar - before);
        double calls;
        try (Emulator emulator = Emulator.open().startTrace()) {
            before = requestsSoFar;
            timeSlice(requests, replies);
            calls = (double) emulator.trace().size() / (requestsSoFar - before);
        }
        System.out.println(name + " " + Samples.median(nanos));
        System.out.println(name + ".bytes " + bytes);
        System.out.println(name + "CallsPerMillion " + calls * 1e6);
    }

    private double timeSlice(MemorySegment requests, MemorySegment replies) {
        return timeUntil(System.nanoTime() + SLICE_NANOS, requests, replies);
    }

    /** {@return the nanoseconds for each request} They include writing it and checking its reply, as the C loop does. */
    double timeUntil(long end, MemorySegment requests, MemorySegment replies) {
        long before = requestsSoFar;
        long start = System.nanoTime();
        long elapsed;
        do {
            exchange(requests, replies);
            elapsed = System.nanoTime() - start;
        } while (elapsed < end - start);
        return (double) elapsed / (requestsSoFar - before);
    }

    private void exchange(MemorySegment requests, MemorySegment replies) {
        int batch = (int) (replies.byteSize() / Long.BYTES);
        long first = requestsSoFar;
        for (int i = 0; i < batch; i++) {
            requests.setAtIndex(JAVA_LONG, 2L * i, first);
            requests.setAtIndex(JAVA_LONG, 2L * i + 1, i);
        }
        stream.callAll(requests, replies, TIMEOUT);
        for (int i = 0; i < batch; i++) {
            require(replies.getAtIndex(JAVA_LONG, i) == first + i, "a stream");
        }
        requestsSoFar += batch;
    }
}
