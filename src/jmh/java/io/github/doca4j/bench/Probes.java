package io.github.doca4j.bench;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Scope;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.DeviceStruct;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What JMH does not suit, on the emulator: growth, memory and idle time. It prints a name and a value on each line. */
final class Probes extends Context {
    private static final int ARRAY_BYTES = 256 << 20;
    private static final int BATCH = 1000;
    private static final int BATCHES = 21;
    private static final Duration LONG_WAIT = Duration.ofSeconds(2);

    /** This JVM and the emulator's process. */
    private final List<ProcessHandle> processes = Stream.concat(
                    Stream.of(ProcessHandle.current()), ProcessHandle.current().descendants())
            .toList();

    interface Blocking {
        void block(Duration timeout, SyncEvent entered, long microseconds);
    }

    record Item(DeviceStruct<?> next, long value) {}

    private Probes() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Probes probes = new Probes();
        probes.measureIdleTime();
        probes.measureLargeCopy();
        probes.measureCollectionDuringRpc();
        // These are for the JIT.
        probes.measureResources(50_000);
        probes.measureResources(10_000);
        for (int alive : new int[] {10_000, 100_000}) {
            double[] nanos = probes.measureResources(alive);
            print("createAndClose." + alive, nanos[0]);
            print("closeScope." + alive, nanos[1]);
        }
        probes.measureLinkedClose(30_000);
        for (int items : new int[] {6_000, 60_000}) {
            print("closeLinked." + items, probes.measureLinkedClose(items));
        }
    }

    private static void print(String name, double value) {
        System.out.println(name + " " + value);
    }

    private static long nanosOf(Runnable action) {
        long start = System.nanoTime();
        action.run();
        return System.nanoTime() - start;
    }

    /** {@return the nanoseconds to create and close one more buffer, and those for each buffer to close the scope} */
    private double[] measureResources(int alive) {
        Scope scope = doca.nested();
        for (int i = 0; i < alive; i++) {
            scope.own(dpa.allocate(Long.BYTES));
        }
        System.gc();
        double[] batches = new double[BATCHES];
        Arrays.setAll(
                batches,
                _ -> nanosOf(() -> {
                    for (int i = 0; i < BATCH; i++) {
                        dpa.allocate(Long.BYTES).close();
                    }
                }));
        return new double[] {Samples.median(batches) / BATCH, nanosOf(scope::close) / (double) alive};
    }

    /** {@return the nanoseconds to close a context that holds a linked list of structs} */
    private double measureLinkedClose(int items) {
        Dpa own = dpa.device().startDpa(dpa.app());
        DeviceStruct<Item> head = null;
        for (int i = 0; i < items; i++) {
            head = DeviceStruct.upload(own, "item", new Item(head, 1));
        }
        require(own.call("sum_items", head) == items, "a linked list");
        System.gc();
        return (double) nanosOf(own::close);
    }

    private void measureLargeCopy() throws IOException {
        byte[] array = new byte[ARRAY_BYTES];
        Arrays.fill(array, (byte) 7);
        try (DeviceBuffer large = dpa.allocate(ARRAY_BYTES)) {
            double before = peakResidentMebibytes();
            large.write(0, array);
            array[ARRAY_BYTES - 1] = 0;
            require(large.read(0, array)[ARRAY_BYTES - 1] == 7, "a large copy");
            print("largeCopy.extraMebibytes", peakResidentMebibytes() - before);
        }
    }

    private static double peakResidentMebibytes() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
            String peak =
                    lines.filter(line -> line.startsWith("VmHWM:")).findAny().orElseThrow();
            return Long.parseLong(peak.replaceAll("\\D", "")) / 1024.0;
        }
    }

    /** The RPC runs for a second, so a call that held up the collector would make the collection take that long. */
    private void measureCollectionDuringRpc() {
        SyncEvent entered = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        Blocking blocking = dpa.bind(Blocking.class);
        CompletableFuture<Void> call = CompletableFuture.runAsync(() -> blocking.block(TIMEOUT, entered, 1_000_000));
        entered.awaitAtLeast(1, TIMEOUT);
        print("collection.millis", nanosOf(System::gc) / 1e6);
        call.join();
    }

    private void measureIdleTime() throws InterruptedException {
        SyncEvent never = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        require(kernels.sum(buffer, 0, 0) == buffer.address(), "an RPC");
        // Loading and compiling are no part of a long wait.
        var _ = cpuTime();
        timeOut(never, LONG_WAIT.dividedBy(2));
        Duration start = cpuTime();
        Thread.sleep(LONG_WAIT);
        print("idle.percent", percentOfCoreSince(start));
        start = cpuTime();
        timeOut(never, LONG_WAIT);
        print("wait.percent", percentOfCoreSince(start));
        try (var stream = StreamCost.open(dpa)) {
            require(stream.call(new StreamCost.Terms(2, 3), TIMEOUT).value() == 5, "a stream");
            // The first call leaves the JIT with work.
            Thread.sleep(LONG_WAIT.dividedBy(2));
            require(stream.call(new StreamCost.Terms(3, 4), TIMEOUT).value() == 7, "a stream");
            // From its last reply on, so that its lingering counts.
            start = cpuTime();
            Thread.sleep(LONG_WAIT);
            print("stream.idlePercent", percentOfCoreSince(start));
        }
    }

    private static void timeOut(SyncEvent event, Duration timeout) {
        try {
            event.awaitAtLeast(1, timeout);
        } catch (DocaTimeoutException expected) {
            return;
        }
        require(false, "a wait");
    }

    private double percentOfCoreSince(Duration start) {
        return 100.0 * cpuTime().minus(start).toNanos() / LONG_WAIT.toNanos();
    }

    private Duration cpuTime() {
        return processes.stream()
                .map(process -> process.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }
}
