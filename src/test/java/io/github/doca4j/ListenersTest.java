package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.HeldListener;
import io.github.doca4j.testing.LogTap;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which thread runs listeners and appenders, and who waits for them. */
class ListenersTest extends DpaTest {
    @Test
    void aStuckListenerHoldsUpNoOtherContext() {
        try (HeldListener stuck = HeldListener.stuck()) {
            CoreApp.start(doca, stuck).call("trace_range", 0, 1);
            stuck.awaitFirstRecord();
            CompletableFuture<Thread> delivering = new CompletableFuture<>();
            CoreApp.start(doca, _ -> delivering.complete(Thread.currentThread()))
                    .call("trace_range", 0, 1);
            assertThat(Threads.resultOf(delivering).isDaemon()).isTrue();
            assertThat(stuck.finished()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"trace_range", "log_range"})
    void whatACloseDeliversRunsOnAnotherThreadAndUnderNoLock(String rpc) {
        Dpa other = CoreApp.start(doca);
        CompletableFuture<Thread> delivering = new CompletableFuture<>();
        // A lock that the delivering thread held would let that thread in again, so a third one does the work.
        Runnable usersCode = () -> {
            Thread current = Thread.currentThread();
            Threads.resultOf(Threads.start(() -> {
                other.allocate(8).close();
                CoreApp.start(doca).close();
                return null;
            }));
            delivering.complete(current);
        };
        try (var _ = LogTap.on(LogTap.KERNEL, _ -> usersCode.run());
                Dpa dpa = CoreApp.start(doca, _ -> usersCode.run())) {
            dpa.call(rpc, 0, 1);
        }
        assertThat(Threads.resultOf(delivering))
                .isNotSameAs(Thread.currentThread())
                .matches(Thread::isDaemon);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void closeAndFlushWaitWhileDeliveryMakesProgress(boolean closes) {
        // Together the records take longer than the second that one of them may.
        int records = 26;
        try (HeldListener slow = new HeldListener(Duration.ofMillis(50))) {
            Dpa dpa = CoreApp.start(doca, slow);
            dpa.call("trace_range", 0, records);
            slow.awaitFirstRecord();
            if (closes) {
                dpa.close();
            } else {
                dpa.flushLogs();
            }
            assertThat(slow.finished()).isEqualTo(CoreApp.numbers(records));
        }
    }

    @Test
    void closeAndFlushGiveUpOnAStuckListenerAndTheRestComesLater() {
        try (HeldListener stuck = HeldListener.stuck()) {
            Dpa dpa = CoreApp.start(doca, stuck);
            dpa.call("trace_range", 0, 1);
            stuck.awaitFirstRecord();
            dpa.call("trace_range", 1, 9);
            dpa.flushLogs();
            dpa.close(Duration.ofMinutes(1));
            assertThat(stuck.finished()).isEmpty();
            stuck.release();
            eventually(() -> stuck.finished().equals(CoreApp.numbers(10)));
        }
    }
}
