package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RpcTest extends DpaTest {
    interface Rpcs {
        long echo(long value);

        void ignoreEvent(SyncEvent event);

        long hold(HostMemory flags, long address);

        long hold(Duration timeout, HostMemory flags, long address);
    }

    private Dpa dpa;
    private Rpcs rpcs;
    private CoreApp.Flags flags;

    @BeforeEach
    void startDpa() {
        dpa = CoreApp.start(doca);
        rpcs = dpa.bind(Rpcs.class);
        flags = CoreApp.Flags.of(doca, dpa);
    }

    @Test
    void aResourceThatAnEarlierCallAcceptedIsRefusedOnceItIsClosed() {
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        rpcs.ignoreEvent(event);
        event.close();
        assertThat(rpcs.echo(1)).isEqualTo(1);
        assertRefused(IllegalStateException.class, () -> rpcs.ignoreEvent(event), "is closed");
        assertRefused(IllegalStateException.class, () -> rpcs.ignoreEvent(event), "is closed");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aCounterOnTheDpaWaitsForAnRpcAndOneOnTheHostDoesNot(boolean isStrict) {
        if (!isStrict) {
            emulator().strict(false);
            startDpa();
        }
        SyncEvent onDpa = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        SyncEvent onHost = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        Future<Long> rpc = Threads.start(() -> dpa.call("hold", flags.asArguments()));
        eventually(flags::isMarked);
        Future<Long> added = Threads.start(() -> onDpa.add(9));
        assertThat(onHost.get()).isZero();
        assertRefused(DocaTimeoutException.class, () -> onDpa.awaitAtLeast(0, BRIEFLY), "RPC hold holds the context");
        assertThat(added).isNotDone();
        flags.release();
        assertThat(Threads.resultOf(rpc)).isOne();
        assertThat(Threads.resultOf(added)).isZero();
        assertThat(onDpa.get()).isEqualTo(9);
    }

    @Test
    void blockedVirtualThreadsLeaveTheirCarriersFree() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<CoreApp.Flags> held = new ArrayList<>();
            List<Future<Long>> results = new ArrayList<>();
            for (int i = 0; i <= Math.min(8, Runtime.getRuntime().availableProcessors()); i++) {
                Dpa own = CoreApp.start(doca);
                CoreApp.Flags ownFlags = CoreApp.Flags.of(doca, own);
                held.add(ownFlags);
                results.add(threads.submit(() -> own.bind(Rpcs.class)
                        .hold(ownFlags.memory(), ownFlags.memory().address())));
                eventually(ownFlags::isMarked);
            }
            threads.submit(() -> held.forEach(CoreApp.Flags::release)).get(10, TimeUnit.SECONDS);
            assertThat(results).map(Threads::resultOf).containsOnly(1L);
        }
    }

    @Test
    void aTimedOutRpcKeepsItsArgumentsAliveAndAQueuedOneIsNeverMade() {
        HostMemory memory = flags.memory();
        CoreApp.Flags ofTheQueued = CoreApp.Flags.of(doca, dpa);
        assertRefused(
                DocaTimeoutException.class,
                () -> rpcs.hold(Duration.ofMillis(500), memory, memory.address()),
                "hold",
                "cannot cancel");
        assertRefused(
                DocaTimeoutException.class, () -> dpa.call(BRIEFLY, "hold", ofTheQueued.asArguments()), "not made");
        assertRefused(CloseException.class, () -> memory.close(BRIEFLY), "(hold)", "still running");
        flags.release();
        assertThat(dpa.call(SOON, "echo", 1)).isOne();
        assertThat(ofTheQueued.isMarked()).isFalse();
    }

    @Test
    void whatAnRpcWasGivenStaysUntilTheContextClosesOnceTheDriverHasGivenUp() {
        record Link(DeviceBuffer next, long weight) {}
        DeviceBuffer named = dpa.upload(new long[2]);
        DeviceStruct<Link> given = DeviceStruct.upload(dpa, "link", new Link(named, 1));
        DeviceBuffer unrelated = dpa.allocate(8);
        emulator().failCall("doca_dpa_rpc", 1, DocaError.DRIVER);
        assertRefused(DocaCallException.class, () -> dpa.call("weigh_list", given), "DRIVER", "may still be running");

        unrelated.close();
        emulator().startTrace();
        assertRefused(CloseException.class, given::close, "weigh_list", "goes when");
        assertRefused(CloseException.class, named::close, "weigh_list", "goes when");
        assertThat(rpcs.echo(1)).isOne();
        dpa.close();
        assertThat(emulator().trace()).map(NativeCall::function).doesNotContain("doca_dpa_mem_free");
    }

    @Test
    void callsFromManyThreadsGetTheirOwnResults() throws Exception {
        List<Thread> threads = new ArrayList<>();
        AtomicInteger correct = new AtomicInteger();
        for (int t = 0; t < 8; t++) {
            long base = t * 1000L;
            threads.add((t % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual())
                    .start(() -> LongStream.range(base, base + 300)
                            .filter(value -> rpcs.echo(value) == value)
                            .forEach(_ -> correct.incrementAndGet())));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(correct).hasValue(2400);
    }
}
