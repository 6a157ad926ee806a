package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;

import io.github.doca4j.Backend;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.RequestStream;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** What calls cost. The bounds are loose: a difference means that doca4j's picture of the costs is wrong. */
final class LatencyChecks {
    private static final int WARM_UP = 10;
    private static final int SAMPLES = 51;
    private static final double CALL_BOUND_NANOS = 20e6;
    /** So many reads must outlast the 10 ms between two polls for an RPC's result. */
    private static final long WINDOW_BATCH_NANOS = 200_000_000;

    private static final int STREAM_BATCH = 4096;

    static final List<Check> ALL = List.of(
            new Check(
                    "rpc-latency",
                    "an empty RPC takes under 20 ms",
                    lab -> measured(median(() -> lab.dpa().call("echo", 0)), CALL_BOUND_NANOS),
                    NOT_EMULATED),
            new Check("launch-latency", "an empty launch ends within 20 ms", LatencyChecks::launch, NOT_EMULATED),
            new Check(
                    "copy-latency",
                    "a copy of 8 bytes to the host takes under 20 ms",
                    LatencyChecks::copy,
                    NOT_EMULATED),
            new Check(
                    "window-latency",
                    "a read through a window takes about 0.75 us, and under 5 us",
                    LatencyChecks::window,
                    NOT_EMULATED),
            new Check(
                    "event-latency",
                    "reading a counter that lives on the DPA is an RPC, so it takes over a quarter as long as one",
                    LatencyChecks::event,
                    NOT_EMULATED),
            new Check(
                    "stream-latency",
                    "a request through a stream that is awake takes less time than an RPC",
                    LatencyChecks::stream,
                    NOT_EMULATED),
            new Check(
                    "timer-rate",
                    "100,000 ticks of __dpa_thread_time take about 100 ms",
                    LatencyChecks::timer,
                    NOT_EMULATED));

    record Word(long value) {}

    private LatencyChecks() {}

    private static long time(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return System.nanoTime() - start;
    }

    private static double median(Runnable action) {
        long[] samples = new long[WARM_UP + SAMPLES];
        Arrays.setAll(samples, _ -> time(action));
        Arrays.sort(samples, WARM_UP, samples.length);
        return (double) samples[WARM_UP + SAMPLES / 2];
    }

    private static String figure(double nanos) {
        boolean isEmulator = Backend.current().kind() == Backend.Kind.EMULATOR;
        return String.format(Locale.ROOT, "%.2f us on the %s", nanos / 1e3, isEmulator ? "emulator" : "device");
    }

    private static Outcome measured(double nanos, double bound) {
        return Outcome.of(nanos < bound, figure(nanos)).measuring(nanos);
    }

    /** It polls without a pause, since a wait's sleeps would be counted. */
    private static Outcome launch(Lab lab) {
        return measured(
                median(() -> {
                    Launched launched = lab.dpa().launch("idle", Launch.threads(1));
                    long start = System.nanoTime();
                    while (!launched.isDone() && System.nanoTime() - start < CALL_BOUND_NANOS) {
                        Thread.onSpinWait();
                    }
                    launched.await(Lab.PATIENCE);
                }),
                CALL_BOUND_NANOS);
    }

    private static Outcome copy(Lab lab) {
        long[] word = new long[1];
        DeviceBuffer buffer = lab.dpa().upload(word);
        return measured(median(() -> buffer.read(0, word)), CALL_BOUND_NANOS);
    }

    /** The device's own clock has no published rate, so the host times ever longer batches. */
    private static Outcome window(Lab lab) {
        HostMemory memory = lab.memory(1);
        double empty = median(() -> lab.dpa().call("read_window", memory, memory.address(), 0));
        for (int reads = 1 << 10; ; reads *= 2) {
            int batch = reads;
            long nanos = time(() -> lab.dpa().call("read_window", memory, memory.address(), batch));
            if (nanos > WINDOW_BATCH_NANOS || reads == 1 << 30) {
                return measured((nanos - empty) / reads, 5e3);
            }
        }
    }

    private static Outcome event(Lab lab) {
        SyncEvent onDpa = lab.gate();
        double rpc = median(() -> lab.dpa().call("echo", 0));
        double read = median(onDpa::get);
        return Outcome.of(read > rpc / 4, figure(read) + ", and an RPC takes " + figure(rpc))
                .measuring(read);
    }

    private static Outcome stream(Lab lab) {
        RequestStream<Word, Word> stream = RequestStream.builder(lab.dpa(), "increment", Word.class, Word.class)
                .start();
        double rpc = median(() -> lab.dpa().call("echo", 0));
        double single = median(() -> stream.call(new Word(0), Lab.PATIENCE));
        long[] requests = LongStream.range(0, STREAM_BATCH).toArray();
        long[] replies = new long[STREAM_BATCH];
        double batch = median(
                () -> stream.callAll(MemorySegment.ofArray(requests), MemorySegment.ofArray(replies), Lab.PATIENCE));
        if (!Arrays.equals(replies, LongStream.rangeClosed(1, STREAM_BATCH).toArray())) {
            throw new IllegalStateException("the stream's replies are wrong");
        }
        return Outcome.of(
                        single < rpc,
                        "%s, or %s in a batch, and an RPC takes %s"
                                .formatted(figure(single), figure(batch / STREAM_BATCH), figure(rpc)))
                .measuring(single);
    }

    private static Outcome timer(Lab lab) {
        lab.dpa().call("read_timer_for", 0);
        long nanos = time(() -> lab.dpa().call("read_timer_for", 100_000));
        return Outcome.of(nanos > 50e6 && nanos < 200e6, figure((double) nanos));
    }
}
