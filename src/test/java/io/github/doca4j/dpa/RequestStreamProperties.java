package io.github.doca4j.dpa;

import static io.github.doca4j.testing.DpaTest.SOON;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.Doca;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.dpa.Orders.Order;
import io.github.doca4j.dpa.Orders.Receipt;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Threads;
import io.github.doca4j.testing.TraceJudge;
import java.io.File;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.constraints.IntRange;

/**
 * Racing callers on a small ring, with batches of any size, gaps in which the thread goes to sleep, and callers who give
 * up. {@code -Dlifecycle.rounds=N} makes it N times as long.
 */
class RequestStreamProperties {
    private static final int ROUNDS = Integer.getInteger("lifecycle.rounds", 1);
    private static final int CALLS = 12;

    enum Ending {
        NONE,
        CLOSE_STREAM,
        CLOSE_CONTEXT,
        FAULT
    }

    @Property(tries = 60, seed = "17", shrinking = ShrinkingMode.OFF)
    void eachRequestIsAnsweredOnceOrEndsWithTheCause(
            @ForAll @IntRange(max = 6) int capacityBits,
            @ForAll @IntRange(min = 1, max = 4) int callers,
            @ForAll @IntRange(max = 400) int lingerMicroseconds,
            @ForAll Ending ending,
            @ForAll long seed) {
        for (int round = 0; round < ROUNDS; round++) {
            try (Emulator emulator = Emulator.isInUse() ? Emulator.open().startTrace() : null) {
                File output;
                try (Doca doca = Doca.open()) {
                    Dpa dpa = doca.dpaDevice().startDpa(Apps.get("streams"));
                    output = dpa.outputDirectory().toFile();
                    Orders orders = Orders.open(dpa, 1 << capacityBits, Duration.ofNanos(1000L * lingerMicroseconds));
                    new Race(dpa, orders, ending).run(callers, new SplittableRandom(seed + round));
                }
                World.removeCrashFiles(output);
                if (emulator != null) {
                    TraceJudge.assertClean(emulator);
                }
            }
        }
    }

    private static final class Race {
        private final Dpa dpa;
        private final Orders orders;
        private final RequestStream<Order, Receipt> stream;
        private final Ending ending;
        private final Set<Long> numbers = ConcurrentHashMap.newKeySet();
        private final AtomicLong givenUp = new AtomicLong();
        private final AtomicInteger callsBeforeEnd = new AtomicInteger();
        private volatile boolean isEnding;

        Race(Dpa dpa, Orders orders, Ending ending) {
            this.dpa = dpa;
            this.orders = orders;
            this.ending = ending;
            stream = orders.stream();
        }

        void run(int callers, SplittableRandom random) {
            callsBeforeEnd.set(random.nextInt(callers * CALLS));
            List<Future<?>> running = new ArrayList<>();
            for (int i = 0; i < callers; i++) {
                SplittableRandom own = random.split();
                running.add(Threads.start(i % 2 == 0 ? Thread.ofPlatform() : Thread.ofVirtual(), () -> call(own)));
            }
            running.forEach(Threads::resultOf);
            if (ending == Ending.NONE) {
                long handled = stream.call(new Order(0), SOON).number();
                assertThat(handled).isBetween((long) numbers.size(), numbers.size() + givenUp.get());
                assertThat(numbers).allMatch(number -> number < handled);
            }
        }

        private record Batch(List<Order> orders, CompletableFuture<List<Receipt>> receipts) {}

        private Void call(SplittableRandom random) {
            List<Batch> batches = new ArrayList<>();
            for (int i = 0; i < CALLS; i++) {
                if (random.nextInt(3) == 0) {
                    Threads.sleep(Duration.ofNanos(random.nextInt(600_000)));
                }
                int size = random.nextBoolean() ? 1 : random.nextInt(3 * stream.capacity() + 1);
                List<Order> batch = Orders.from(random.nextInt(), size);
                try {
                    if (callsBeforeEnd.getAndDecrement() == 0) {
                        end();
                    }
                    batches.add(new Batch(batch, submit(batch, random)));
                } catch (RuntimeException failure) {
                    batches.add(new Batch(batch, CompletableFuture.failedFuture(failure)));
                }
            }
            check(batches);
            return null;
        }

        private CompletableFuture<List<Receipt>> submit(List<Order> batch, SplittableRandom random) {
            return switch (random.nextInt(4)) {
                case 0 -> stream.submitAll(batch, SOON).exceptionally(this::requireFault);
                case 1 -> CompletableFuture.completedFuture(stream.callAll(batch, SOON));
                case 2 -> CompletableFuture.completedFuture(orders.callThroughSegments(batch));
                default -> callImpatiently(batch, Duration.ofNanos(random.nextInt(100_000)));
            };
        }

        /** A close answers what the stream has accepted, so only a fault can fail a future. */
        private List<Receipt> requireFault(Throwable failure) {
            assertThat(ending).isEqualTo(Ending.FAULT);
            throw new CompletionException(failure);
        }

        private CompletableFuture<List<Receipt>> callImpatiently(List<Order> batch, Duration timeout) {
            try {
                return CompletableFuture.completedFuture(stream.callAll(batch, timeout));
            } catch (DocaTimeoutException expected) {
                givenUp.addAndGet(batch.size());
                return CompletableFuture.completedFuture(null);
            }
        }

        private void end() {
            isEnding = ending != Ending.NONE;
            switch (ending) {
                case NONE -> {}
                case CLOSE_STREAM -> stream.close();
                case CLOSE_CONTEXT -> dpa.close();
                case FAULT -> {
                    Receipt impossible = stream.call(Order.CRASH, SOON);
                    throw new AssertionError("The handler survived, and gave " + impossible);
                }
            }
        }

        private void check(List<Batch> batches) {
            long next = 0;
            for (Batch batch : batches) {
                List<Receipt> receipts = receiptsOf(batch);
                if (receipts != null && !batch.orders.isEmpty()) {
                    long first = receipts.getFirst().number();
                    assertThat(first).isGreaterThanOrEqualTo(next);
                    assertThat(receipts).isEqualTo(Orders.receipts(batch.orders, first));
                    assertThat(receipts).allMatch(receipt -> numbers.add(receipt.number()));
                    next = first + receipts.size();
                }
            }
        }

        /** {@return null if its caller gave up, or the stream has ended} */
        private List<Receipt> receiptsOf(Batch batch) {
            try {
                return batch.receipts.join();
            } catch (CompletionException failure) {
                assertThat(isEnding).as("%s is planned", failure.getCause()).isTrue();
                if (ending == Ending.FAULT) {
                    assertThat(failure).cause().isInstanceOf(DeviceFaultException.class);
                } else {
                    assertThat(failure).cause().hasMessageMatching("RequestStream#\\d+ is closed\\.");
                }
                return null;
            }
        }
    }
}
