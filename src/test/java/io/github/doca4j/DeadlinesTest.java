package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.doca4j.comch.MessageReceiver;
import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.HeldListener;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Timed calls meet an obstacle that would last for seconds. No clock judges them: they must end while it is there. */
class DeadlinesTest extends DpaTest {
    private static final int BACKLOG = 500;
    private static final Duration EACH_RECORD = Duration.ofMillis(20);

    /** One of each timed call on a context, set up before the obstacle is. */
    private static final class TimedCalls implements AutoCloseable {
        private final Map<String, ThrowingCallable> calls = new LinkedHashMap<>();
        private final SyncEvent gate;
        private final Launched gated;

        TimedCalls(Dpa dpa) {
            gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
            gated = dpa.launch("idle", Launch.threads(1).after(gate, 1));
            SyncEvent silent = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
            MessageSender sender =
                    MessageSender.to(DpaThread.builder(dpa, "handler").start(), 2, 8);
            MessageReceiver receiver = MessageReceiver.from(Completion.polled(dpa, 2), 2, 8);
            // If a close gave each of these some grace of its own, that would add up to more than any obstacle lasts.
            List<DeviceBuffer> buffers =
                    Stream.generate(() -> dpa.allocate(8)).limit(120).toList();

            calls.put("await", () -> gated.await(BRIEFLY));
            calls.put("awaitAtLeast on the host's counter", () -> silent.awaitAtLeast(1, BRIEFLY));
            calls.put("awaitAtLeast on the DPA's counter", () -> gate.awaitAtLeast(1, BRIEFLY));
            calls.put("send", () -> sender.send(new byte[1], BRIEFLY));
            calls.put("flush", () -> sender.flush(BRIEFLY));
            calls.put("receive", () -> receiver.receive(BRIEFLY));
            calls.put("call", () -> dpa.call(BRIEFLY, "linger", 2_000 * BRIEFLY.toMillis()));
            calls.put("closing a buffer", () -> buffers.getFirst().close(BRIEFLY));
            calls.put("closing the context", () -> dpa.close(BRIEFLY));
        }

        void assertEachEndsWhile(BooleanSupplier obstacleLasts) {
            calls.forEach((name, call) -> {
                Throwable thrown = catchThrowable(call);
                assertThat(obstacleLasts.getAsBoolean())
                        .as("%s ends before the obstacle does", name)
                        .isTrue();
                if (thrown != null) {
                    assertThat(thrown).as(name).isInstanceOfAny(DocaTimeoutException.class, CloseException.class);
                }
            });
        }

        @Override
        public void close() {
            gate.set(1);
            gated.await(SOON);
        }
    }

    @Test
    void timedCallsDoNotWaitOutAnRpc() {
        Dpa dpa = CoreApp.start(doca);
        CoreApp.Flags flags = CoreApp.Flags.of(doca, dpa);
        try (TimedCalls calls = new TimedCalls(dpa)) {
            Future<Long> released = Threads.start(() -> dpa.call("hold", flags.asArguments()));
            try {
                eventually(flags::isMarked);
                calls.assertEachEndsWhile(() -> !released.isDone());
            } finally {
                flags.release();
            }
            assertThat(Threads.resultOf(released)).isOne();
        }
    }

    /** Occupies any thread that delivers for all contexts, which would leave a backlog to whoever else comes by. */
    private HeldListener stuckElsewhere() {
        HeldListener stuck = HeldListener.stuck();
        CoreApp.start(doca, stuck).call("trace_range", 0, 1);
        stuck.awaitFirstRecord();
        return stuck;
    }

    @Test
    void timedCallsDoNotWaitOutTheirContextsBacklogOfTraces() {
        try (var _ = stuckElsewhere();
                HeldListener slow = new HeldListener(EACH_RECORD)) {
            Dpa dpa = CoreApp.start(doca, slow);
            BooleanSupplier backlogLasts = () -> slow.finished().size() < BACKLOG;
            try (TimedCalls calls = new TimedCalls(dpa)) {
                dpa.call("trace_range", 0, BACKLOG);
                calls.assertEachEndsWhile(backlogLasts);
            }
            // With its gate open the context can be destroyed, and only the backlog is left to wait for.
            dpa.close(Duration.ofSeconds(1));
            assertThat(backlogLasts.getAsBoolean()).isTrue();
            slow.release();
            eventually(() -> slow.finished().equals(CoreApp.numbers(BACKLOG)));
        }
    }

    @Test
    void timedCallsDoNotWaitOutAnotherContextsClose() {
        try (TimedCalls calls = new TimedCalls(CoreApp.start(doca));
                var _ = stuckElsewhere();
                HeldListener slow = new HeldListener(EACH_RECORD)) {
            Dpa other = CoreApp.start(doca, slow);
            other.call("trace_range", 0, BACKLOG);
            Future<?> closing = Threads.start(() -> {
                other.close();
                return null;
            });
            eventually(() -> !other.isOpen());
            slow.awaitFirstRecord();
            calls.assertEachEndsWhile(() -> slow.finished().size() < BACKLOG);
            slow.release();
            Threads.resultOf(closing);
        }
    }

    @Test
    void readersCannotStarveAClose() {
        Dpa dpa = CoreApp.start(doca);
        for (int round = 0; round < 5; round++) {
            DeviceBuffer buffer = dpa.upload(new byte[1 << 16]);
            CountDownLatch reading = new CountDownLatch(1);
            AtomicBoolean givenUp = new AtomicBoolean();
            List<Future<Throwable>> readers = Stream.generate(() -> Threads.start(
                            Thread.ofVirtual(),
                            () -> catchThrowable(() -> {
                                while (!givenUp.get()) {
                                    buffer.toByteArray();
                                    reading.countDown();
                                }
                            })))
                    .limit(64)
                    .toList();
            try {
                assertThat(Threads.await(reading, SOON)).isTrue();
                buffer.close(Duration.ofSeconds(3));
                assertThat(readers)
                        .map(Threads::resultOf)
                        .allSatisfy(end -> assertThat(end)
                                .isInstanceOf(IllegalStateException.class)
                                .hasMessageContaining("closed"));
            } finally {
                givenUp.set(true);
            }
        }
    }
}
