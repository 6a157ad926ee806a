package io.github.doca4j.dpa;

import static io.github.doca4j.testing.Threads.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.sun.management.ThreadMXBean;
import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaInterruptedException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaFunction;
import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Orders.Order;
import io.github.doca4j.dpa.Orders.Receipt;
import io.github.doca4j.dpa.Orders.Task;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class RequestStreamTest extends DpaTest {
    private static final Duration LONGEST_LINGER = Duration.ofSeconds(1);

    @SuppressWarnings("ArrayRecordComponent")
    record Bytes(byte[] bytes) {}

    private Orders open(int capacity) {
        return Orders.open(start("streams"), capacity, Duration.ofMillis(2));
    }

    @Test
    void eachWayOfCallingGetsItsOwnRepliesInOrder() {
        Orders orders = open(8);
        RequestStream<Order, Receipt> stream = orders.stream();
        List<Order> batch = Orders.from(100, 21);

        assertThat(stream.call(new Order(5), SOON)).isEqualTo(new Receipt(162, 0));
        assertThat(stream.callAll(batch, SOON)).isEqualTo(Orders.receipts(batch, 1));
        CompletableFuture<Receipt> one = stream.submit(new Order(6), SOON);
        CompletableFuture<List<Receipt>> many = stream.submitAll(batch, SOON);
        assertThat(orders.callThroughSegments(batch)).isEqualTo(Orders.receipts(batch, 44));
        assertThat(resultOf(one)).isEqualTo(new Order(6).receipt(22));
        assertThat(resultOf(many)).isEqualTo(Orders.receipts(batch, 23));
        assertThat(stream.callAll(List.of(), SOON)).isEmpty();
        assertThat(resultOf(stream.submitAll(List.of(), SOON))).isEmpty();
        assertThat(orders.ledger().read().handled()).isEqualTo(65);
        assertThat(stream.toString()).contains("take_order, struct order to struct receipt, 8 slots");
    }

    @Test
    void aReplyStartsAsZerosWhateverItsSlotHeld() {
        RequestStream<Bytes, Bytes> stream = RequestStream.builder(start("streams"), "place", Bytes.class, Bytes.class)
                .capacity(2)
                .start();
        for (byte i = 0; i < 12; i++) {
            byte[] expected = new byte[5];
            expected[i % 5] = (byte) (i + 1);
            assertThat(stream.call(new Bytes(new byte[] {i, i, 1}), SOON).bytes).isEqualTo(expected);
        }
    }

    @Test
    void aStreamWhoseHandlerWaitsHoldsUpNoOther() {
        Dpa dpa = start("streams");
        Orders held = Orders.open(dpa, 2, Duration.ZERO);
        Orders free = Orders.open(dpa, 2, Duration.ZERO);
        CompletableFuture<Receipt> waiting = held.stream().submit(Order.WAIT, SOON);

        assertThat(free.stream().callAll(Orders.from(0, 5), SOON)).isEqualTo(Orders.receipts(Orders.from(0, 5), 0));
        assertThat(waiting).isNotDone();
        held.gate().set(1);
        assertThat(resultOf(waiting)).isEqualTo(Order.WAIT.receipt(0));
    }

    @Test
    void aFullRingMakesCallersWaitAndThoseWhoGiveUpLeaveNoTrace() {
        Orders orders = open(4);
        RequestStream<Order, Receipt> stream = orders.stream();
        CompletableFuture<Receipt> first = stream.submit(Order.WAIT, SOON);

        assertRefused(
                DocaTimeoutException.class,
                () -> stream.callAll(Orders.from(10, 9), BRIEFLY),
                "took 3 of 9 requests within 0.05 s, and answered 0");
        assertRefused(DocaTimeoutException.class, () -> stream.submit(new Order(1), Duration.ZERO), "took 0 of 1");
        Future<List<Receipt>> patient = Threads.start(() -> stream.callAll(Orders.from(20, 9), SOON));
        orders.gate().set(1);

        assertThat(resultOf(patient)).isEqualTo(Orders.receipts(Orders.from(20, 9), 4));
        assertThat(resultOf(first)).isEqualTo(Order.WAIT.receipt(0));
    }

    @Test
    void anInterruptedCallerAndACancelledFutureFreeTheirSlots() throws InterruptedException {
        Orders orders = open(2);
        RequestStream<Order, Receipt> stream = orders.stream();
        stream.submit(Order.WAIT, SOON).cancel(true);
        CompletableFuture<Throwable> ending = new CompletableFuture<>();
        Thread caller =
                Thread.ofPlatform().start(() -> ending.complete(catchThrowable(() -> stream.call(new Order(1), SOON))));
        eventually(() -> caller.getState() == Thread.State.TIMED_WAITING);
        caller.interrupt();
        caller.join();
        orders.gate().set(1);

        assertThat(resultOf(ending)).isInstanceOf(DocaInterruptedException.class);
        assertThat(stream.callAll(Orders.from(0, 5), SOON)).isEqualTo(Orders.receipts(Orders.from(0, 5), 2));
    }

    @Test
    void aSegmentThatFailsMidwayLeavesTheStreamUsable() {
        RequestStream<Order, Receipt> stream = open(2).stream();
        MemorySegment freed;
        try (Arena arena = Arena.ofConfined()) {
            freed = arena.allocate(16);
        }
        assertRefused(
                IllegalStateException.class,
                () -> stream.callAll(MemorySegment.ofArray(new long[2]), freed, SOON),
                "closed");
        assertThat(stream.callAll(Orders.from(0, 5), SOON)).isEqualTo(Orders.receipts(Orders.from(0, 5), 1));
    }

    @Test
    void aCallbackMayBlockOnTheStream() {
        Orders orders = open(1);
        RequestStream<Order, Receipt> stream = orders.stream();
        CompletableFuture<Receipt> second = stream.submit(Order.WAIT, SOON)
                .thenApply(_ -> stream.submit(new Order(2), SOON).join());
        orders.gate().set(1);
        assertThat(resultOf(second)).isEqualTo(new Order(2).receipt(1));
    }

    @Test
    void aTimeoutHoldsWhileAnRpcKeepsTheThreadFromBeingWoken() {
        Dpa dpa = start("streams");
        RequestStream<Order, Receipt> stream = Orders.open(dpa, 2, Duration.ZERO).stream();
        dpa.call(SOON, "occupy", 0);
        assertRefused(DocaTimeoutException.class, () -> dpa.call(BRIEFLY, "occupy", 600_000), "did not return");

        assertRefused(DocaTimeoutException.class, () -> stream.call(new Order(1), BRIEFLY), "occupy holds the context");
        assertThat(stream.call(new Order(2), SOON)).isEqualTo(new Order(2).receipt(1));
    }

    private void assertAnswersAcceptedRequests(Function<Orders, Resource> closed, String reason) {
        Orders orders = open(2);
        RequestStream<Order, Receipt> stream = orders.stream();
        CompletableFuture<Receipt> first = stream.submit(Order.WAIT, SOON);
        // Most of this batch finds no room in the ring until after the close has begun.
        FutureTask<List<Receipt>> batch = new FutureTask<>(() -> stream.callAll(Orders.from(0, 9), SOON));
        Thread caller = Thread.ofPlatform().start(batch);
        eventually(() -> caller.getState() == Thread.State.TIMED_WAITING);

        assertRefused(CloseException.class, () -> closed.apply(orders).close(BRIEFLY), "had not finished 10 requests");
        assertRefused(IllegalStateException.class, () -> stream.call(new Order(1), SOON), reason);
        orders.gate().set(1);
        closed.apply(orders).close();
        assertThat(first).isCompletedWithValue(Order.WAIT.receipt(0));
        assertThat(resultOf(batch)).isEqualTo(Orders.receipts(Orders.from(0, 9), 1));
    }

    @Test
    void closingTheStreamOrWhatItsHandlerCanReachAnswersEveryAcceptedRequest() {
        assertAnswersAcceptedRequests(Orders::stream, "is closed");
        assertAnswersAcceptedRequests(Orders::ledger, "is closed");
        assertAnswersAcceptedRequests(Orders::gate, "refers to SyncEvent#");
    }

    @Test
    void closingAStreamReleasesAllItsParts() {
        Dpa dpa = start("streams");
        String before = dpa.tree();
        try (RequestStream<Bytes, Bytes> stream =
                RequestStream.builder(dpa, "place", Bytes.class, Bytes.class).start()) {
            stream.call(new Bytes(new byte[3]), SOON);
        }
        assertThat(dpa.tree()).isEqualTo(before);
    }

    @Test
    void aFaultEndsEveryWaitingRequestAndNamesTheHandler() {
        emulator();
        Orders orders = open(2);
        RequestStream<Order, Receipt> stream = orders.stream();
        List<Future<?>> waiters = List.of(
                stream.submitAll(List.of(Order.WAIT, Order.CRASH), SOON),
                Threads.start(() -> stream.call(new Order(1), SOON)));
        orders.gate().set(1);

        assertThat(waiters)
                .allSatisfy(waiter -> assertThat(waiter)
                        .failsWithin(SOON)
                        .withThrowableThat()
                        .havingCause()
                        .isInstanceOf(DeviceFaultException.class)
                        .withMessageContaining("take_order"));
        assertRefused(DeviceFaultException.class, () -> stream.submit(new Order(1), SOON), "take_order");
    }

    @Test
    void aFailedWakeUpEndsTheStreamWithItsCause() {
        RequestStream<Order, Receipt> stream = open(2).stream();
        emulator().failCall("doca_dpa_rpc", 1, DocaError.NO_MEMORY);
        assertRefused(DocaCallException.class, () -> stream.call(new Order(1), SOON), "doca_dpa_rpc", "NO_MEMORY");
    }

    @Test
    void flowingRequestsMakeNoCallOnTheDeviceAndAllocateNothing() {
        RequestStream<Order, Receipt> stream = Orders.open(start("streams"), 64, LONGEST_LINGER).stream();
        MemorySegment requests = doca.allocate(16);
        MemorySegment replies = doca.allocate(16);
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        emulator().startTrace();
        long leastBytes = Long.MAX_VALUE;
        for (int i = 0; i < 500; i++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            stream.callAll(requests, replies, SOON);
            leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - before);
        }

        assertThat(leastBytes).isZero();
        // A busy machine makes a wait so slow that it looks for a fault.
        assertThat(emulator().trace())
                .extracting(NativeCall::function)
                .filteredOn(function -> !function.equals("doca_dpa_peek_at_last_error"))
                .containsOnly("doca_dpa_rpc")
                .hasSizeLessThan(5);
    }

    @Test
    void neitherEndlessLoadNorIdlingMeetsTheWatchdog() {
        emulator().watchdog(Duration.ofMillis(400));
        Dpa dpa = start("streams");
        RequestStream<Order, Receipt> stream = Orders.open(dpa, 4096, Duration.ofMillis(20)).stream();
        List<Order> work = Collections.nCopies(700, new Order(1000, Task.WORK));

        assertThat(stream.callAll(work, SOON)).isEqualTo(Orders.receipts(work, 0));
        Threads.sleep(Duration.ofMillis(500));
        assertThat(stream.call(new Order(1), SOON)).isEqualTo(new Order(1).receipt(700));
    }

    @Test
    void aWrongHandlerOrRecordIsRefusedWithTheFix() {
        record Misnamed(long value, int kind) {}
        record WithBuffer(DeviceBuffer value, Task task) {}
        Dpa dpa = start("streams");

        assertRefused(
                IllegalArgumentException.class,
                () -> RequestStream.builder(dpa, "occupy", Order.class, Receipt.class),
                "no stream handler occupy; it has [from_the_future, from_the_past, place, take_order]",
                "DOCA4J_STREAM_HANDLER(occupy,");
        assertRefused(
                IllegalArgumentException.class,
                () -> RequestStream.builder(dpa, "take_order", Misnamed.class, Receipt.class),
                "Misnamed cannot be the request of take_order",
                "struct order { uint64_t value; enum task task; }");
        assertRefused(
                IllegalArgumentException.class,
                () -> RequestStream.builder(dpa, "take_order", Order.class, Order.class),
                "Order cannot be the reply of take_order");
        assertRefused(
                IllegalArgumentException.class,
                () -> RequestStream.builder(dpa, "take_order", WithBuffer.class, Receipt.class),
                "holds a DeviceBuffer",
                "localStorage");
        assertRefused(
                IllegalArgumentException.class,
                () -> RequestStream.builder(dpa, "from_the_future", Bytes.class, Bytes.class),
                "version 3",
                "Upgrade doca4j");
        assertThat(dpa.app().functions()).extracting(DpaFunction::name).containsExactly("occupy");
    }

    @Test
    void badSettingsAndSegmentsAreRefused() {
        Dpa dpa = start("streams");
        RequestStream.Builder<Bytes, Bytes> builder = RequestStream.builder(dpa, "place", Bytes.class, Bytes.class);
        RequestStream<Bytes, Bytes> stream = builder.start();
        MemorySegment bytes = doca.allocate(64);
        Class<IllegalArgumentException> refusal = IllegalArgumentException.class;

        assertRefused(refusal, () -> builder.capacity(3), "power of two");
        assertRefused(refusal, () -> builder.capacity(Integer.MIN_VALUE), "power of two");
        assertRefused(refusal, () -> builder.linger(LONGEST_LINGER.plusNanos(1)), "0 to 1 s");
        assertRefused(refusal, () -> stream.callAll(bytes.asSlice(0, 4), bytes.asSlice(8, 5), SOON), "of 3 bytes");
        assertRefused(refusal, () -> stream.callAll(bytes.asSlice(0, 6), bytes.asSlice(8, 5), SOON), "of 5 bytes");
        assertRefused(refusal, () -> stream.callAll(bytes.asSlice(0, 3), bytes.asSlice(2, 5), SOON), "apart from");
        assertRefused(
                refusal,
                () -> stream.callAll(bytes.asSlice(0, 3), bytes.asSlice(8, 5).asReadOnly(), SOON),
                "writable");
        assertRefused(refusal, () -> stream.call(new Bytes(new byte[4]), SOON), "3 elements in C");
        assertRefused(NullPointerException.class, () -> stream.call(null, SOON), "is null");
        Dpa extension = dpa.extend(childFunction());
        assertRefused(refusal, () -> RequestStream.builder(extension, "place", Bytes.class, Bytes.class), "base()");
    }
}
