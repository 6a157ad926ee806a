package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Launches that wait on the host, because DOCA has as many threads as a device can hold. */
class LaunchQueueTest extends DpaTest {
    private static final String LAUNCH = "doca_dpa_kernel_launch_update_set";
    private static final Launch ONE = Launch.threads(1);

    private Dpa dpa;
    private SyncEvent gate;

    @BeforeEach
    void startDpa() {
        dpa = start("basics");
        gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
    }

    private void fillTheDevice() {
        dpa.launch("idle", Launch.threads(128).after(gate, 1));
    }

    @Test
    void sixHundredGatedLaunchesAreAcceptedAtOnceAndAllRunWithFewThreadsAndEvents() {
        emulator().startTrace();
        SyncEvent done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        DeviceBuffer values = dpa.upload(LongStream.range(0, 2400).toArray());
        Launch launch = Launch.threads(4).after(gate, 1).thenAdd(done, 1);
        List<Launched> launches = IntStream.range(0, 600)
                .mapToObj(i -> dpa.launch("square", launch, values.slice(32L * i, 32)))
                .toList();
        assertThat(launches).noneMatch(Launched::isDone);

        gate.set(1);
        launches.forEach(launched -> launched.await(SOON));

        assertThat(done.get()).isEqualTo(600);
        assertThat(values.toLongArray())
                .isEqualTo(LongStream.range(0, 2400).map(n -> n * n).toArray());
        assertThat(peakLaunchThreads()).isEqualTo(125);
        assertThat(emulator().liveObjects().get("sync_event")).isLessThan(60);
        assertThat(emulator().trace()).map(NativeCall::function).doesNotContain("doca_dpa_kernel_launch_update_add");
    }

    @Test
    void aChainKeepsItsOrderAndItsArgumentsOnTheHost() {
        DeviceBuffer state = dpa.upload(new long[1]);
        Launch step = ONE.in(dpa.newChain());
        fillTheDevice();
        long expected = 0;
        Launched last = null;
        for (long i = 1; i <= 600; i++) {
            last = dpa.launch("mix", step, state, i);
            expected = expected * 31 + i;
        }
        gate.set(1);
        last.toFuture().join();
        assertThat(state.toLongArray()).containsExactly(expected);
    }

    @Test
    void aLaunchOverTheLimitGoesAlone() {
        emulator();
        dpa.launch("idle", ONE.after(gate, 1));
        dpa.launch("idle", Launch.threads(128).in(dpa.newChain()));
        Launched last = dpa.launch("idle", ONE);
        assertRefused(DocaTimeoutException.class, () -> last.await(BRIEFLY), "waits on the host", "idle (3 times)");
        gate.set(1);
        last.await(SOON);
        assertThat(peakLaunchThreads()).isBetween(128, 129);
    }

    @Test
    void aLaunchOnTheHostHoldsItsBufferAndRunsWhileItsContextCloses() {
        DeviceBuffer values = dpa.upload(new long[] {3});
        fillTheDevice();
        // Its relay needs an event that does not exist yet.
        Launched queued = dpa.launch("square", ONE.in(dpa.newChain()), values);
        assertRefused(CloseException.class, () -> values.close(BRIEFLY), "square");
        assertRefused(CloseException.class, () -> dpa.close(BRIEFLY), "can still be set");
        gate.set(1);
        dpa.close();
        assertThat(queued.isDone()).isTrue();
    }

    @Test
    void aLateRefusalReachesTheLaunchAndItsChainAndNoOther() {
        emulator();
        DeviceBuffer values = dpa.upload(new long[] {3});
        Launch step = ONE.in(dpa.newChain());
        fillTheDevice();
        Launched refused = dpa.launch("square", step, values);
        Launched behind = dpa.launch("square", step, values);
        Launched unrelated = dpa.launch("square", ONE, values);
        emulator().failCall(LAUNCH, 1, DocaError.NO_MEMORY);
        gate.set(1);

        unrelated.await(SOON);
        assertRefused(DocaCallException.class, () -> refused.await(SOON), LAUNCH, "NO_MEMORY");
        assertThatThrownBy(behind.toFuture()::join).hasCauseInstanceOf(DocaCallException.class);
        assertThat(List.of(refused, behind)).allMatch(Launched::isDone);
        assertRefused(DocaCallException.class, () -> refused.await(SOON), LAUNCH, "NO_MEMORY");
        assertRefused(DocaException.class, () -> dpa.launch("square", step, values), "start a new chain", "NO_MEMORY");
        assertThat(values.toLongArray()).containsExactly(9);
    }

    @Test
    void aFailureToPollOneLaunchIsItsOwnAndItKeepsItsBuffer() {
        emulator();
        DeviceBuffer values = dpa.upload(new long[] {3});
        Launched polled = dpa.launch("square", Launch.threads(1).after(gate, 1), values);
        Launched queued = dpa.launch("idle", Launch.threads(128));
        emulator().failCall("doca_sync_event_get", 1, DocaError.UNEXPECTED);
        eventually(polled::isDone);
        assertRefused(CloseException.class, () -> values.close(BRIEFLY), "square");
        gate.set(1);
        queued.await(SOON);
        for (int i = 0; i < 2; i++) {
            assertRefused(DocaCallException.class, () -> polled.await(SOON), "doca_sync_event_get", "injected failure");
        }
    }

    @Test
    void aLaunchAndTheFutureOfAnEventDoNotWaitForAnRpc() {
        Dpa busy = CoreApp.start(doca);
        CoreApp.Flags held = CoreApp.Flags.of(doca, busy);
        CoreApp.Flags launched = CoreApp.Flags.of(doca, busy);
        SyncEvent onDpa = busy.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        Future<Long> rpc = Threads.start(() -> busy.call("hold", held.asArguments()));
        eventually(held::isMarked);

        Launched launch = busy.launch("mark", ONE, launched.asArguments());
        CompletableFuture<Long> reached = onDpa.whenAtLeast(0);
        assertThat(launch.isDone()).isFalse();
        assertThat(rpc).isNotDone();

        held.release();
        Threads.resultOf(rpc);
        launch.await(SOON);
        assertThat(launched.isMarked()).isTrue();
        assertThat(Threads.resultOf(reached)).isZero();
    }

    @Test
    void theLimitHoldsWithoutTheCheckerToo() {
        emulator().strict(false);
        Dpa unchecked = start("basics");
        SyncEvent opened = unchecked.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        List<Launched> launches = Stream.generate(() -> unchecked.launch("idle", ONE.after(opened, 1)))
                .limit(300)
                .toList();
        opened.set(1);
        launches.forEach(launched -> launched.await(SOON));
        assertThat(peakLaunchThreads()).isEqualTo(128);
    }

    @Test
    void theLimitIsASetting() {
        emulator();
        try {
            System.setProperty(Settings.LAUNCH_THREADS, "0");
            assertRefused(DocaLoadException.class, () -> start("basics"), "doca4j.launch.threads", "from 1");
            System.setProperty(Settings.LAUNCH_THREADS, "3");
            Dpa narrow = start("basics");
            SyncEvent opened = narrow.newEvent(SyncEvent.Direction.HOST_TO_DPA);
            for (int i = 0; i < 10; i++) {
                narrow.launch("idle", ONE.after(opened, 1));
            }
            opened.set(1);
            narrow.close();
            assertThat(peakLaunchThreads()).isEqualTo(3);
        } finally {
            System.clearProperty(Settings.LAUNCH_THREADS);
        }
    }
}
