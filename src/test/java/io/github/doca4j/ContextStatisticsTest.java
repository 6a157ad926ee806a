package io.github.doca4j;

import static io.github.doca4j.testing.Counts.assertCounts;
import static io.github.doca4j.testing.Threads.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import org.junit.jupiter.api.Test;

class ContextStatisticsTest extends DpaTest {
    private static final long BAD_ADDRESS = 8;

    /** The other thread cannot have the context's lock, just as if an RPC were running. */
    private static Dpa.Statistics duringACall(Dpa dpa) {
        return Locks.get(Context.of(dpa).lock(), () -> resultOf(Threads.start(dpa::statistics)));
    }

    @Test
    void countsLaunchesThatNobodyAwaits() {
        Dpa dpa = start("basics");
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        dpa.launch("idle", Launch.threads(100).after(gate, 1));
        dpa.launch("idle", Launch.threads(100));
        assertCounts(duringACall(dpa), 2, 0, 0, 1);

        gate.set(1);
        eventually(() -> dpa.statistics().inFlight() == 0);
        assertCounts(dpa.extend(childFunction()).statistics(), 2, 2, 0, 1);
        dpa.close();
        assertCounts(dpa.statistics(), 2, 2, 0, 1);
    }

    @Test
    void countsTheHeapUntilItIsFreed() {
        Dpa dpa = start("basics");
        DeviceBuffer large = dpa.allocate(4096);
        dpa.upload(new long[3]).slice(0, 8).close();
        assertThat(duringACall(dpa).heapBytes()).isEqualTo(4120);
        large.close();
        assertThat(dpa.statistics().heapBytes()).isEqualTo(24);
        dpa.close();
        assertThat(dpa.statistics().heapBytes()).isZero();
    }

    @Test
    void showsAFaultWhileACallHoldsTheContextAndLeavesItForTheClose() {
        emulator();
        Dpa dpa = start("basics");
        assertThat(duringACall(dpa).hasFaulted()).isFalse();
        dpa.launch("mix", Launch.threads(1), BAD_ADDRESS, 1);
        eventually(() -> duringACall(dpa).hasFaulted());

        eventually(() -> dpa.statistics().hasFaulted());
        assertCounts(dpa.statistics(), 1, 0, 1, 0);
        assertRefused(CloseException.class, dpa::close, "mix");
        assertThat(dpa.statistics().hasFaulted()).isTrue();
    }
}
