package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SyncEventTest extends DpaTest {
    @Test
    void theHostSetsAddsAndReads() {
        SyncEvent event = start("basics").newEvent(SyncEvent.Direction.HOST_TO_DPA);
        assertThat(event.get()).isZero();
        event.set(-2);
        assertThat(event.add(1)).isEqualTo(-2);
        assertThat(event.awaitAtLeast(Long.MAX_VALUE, SOON))
                .as("compared as unsigned")
                .isEqualTo(-1);
    }

    @Test
    void eachFutureEndsAtItsOwnValueOrWithTheClose() {
        Dpa dpa = start("basics");
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        CompletableFuture<Long> low = event.whenAtLeast(2);
        CompletableFuture<Long> high = event.whenAtLeast(-1);
        // A callback may use the event, since it runs under no lock and not on the polling thread.
        CompletableFuture<Long> next = low.thenApply(_ -> Threads.resultOf(event.whenAtLeast(4)));
        event.set(3);
        // A thread that waits in get() may be given the callback, which would then wait for that very thread.
        eventually(low::isDone);
        assertThat(low).isCompletedWithValue(3L);
        event.set(5);
        assertThat(Threads.resultOf(next)).isEqualTo(5);
        assertThat(high).isNotDone();

        event.close();
        assertThatThrownBy(high::join).hasCauseInstanceOf(IllegalStateException.class);
        assertRefused(IllegalStateException.class, () -> event.whenAtLeast(1), "is closed");
        assertRefused(
                IllegalStateException.class,
                () -> dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA).whenAtLeast(1),
                "cannot read");
    }

    @Test
    void aCancelledFutureLeavesNoThread() {
        start("basics").newEvent(SyncEvent.Direction.DPA_TO_HOST).whenAtLeast(1).cancel(false);
        eventually(() -> Thread.getAllStackTraces().keySet().stream()
                .noneMatch(thread -> thread.getName().equals("doca4j-events")));
    }

    @Test
    void eachSideMayOnlyDoItsPart() {
        Dpa dpa = start("basics");
        SyncEvent toHost = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        assertRefused(IllegalStateException.class, () -> toHost.set(1), "HOST_TO_DPA");
        assertRefused(IllegalStateException.class, () -> toHost.add(1), "HOST_TO_DPA");
        assertRefused(IllegalStateException.class, dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA)::get, "cannot read");
        assertRefused(IllegalArgumentException.class, () -> Launch.threads(1).after(toHost, 1), "subscriber");
        assertRefused(
                IllegalArgumentException.class,
                () -> Launch.threads(1).thenSet(dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA), 1),
                "publisher");
    }

    @Test
    void aWaitEndsByDeadlineInterruptOrClose() {
        SyncEvent event = start("basics").newEvent(SyncEvent.Direction.DPA_TO_HOST);
        assertRefused(
                DocaTimeoutException.class,
                () -> event.awaitAtLeast(3, BRIEFLY),
                "is at 0",
                "reach 3",
                "0.05 s",
                "dpa-gdbserver");
        assertRefused(IllegalArgumentException.class, () -> event.awaitAtLeast(3, Duration.ofSeconds(-1)), "negative");

        Thread.currentThread().interrupt();
        assertRefused(
                DocaInterruptedException.class,
                () -> event.awaitAtLeast(3, Duration.ofSeconds(Long.MAX_VALUE)),
                "SyncEvent#");
        assertThat(Thread.interrupted()).isTrue();

        CompletableFuture<Long> waiting = CompletableFuture.supplyAsync(() -> event.awaitAtLeast(3, SOON));
        event.close();
        assertThatThrownBy(waiting::join).hasCauseInstanceOf(IllegalStateException.class);
    }
}
