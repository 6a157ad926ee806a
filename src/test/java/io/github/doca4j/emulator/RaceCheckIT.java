package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.AsyncOps;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.Notification;
import org.jspecify.annotations.Nullable;

/** Data races, and each thing that orders accesses. Most of the wrong kernels give the right answer. */
class RaceCheckIT extends CheckerTest {
    private static final String RACE = "data race";
    /** Those of the kernel's {@code enum order} that come first are right. */
    private static final int RIGHT_ORDERS = 4;

    record Relay(
            SyncEvent done,
            @Nullable AsyncOps ops,
            @Nullable SyncEvent gate) {}

    @WithBothCompilers
    void threadsMayShareAWordButNotAByte(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer bytes = dpa.upload(new byte[8]);
        run(dpa, "share_bytes", 2, bytes, 4);
        assertThat(bytes.toByteArray()).containsExactly(0, 0, 0, 1, 1, 0, 0, 0);

        assertFinds(() -> run(dpa, "share_bytes", 2, bytes, 3), RACE, line("one byte"), line("the same byte"));
    }

    @WithBothCompilers
    void aGlobalNeedsAnAtomicALockOrOneOwnerAndIsReportedOnce(String compiler) {
        Dpa dpa = startChecked(compiler);
        run(dpa, "count_in_global", 64, 1);
        run(dpa, "count_under_lock", 8, 100);
        run(dpa, "sum_in_first_rank", 8, 5);
        assertThat(dpa.call("read_count")).isEqualTo(64 + 800 + 6);

        assertFinds(() -> run(dpa, "count_in_global", 64, 0), RACE, line("a global") + ", in count_in_global");
        run(dpa, "count_in_global", 64, 0);
    }

    @WithBothCompilers
    void launchesAreOrderedByAWaitOrAChainAndNotByChance(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer words = dpa.upload(new long[2]);
        run(dpa, "produce", 1, words);
        run(dpa, "consume", 1, words);
        Launch inChain = Launch.threads(1).in(dpa.newChain());
        dpa.launch("produce", inChain, words);
        dpa.launch("consume", inChain, words).await(SOON);
        assertThat(words.toLongArray()).containsExactly(42, 42);

        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        Launched producer = dpa.launch("produce", Launch.threads(1).after(gate, 1), words);
        Launched consumer = dpa.launch("consume", Launch.threads(1).after(gate, 1), words);
        assertFinds(
                () -> {
                    gate.set(1);
                    producer.await(SOON);
                    consumer.await(SOON);
                },
                RACE,
                line("an earlier launch"),
                line("a later launch"));
    }

    private static long[] handOff(Dpa dpa, int order) {
        DeviceBuffer handoff = dpa.upload(new long[3]);
        run(dpa, "hand_off", 2, handoff, order, dpa.newEvent(Direction.DPA_TO_DPA));
        return handoff.toLongArray();
    }

    private void assertHandOffRaces(String compiler, int order) {
        Dpa dpa = startChecked(compiler);
        assertFinds(() -> handOff(dpa, order), RACE, line("hands over"), line("takes over"));
    }

    @WithBothCompilers
    void aFlagOrdersWithAtomicsFencesOrAnEventAndNotWhenRelaxed(String compiler) {
        Dpa dpa = startChecked(compiler);
        for (int order = 0; order < RIGHT_ORDERS; order++) {
            assertThat(handOff(dpa, order)).containsExactly(42, 42, 0);
        }
        assertHandOffRaces(compiler, RIGHT_ORDERS);
    }

    @WithBothCompilers
    void aVolatileFlagNeedsTheWritersFence(String compiler) {
        assertHandOffRaces(compiler, RIGHT_ORDERS + 1);
    }

    @WithBothCompilers
    void aVolatileFlagNeedsTheReadersFence(String compiler) {
        assertHandOffRaces(compiler, RIGHT_ORDERS + 2);
    }

    /** {@return the count that a DPA thread saw}, after a kernel has notified it or completed its wait */
    private long countOnThread(String compiler, boolean byCompletion, int countsFirst) {
        Dpa dpa = startChecked(compiler);
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        SyncEvent gate = dpa.newEvent(Direction.DPA_TO_DPA);
        DeviceStruct<Relay> relay = DeviceStruct.upload(dpa, "relay", new Relay(done, null, null));
        DpaThread thread =
                DpaThread.builder(dpa, "counting_thread").argument(relay).start();
        Notification notification = thread.newNotification();
        if (byCompletion) {
            relay.write(new Relay(done, thread.newCompletion(2).newAsyncOps(2, 0), gate));
        }
        thread.run();
        if (byCompletion) {
            dpa.call("wake", notification);
            run(dpa, "count_and_signal", 1, 0, gate, countsFirst);
        } else {
            run(dpa, "count_and_signal", 1, notification, 0, countsFirst);
        }
        return done.awaitAtLeast(1, SOON) - 1;
    }

    @WithBothCompilers
    void aNotificationOrACompletionOrdersWhatCameBeforeIt(String compiler) {
        assertThat(countOnThread(compiler, false, 1)).isEqualTo(1);
        assertThat(countOnThread(compiler, true, 1)).isEqualTo(1);

        assertFinds(() -> countOnThread(compiler, false, 0), RACE, line("a woken thread"), line("after the signal"));
    }

    /** A long loop's loads are recorded later and by the block, and its last ones by the word. */
    @WithBothCompilers
    void aStoreRacesWithALongLoopWhicheverCameFirst(String compiler) {
        int count = 10_001;
        for (int[] indexAndSweeper : new int[][] {{5000, 0}, {5000, 1}, {count - 1, 0}}) {
            int index = indexAndSweeper[0];
            int sweeper = indexAndSweeper[1];
            Dpa dpa = startChecked(compiler);
            run(dpa, "sweep_and_store", 2, dpa.upload(new int[count]), count, index, sweeper, 1);
            run(dpa, "sweep_and_store", 2, dpa.upload(new int[count + 1]), count, count, sweeper, 0);

            assertRefused(
                    DocaException.class,
                    () -> run(dpa, "sweep_and_store", 2, dpa.upload(new int[count]), count, index, sweeper, 0),
                    "data race",
                    line("sweeps"),
                    line("stores into a sweep"));
        }
        assertHazards(2, "data race");
    }
}
