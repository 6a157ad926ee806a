package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.DpaTest;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RpcTest extends DpaTest {
    interface Rpcs {
        long echo(long value);

        long waitFor(SyncEvent entered, SyncEvent gate);

        long waitFor(Duration timeout, SyncEvent entered, SyncEvent gate);

        long countCalls();
    }

    private Dpa dpa;
    private Rpcs rpcs;
    private SyncEvent entered;
    private SyncEvent gate;

    @BeforeEach
    void startDpa() {
        dpa = start("basics");
        rpcs = dpa.bind(Rpcs.class);
        entered = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
    }

    @Test
    void anotherThreadCanSetTheEventThatAnRpcWaitsFor() {
        CompletableFuture<Long> result = CompletableFuture.supplyAsync(() -> rpcs.waitFor(entered, gate));
        entered.awaitAtLeast(1, SOON);
        gate.set(9);
        assertThat(result.join()).isEqualTo(9);
    }

    @Test
    void blockedVirtualThreadsLeaveTheirCarriersFree() throws Exception {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            List<SyncEvent> gates = new ArrayList<>();
            List<Future<Long>> results = new ArrayList<>();
            for (int i = 0; i <= Math.min(8, Runtime.getRuntime().availableProcessors()); i++) {
                Dpa own = dpa.device().startDpa(dpa.app());
                SyncEvent ownEntered = own.newEvent(SyncEvent.Direction.DPA_TO_HOST);
                SyncEvent ownGate = own.newEvent(SyncEvent.Direction.HOST_TO_DPA);
                gates.add(ownGate);
                results.add(threads.submit(() -> own.bind(Rpcs.class).waitFor(ownEntered, ownGate)));
                ownEntered.awaitAtLeast(1, SOON);
            }
            threads.submit(() -> gates.forEach(each -> each.set(4))).get(10, TimeUnit.SECONDS);
            for (Future<Long> result : results) {
                assertThat(result.get()).isEqualTo(4);
            }
        }
    }

    @Test
    void aTimedOutRpcKeepsItsContextAliveAndAQueuedOneIsNeverMade() {
        assertRefused(
                DocaTimeoutException.class,
                () -> rpcs.waitFor(Duration.ofMillis(500), entered, gate),
                "wait_for",
                "cannot cancel");
        assertRefused(DocaTimeoutException.class, () -> dpa.call(BRIEFLY, "count_calls"), "not made");
        assertRefused(CloseException.class, () -> entered.close(BRIEFLY), "wait_for", "still running");
        gate.set(1);
        assertThat(dpa.call(SOON, "count_calls")).isEqualTo(1);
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

    @Test
    void aTypedRpcAllocatesNothingOnceCompiled() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        eventually(() -> {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 2000; i++) {
                rpcs.echo(1000 + i);
            }
            return threads.getCurrentThreadAllocatedBytes() - before < 2000;
        });
    }
}
