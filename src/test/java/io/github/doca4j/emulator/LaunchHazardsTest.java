package io.github.doca4j.emulator;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_max_threads_per_kernel;
import static java.lang.foreign.MemorySegment.NULL;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.Resource;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_add;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.Test;

/** The hazards of launches. Those that the binding prevents in strict mode go through the raw bindings. */
class LaunchHazardsTest extends HazardTest {
    private static MemorySegment pointer(Resource resource) {
        return resource == null ? NULL : Internals.node(resource).pointer();
    }

    private static void launchRaw(Dpa dpa, int threads, SyncEvent gate, long threshold, SyncEvent done) {
        MemorySegment idle = Context.of(dpa).app().key("idle");
        Status.check(
                "doca_dpa_kernel_launch_update_add",
                doca_dpa_kernel_launch_update_add
                        .makeInvoker()
                        .apply(pointer(dpa), pointer(gate), threshold, pointer(done), 1, threads, idle));
    }

    @InBothModes
    void launchesInFlightMustFitTheDevice(boolean strict) {
        Dpa dpa = startIn(strict);
        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        launchRaw(dpa, 100, gate, 1, done);
        launchRaw(dpa, 90, gate, 1, done);
        // The device takes commands in order, so it has seen both launches once this has returned.
        dpa.newEvent(Direction.DPA_TO_DPA);
        done.get();
        assertNoHazard();

        assertRaises(
                () -> {
                    launchRaw(dpa, 1, gate, 1, done);
                    dpa.newEvent(Direction.DPA_TO_DPA);
                    done.get();
                },
                "more than the 190 threads");
        gate.set(1);
        done.awaitAtLeast(3, SOON);
        assertThat(peakLaunchThreads()).isEqualTo(191);
    }

    @Test
    void aLaunchTakesOverTheThreadsOfTheOneThatItWaitsFor() {
        Dpa dpa = startIn(true);
        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        SyncEvent link = dpa.newEvent(Direction.DPA_TO_DPA);
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        launchRaw(dpa, 64, gate, 1, link);
        for (int step = 1; step < 4; step++) {
            launchRaw(dpa, 64, link, step, link);
        }
        launchRaw(dpa, 64, link, 4, done);
        gate.set(1);
        done.awaitAtLeast(1, SOON);
        assertThat(peakLaunchThreads()).isEqualTo(320);
        assertNoHazard();
    }

    @InBothModes
    void aLaunchHasAtMost128Threads(boolean strict) {
        Dpa dpa = startIn(strict);
        assertThat(Out.value("limit", out -> doca_dpa_get_max_threads_per_kernel(pointer(dpa), out)))
                .isEqualTo(strict ? 128 : 256);
        dpa.launch("idle", Launch.threads(128)).await(SOON);
        assertNoHazard();

        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        assertRaises(
                () -> {
                    launchRaw(dpa, 256, null, 0, done);
                    done.awaitAtLeast(1, SOON);
                },
                "idle is launched with more than 128 threads");
    }

    @InBothModes
    void aProducerComesBeforeItsConsumer(boolean strict) {
        Dpa dpa = startIn(strict);
        SyncEvent ready = dpa.newEvent(Direction.DPA_TO_DPA);
        dpa.launch("produce", Launch.threads(1), ready);
        dpa.launch("idle", Launch.threads(1).after(ready, 1)).await(SOON);
        assertNoHazard();

        Launched consumer = dpa.launch("idle", Launch.threads(1).after(ready, 2));
        assertRaises(
                () -> {
                    dpa.launch("produce", Launch.threads(1), ready);
                    consumer.await(SOON);
                },
                place("produces", "produce"),
                "releases idle",
                "Launch the producer before");
    }

    @InBothModes
    void aCompletionMustNotReleaseAnEarlierLaunch(boolean strict) {
        Dpa dpa = startIn(strict);
        SyncEvent ready = dpa.newEvent(Direction.DPA_TO_DPA);
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        launchRaw(dpa, 1, ready, 1, done);
        launchRaw(dpa, 1, null, 0, ready);
        assertRaises(() -> done.awaitAtLeast(1, SOON), "idle: this launch releases idle");
        done.awaitAtLeast(1, SOON);
    }

    @Test
    void aGateThatSomethingElseOpensIsNoHazard() {
        Dpa dpa = startIn(true);
        SyncEvent byHost = dpa.newEvent(Direction.HOST_TO_DPA);
        SyncEvent byRpc = dpa.newEvent(Direction.DPA_TO_DPA);
        SyncEvent byEither = dpa.newEvent(Direction.DPA_TO_DPA);
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        launchRaw(dpa, 1, byHost, 1, byEither);
        launchRaw(dpa, 1, byRpc, 1, done);
        launchRaw(dpa, 1, byEither, 1, done);
        // Here it overtakes and opens the third gate, which on a device the first launch would.
        launchRaw(dpa, 1, null, 0, byEither);
        done.awaitAtLeast(1, SOON);
        byHost.set(1);
        dpa.call("produce_now", byRpc);
        dpa.launch("idle", Launch.threads(1).after(byEither, 2).thenAdd(done, 1))
                .await(SOON);
        done.awaitAtLeast(3, SOON);
        assertNoHazard();
    }

    @InBothModes
    void aGateStaysAtOrBelow254(boolean strict) {
        Dpa dpa = startIn(strict);
        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        gate.set(254);
        dpa.launch("idle", Launch.threads(1).after(gate, 1)).await(SOON);
        gate.set(255);
        assertNoHazard();

        assertRaises(
                () -> dpa.launch("idle", Launch.threads(1).after(gate, 1)).await(SOON),
                "idle: the launch waits on a counter that has passed 254");
    }

    @InBothModes
    void aGateMustNotJumpPast254(boolean strict) {
        Dpa dpa = startIn(strict);
        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        Launched waiting = dpa.launch("idle", Launch.threads(1).after(gate, 1));
        assertRaises(
                () -> {
                    gate.set(1000);
                    waiting.await(SOON);
                },
                "has passed 254");
    }
}
