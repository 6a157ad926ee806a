package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.DpaTest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LaunchTest extends DpaTest {
    interface Basics {
        Launched square(Launch launch, DeviceBuffer values);

        Launched mix(Launch launch, DeviceBuffer state, long step);

        Launched idle(Launch launch);

        long total(DeviceBuffer values, int count);
    }

    private static final Launch ONE = Launch.threads(1);

    private Dpa dpa;
    private Basics kernels;
    private SyncEvent gate;

    @BeforeEach
    void startDpa() {
        dpa = start("basics");
        kernels = dpa.bind(Basics.class);
        gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
    }

    @Test
    void aKernelRunsOnceOnEachThread() {
        DeviceBuffer values = dpa.upload(new long[] {1, 2, 3, 4});
        kernels.square(Launch.threads(3), values).await(SOON);
        assertThat(values.toLongArray()).containsExactly(1, 4, 9, 4);
        assertThat(kernels.total(values, 3)).isEqualTo(14);
    }

    @Test
    void allThreadsOfALaunchAreAliveAtOnce() {
        int threads = dpa.limits().maxThreadsPerLaunch();
        DeviceBuffer counters = dpa.upload(new long[2]);
        dpa.launch("meet", Launch.threads(threads), counters).await(SOON);
        assertThat(counters.toLongArray()).containsExactly(threads, threads * (threads - 1L) / 2);
    }

    @Test
    void aLaunchWaitsForItsThreshold() {
        Launched launched = kernels.idle(ONE.after(gate, 254));
        gate.set(253);
        assertRefused(DocaTimeoutException.class, () -> launched.await(BRIEFLY), "idle", "waits for", "crash file");
        assertThat(launched.isDone()).isFalse();
        gate.add(1);
        launched.await(SOON);
        assertThat(launched.isDone()).isTrue();
    }

    @Test
    void completionEventsAreSetAndAddedTo() {
        SyncEvent done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        kernels.idle(Launch.threads(4).thenSet(done, 1000)).await(SOON);
        assertThat(done.get()).isEqualTo(1000);
        for (int i = 0; i < 600; i++) {
            kernels.idle(Launch.threads(2).thenAdd(done, 5));
        }
        assertThat(done.awaitAtLeast(4000, SOON)).isEqualTo(4000);
        kernels.idle(ONE.thenSet(done, 4000)).await(SOON);
        kernels.idle(ONE.thenSet(done, 1)).await(SOON);
        assertThat(done.get()).isEqualTo(1);
    }

    @Test
    void aDeviceEventJoinsTwoLaunches() {
        SyncEvent both = dpa.newEvent(SyncEvent.Direction.DPA_TO_DPA);
        DeviceBuffer values = dpa.upload(new long[] {2, 3});
        kernels.square(ONE.thenAdd(both, 1), values);
        kernels.square(ONE.after(gate, 1).thenAdd(both, 1), values.slice(8));
        Launched last = kernels.square(Launch.threads(2).after(both, 2), values);
        assertRefused(DocaTimeoutException.class, () -> last.await(BRIEFLY), "square");
        gate.set(1);
        last.await(SOON);
        assertThat(values.toLongArray()).containsExactly(16, 81);
    }

    @Test
    void aThousandChainedLaunchesKeepTheirOrderAcrossAHostWait() {
        DeviceBuffer state = dpa.upload(new long[] {1});
        Launch chained = ONE.in(dpa.newChain());
        long expected = 1;
        Launched last = null;
        for (int step = 0; step < 1000; step++) {
            // The gate holds each half back until all of it is submitted, so only the chain can order it.
            last = kernels.mix(step % 500 == 0 ? chained.after(gate, 1 + step / 500) : chained, state, step);
            expected = expected * 31 + step;
            if (step % 500 == 499) {
                assertThat(last.isDone()).isFalse();
                gate.add(1);
                last.await(SOON);
                assertThat(state.toLongArray()).containsExactly(expected);
            }
        }
    }

    @Test
    void aChainsSignalsKeepTheirOrderAndItsEventsDoNotPileUp() {
        SyncEvent progress = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        LaunchChain chain = dpa.newChain();
        long seen = 0;
        for (int step = 1; step <= 2000; step++) {
            Launched launched = kernels.idle(ONE.in(chain).thenSet(progress, step));
            assertThat(progress.get()).isGreaterThanOrEqualTo(seen);
            seen = progress.get();
            if (step % 100 == 0) {
                launched.await(SOON);
                assertThat(progress.get()).isEqualTo(step);
            }
        }
        assertThat(chain.tree().lines()).hasSizeLessThan(6);
    }

    @Test
    void launchesThatEndOutOfOrderAreToldApart() {
        // On a device, a gated launch holds up later ones.
        emulator().strict(false);
        startDpa();
        List<Launched> held = new ArrayList<>();
        for (int i = 0; i < 100; i++) {
            held.add(kernels.idle(ONE.after(gate, 1)));
            kernels.idle(ONE).await(SOON);
        }
        assertThat(held).noneMatch(Launched::isDone);
        gate.set(1);
        held.forEach(launched -> launched.await(SOON));
    }

    @Test
    void aFutureCompletesWhenTheLaunchEnds() throws Exception {
        DeviceBuffer values = dpa.upload(new long[] {7});
        CompletableFuture<Long> result =
                kernels.square(ONE.after(gate, 1), values).toFuture().thenApply(_ -> kernels.total(values, 1));
        assertThat(result).isNotDone();
        gate.set(1);
        assertThat(result.get(10, TimeUnit.SECONDS)).isEqualTo(49);
    }

    @Test
    void badLaunchesAreRefused() {
        int tooMany = dpa.limits().maxThreadsPerLaunch() + 1;
        assertRefused(
                IllegalArgumentException.class,
                () -> kernels.idle(Launch.threads(tooMany)),
                "at most " + (tooMany - 1),
                "not " + tooMany);
        assertRefused(IllegalArgumentException.class, () -> Launch.threads(0), "at least 1");
        assertRefused(IllegalArgumentException.class, () -> ONE.after(gate, 255), "0 to 254", "LaunchChain");
        assertRefused(IllegalStateException.class, () -> ONE.after(gate, 1).after(gate, 2), "one event");
        assertRefused(NullPointerException.class, () -> kernels.square(ONE, null), "values");
        Launch chained = ONE.in(dpa.newChain());
        kernels.idle(chained.after(gate, 1));
        assertRefused(IllegalStateException.class, () -> kernels.idle(chained.after(gate, 2)), "Await the chain");
        gate.set(1);
        kernels.idle(chained).await(SOON);
    }

    @Test
    void aLaunchHoldsWhatItWasGivenAndNothingElse() {
        DeviceBuffer given = dpa.upload(new long[] {6});
        DeviceBuffer byAddress = dpa.upload(new long[] {5});
        Launched launched = kernels.square(ONE.after(gate, 1), given.slice(0));
        dpa.launch("square", ONE.after(gate, 1), byAddress.address());
        dpa.allocate(8).close(Duration.ZERO);
        for (Resource held : List.of(given, byAddress, gate, dpa)) {
            assertRefused(CloseException.class, () -> held.close(BRIEFLY), "square", "Still alive");
        }
        assertRefused(IllegalStateException.class, () -> kernels.idle(ONE), "closed");
        gate.set(1);
        launched.await(SOON);
        assertThat(given.toLongArray()).containsExactly(36);
    }

    @Test
    void aKernelWhoseRelayWasRefusedIsStillWaitedFor() {
        DeviceBuffer values = dpa.upload(new long[] {3});
        emulator().failCall("doca_dpa_kernel_launch_update_set", 2, DocaError.DRIVER);
        assertRefused(
                DocaCallException.class, () -> kernels.square(ONE.after(gate, 1).in(dpa.newChain()), values), "DRIVER");
        assertRefused(CloseException.class, () -> values.close(BRIEFLY), "square");
        gate.set(1);
        values.close();
    }
}
