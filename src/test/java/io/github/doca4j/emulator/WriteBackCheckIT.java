package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.AsyncOps;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.testing.Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Heap stores that reach the host or the NIC before their own thread has written them back. */
class WriteBackCheckIT extends CheckerTest {
    private static final String FIX = "__dpa_thread_memory_writeback()";

    record CopyJob(
            AsyncOps ops, Completion completion, SyncEvent done, long address, long writesBack, DeviceMmap memory) {}

    @WithBothCompilers
    void everyWayToStoreNeedsIt(String compiler) {
        Dpa dpa = startChecked(compiler);
        List<String> ways = List.of("assignment", "atomic", "memcpy", "memset", "builtin", "struct");
        for (String way : ways) {
            DeviceBuffer blocks = dpa.upload(new long[4 * 8]);
            run(dpa, "store_block", 4, blocks, ways.indexOf(way), 1);
            assertThat(blocks.toLongArray()[3 * 8]).isNotZero();

            run(dpa, "store_block", 4, blocks, ways.indexOf(way), 0);
            assertFinds(blocks::toLongArray, line(way) + ", in store_block: the host reads", FIX);
        }
    }

    @WithBothCompilers
    void anotherThreadsWriteBackDoesNotCount(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer words = dpa.upload(new long[4]);
        run(dpa, "last_writes_back", 4, words, 1);
        assertThat(words.toLongArray()).containsOnly(1);

        run(dpa, "last_writes_back", 4, words, 0);
        assertFinds(words::toLongArray, line("another's write-back"));
    }

    @WithBothCompilers
    void anAddToAHostEventWritesBackAndASetDoesNot(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer word = dpa.upload(new long[1]);
        dpa.call("store_and_update", word, dpa.newEvent(Direction.DPA_TO_HOST), 1);
        assertThat(word.toLongArray()).containsExactly(1);

        dpa.call("store_and_update", word, dpa.newEvent(Direction.DPA_TO_HOST), 0);
        assertFinds(word::toLongArray, line("before an update"));
    }

    @WithBothCompilers
    void storesThatTheHostDoesNotDependOnPass(String compiler) {
        Dpa dpa = startChecked(compiler);
        DeviceBuffer blocks = dpa.upload(new long[2 * 8]);
        run(dpa, "store_block", 1, blocks, 0, 0);
        assertThat(blocks.toLongArray()).as("a launch's only thread is fenced").startsWith(1);
        run(dpa, "store_block", 2, blocks, 0, 0);
        assertThat(blocks.read(8, new long[7])).as("beside the stores").containsOnly(0);
        assertThat(blocks.fill((byte) 0).toLongArray()).as("overwritten").containsOnly(0);

        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        Launched slow = dpa.launch("store_slowly", Launch.threads(1), blocks, gate);
        eventually(() -> blocks.toLongArray()[0] == 1);
        assertThat(blocks.toLongArray()).as("while polling").startsWith(1);
        gate.set(1);
        slow.await(SOON);
    }

    private static long[] copyOnThread(Dpa dpa, int writesBack) {
        Completion completion = Completion.polled(dpa, 2);
        DeviceBuffer words = dpa.upload(new long[3]);
        SyncEvent done = dpa.newEvent(Direction.DPA_TO_HOST);
        CopyJob job = new CopyJob(
                completion.newAsyncOps(2, 0),
                completion,
                done,
                words.address(),
                writesBack,
                DeviceMmap.register(dpa, words));
        DpaThread thread = DpaThread.builder(dpa, "copy_thread")
                .argument(DeviceStruct.upload(dpa, "copy_job", job))
                .start();
        Notification notification = thread.newNotification();
        thread.run();
        dpa.call("wake", notification);
        done.awaitAtLeast(1, SOON);
        return words.toLongArray();
    }

    @WithBothCompilers
    void anAsynchronousCopyNeedsIt(String compiler) {
        Dpa dpa = startChecked(compiler);
        assertThat(copyOnThread(dpa, 1)).containsExactly(7, 7, 9);

        assertFinds(() -> copyOnThread(dpa, 0), line("before a copy") + ", in copy_thread: the NIC reads");
    }

    @WithBothCompilers
    void aTransferWritesBackOnlyItsOwnThreadsStores(String compiler) {
        RdmaPort port = RdmaPort.open(startChecked(compiler));
        Dpa dpa = port.dpa();
        Rdma rdma =
                port.rdmaBuilder(Completion.polled(dpa, 8)).maxConnections(2).start();
        RdmaConnection first = rdma.newConnection();
        RdmaConnection second = rdma.newConnection();
        first.connect(second.descriptor());
        second.connect(first.descriptor());
        DeviceBuffer words = dpa.upload(new long[4]);
        DeviceMmap memory = DeviceMmap.register(dpa, words);
        dpa.call("store_word", words, 1);
        dpa.call("transfer", dpa, rdma, rdma.completion(), memory, words);
        assertThat(words.toLongArray()).containsExactly(7, 8, 7, 8);

        dpa.call("store_word", words, 0);
        assertFinds(
                () -> dpa.call("transfer", dpa, rdma, rdma.completion(), memory, words),
                line("before a transfer") + ", in store_word: the NIC reads");
    }

    @Test
    void theReadmeShowsARealFindingWhichTheDefaultModeDoesNotLookFor() throws IOException {
        emulator().strict(false);
        DpaApp plain = DpaApp.compile(Apps.source("forgetful"));
        assertThat(squares(plain)).containsExactly(4, 9);
        emulator().strict(true);
        DpaApp instrumented = DpaApp.compile(Apps.source("forgetful"));
        assertThat(instrumented.path()).isNotEqualTo(plain.path());

        assertFinds(() -> squares(instrumented), FIX);
        assertThat(Files.readString(Path.of("README.md")).replace('\n', ' '))
                .contains(emulator().hazards().getLast());
        emulator().strict(false);
        assertThat(squares(instrumented)).containsExactly(4, 9);
        assertThat(emulator().hazards()).hasSize(1);
    }

    private long[] squares(DpaApp app) {
        Dpa dpa = doca.dpaDevice().startDpa(app);
        DeviceBuffer values = dpa.upload(new long[] {2, 3});
        run(dpa, "square", 2, values);
        return values.toLongArray();
    }
}
