package io.github.doca4j.dpa;

import static io.github.doca4j.testing.Counts.assertCounts;
import static io.github.doca4j.testing.Threads.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Orders.Order;
import io.github.doca4j.dpa.Orders.Receipt;
import io.github.doca4j.dpa.Orders.Task;
import io.github.doca4j.dpa.RequestStreamTest.Bytes;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class StreamStatisticsTest extends DpaTest {
    @Test
    void countsRequestsWhileCallersWaitAndKeepsTheCountsAfterTheClose() {
        Orders orders = Orders.open(start("streams"), 4, Duration.ZERO);
        RequestStream<Order, Receipt> stream = orders.stream();
        assertCounts(stream.statistics(), 0, 0, 0, 0);
        stream.callAll(Orders.from(0, 3), SOON);
        assertCounts(stream.statistics(), 3, 3, 0, 0);

        Future<Receipt> held = stream.submit(Order.WAIT, SOON);
        Future<List<Receipt>> batch = Threads.start(() -> stream.callAll(Orders.from(0, 9), SOON));
        eventually(() -> stream.statistics().waitsForRoom() == 1);
        assertRefused(DocaTimeoutException.class, () -> stream.call(new Order(1), Duration.ZERO), "took 0 of 1");
        assertCounts(stream.statistics(), 7, 3, 0, 2);
        assertThat(stream.statistics().inFlight()).isEqualTo(stream.capacity());

        orders.gate().set(1);
        resultOf(held);
        resultOf(batch);
        stream.close();
        assertCounts(stream.statistics(), 13, 13, 0, 2);
        assertThat(stream.statistics().cycles().orElseThrow().total()).isPositive();
    }

    @Test
    void theRequestsThatAFaultLeavesUnansweredHaveFailed() {
        emulator();
        RequestStream<Order, Receipt> stream = Orders.open(start("streams"), 4, Duration.ZERO).stream();
        stream.call(new Order(1), SOON);
        assertRefused(
                DeviceFaultException.class,
                () -> stream.callAll(List.of(Order.CRASH, new Order(2)), SOON),
                "take_order");
        assertCounts(stream.statistics(), 3, 1, 2, 0);
    }

    @Test
    void cyclesAddUpOverRunsAndLeaveOutIdleTime() {
        Duration linger = Duration.ofMillis(20);
        RequestStream<Order, Receipt> stream = Orders.open(start("streams"), 64, linger).stream();
        long busyNanos = 0;
        for (int run = 0; run < 3; run++) {
            long start = System.nanoTime();
            stream.callAll(Collections.nCopies(10, new Order(1000, Task.WORK)), SOON);
            busyNanos += System.nanoTime() - start;
            Threads.sleep(linger.multipliedBy(2));
        }
        stream.close();

        HandlerCycles cycles = stream.statistics().cycles().orElseThrow();
        assertThat(cycles.mean()).isEqualTo(cycles.total() / 30.0).isPositive();
        assertThat(cycles.isEmulated()).isEqualTo(Emulator.isInUse());
        emulator();
        assertThat(cycles.total())
                .as("the emulator's cycles, which are nanoseconds")
                .isBetween(29_000_000L, busyNanos);
        assertThat(stream.statistics().toString()).contains("30 finished", "emulator: means nothing about a DPA");
    }

    @Test
    void aRingOfVersion1WorksAndReportsNoCycles() {
        Dpa dpa = start("streams");
        RequestStream<Bytes, Bytes> stream = RequestStream.builder(dpa, "from_the_past", Bytes.class, Bytes.class)
                .start();
        byte[] request = {1, 2, 3};
        assertThat(stream.call(new Bytes(request), SOON).bytes()).isEqualTo(request);
        assertCounts(stream.statistics(), 1, 1, 0, 0);
        assertThat(stream.statistics().cycles()).isEmpty();
    }
}
