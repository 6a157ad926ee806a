package io.github.doca4j.emulator;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Backend;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.LogTap;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** The hazards that a line of a kernel has, and the rules of windows. */
class KernelHazardsTest extends HazardTest {
    private static final long RECEIVED = 2;

    private static void runThread(Dpa dpa, String entry, SyncEvent event) {
        DpaThread thread = DpaThread.builder(dpa, entry).argument(event).start();
        Notification notification = thread.newNotification();
        thread.run();
        dpa.call("wake", notification);
        event.awaitAtLeast(1, SOON);
    }

    @InBothModes
    void notifyingNeedsItsAttribute(boolean strict) {
        Dpa right = startIn(strict);
        assumeTrue(!Backend.current().version().matches("3\\.[01]\\..*"), "needs process attributes");
        runThread(right, "setting_thread", right.newEvent(Direction.DPA_TO_HOST));
        assertNoHazard();

        Dpa wrong = doca.dpaDevice()
                .startDpa(DpaApp.compiler()
                        .source(Apps.source("hazards"))
                        .attributes(Path.of("src/test/resources/kernels/no_empty_cqe.yaml"))
                        .compile());
        assertRaises(
                () -> runThread(wrong, "setting_thread", wrong.newEvent(Direction.DPA_TO_HOST)),
                place("notifies", "wake"),
                "Generating_Empty_CQE");
    }

    @InBothModes
    void aThreadsAddToAHostEventIsOnlyAWarning(boolean strict) {
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (var _ = LogTap.on(
                "io.github.doca4j.sdk", event -> warnings.add(event.getMessage().getFormattedMessage()))) {
            Dpa dpa = startIn(strict);
            runThread(dpa, "adding_thread", dpa.newEvent(Direction.HOST_TO_DPA));
            dpa.launch("produce", Launch.threads(2), dpa.newEvent(Direction.DPA_TO_HOST))
                    .await(SOON);
            runThread(dpa, "adding_thread", dpa.newEvent(Direction.DPA_TO_HOST));
            eventually(() -> warnings.stream().anyMatch(text -> text.contains("through the NIC")));
        }
        assertThat(warnings)
                .filteredOn(text -> text.contains("through the NIC"))
                .singleElement()
                .asString()
                .contains(place("adds from a thread", "adding_thread"));
        assertNoHazard();
    }

    /** The kernel takes the handle as a uint64_t. The sizes are those of the three ways in which a window moves data. */
    @InBothModes
    void everyStoreThroughAWindowReachesTheHost(boolean strict) {
        emulator().strict(strict);
        Dpa dpa = start("hazards");
        for (int bytes : new int[] {192, 4096, 65536}) {
            HostMemory memory = HostMemory.allocate(dpa, bytes);
            MemorySegment words = memory.segment();
            SyncEvent go = dpa.newEvent(Direction.HOST_TO_DPA);
            Launched launched = dpa.launch("overwrite", Launch.threads(1), memory.handle(), memory.address(), go);
            eventually(() -> words.getAtIndex(JAVA_LONG, 16) == 1);
            words.setAtIndex(JAVA_LONG, 0, 7);
            words.setAtIndex(JAVA_LONG, 1, 0x1100);
            go.set(1);
            launched.await(SOON);

            assertThat(words.toArray(JAVA_LONG)).startsWith(0, 0x22);
            memory.close();
            assertRefused(IllegalStateException.class, memory::handle, "closed");
        }
    }

    @InBothModes
    void aPointerDoesNotOutliveItsWindow(boolean strict) {
        Dpa dpa = startIn(strict);
        HostMemory first = HostMemory.allocate(dpa, 64);
        HostMemory second = HostMemory.allocate(dpa, 64);
        dpa.call("two_windows", first, first.address(), second, second.address(), 1);
        assertThat(first.segment().toArray(JAVA_LONG)).startsWith(1, 3);
        dpa.launch("fill_own_slots", Launch.threads(8), first, first.address(), second, second.address())
                .await(SOON);
        assertThat(first.segment().toArray(JAVA_LONG)).containsOnly(10);
        assertNoHazard();

        assertRaises(
                () -> dpa.call("two_windows", first, first.address(), second, second.address(), 0),
                place("after two windows", "two_windows"),
                "Take the pointer again");
        assertThat(first.segment().toArray(JAVA_LONG)).startsWith(1, 3);
    }

    @InBothModes
    void aSetOnAHostEventMovesTheWindow(boolean strict) {
        Dpa dpa = startIn(strict);
        HostMemory memory = HostMemory.allocate(dpa, 64);
        dpa.call("store_after_set", memory, memory.address(), dpa.newEvent(Direction.DPA_TO_DPA));
        assertNoHazard();

        assertRaises(
                () -> dpa.call("store_after_set", memory, memory.address(), dpa.newEvent(Direction.DPA_TO_HOST)),
                place("after a set", "store_after_set"));
    }

    @Test
    void everySpellingOfAWindowFenceMovesData() {
        Dpa dpa = startIn(true);
        HostMemory memory = HostMemory.allocate(dpa, 64);
        SyncEvent event = dpa.newEvent(Direction.DPA_TO_HOST);
        for (int spelling = 0; spelling < 5; spelling++) {
            dpa.call("store_and_fence", memory, memory.address(), event, spelling);
            assertThat(memory.segment().get(JAVA_LONG, 0)).isEqualTo(100 + spelling);
        }

        assertThat(dpa.call("fence_and_load", memory, memory.address(), 0)).isEqualTo(104);
        memory.segment().set(JAVA_LONG, 0, 7);
        assertThat(dpa.call("fence_and_load", memory, memory.address(), 0)).isEqualTo(104);
        assertThat(dpa.call("fence_and_load", memory, memory.address(), 1)).isEqualTo(7);
    }

    @InBothModes
    void aLogLineNeedsItsNewline(boolean strict) {
        Dpa dpa = startIn(strict);
        dpa.launch("say", Launch.threads(1), 1).await(SOON);
        assertNoHazard();

        assertRaises(
                () -> dpa.launch("say", Launch.threads(1), 0).await(SOON),
                place("leaves a line open", "say"),
                "newline");
    }

    @InBothModes
    void anAcknowledgementOffersOnlyWhatWasPosted(boolean strict) {
        Dpa base = startIn(strict);
        Loopback filled = Loopback.open(base, 1);
        assertThat(filled.send(true)).isEqualTo(RECEIVED);
        filled.acknowledge();
        assertThat(filled.send(false)).isEqualTo(RECEIVED);
        assertNoHazard();

        Loopback partly = Loopback.open(base, 2);
        assertThat(partly.send(true)).isEqualTo(RECEIVED);
        assertRaises(partly::acknowledge, place("acknowledges", "acknowledge"), "Post the whole queue first");
    }

    @Test
    void acknowledgingAndPostingOverflowsTheQueue() {
        Loopback loopback = Loopback.open(startIn(true), 1);
        assertThat(loopback.send(true)).isEqualTo(RECEIVED);
        loopback.acknowledge();
        assertKernelMisuse("not both", () -> loopback.send(true));
    }

    /** An RDMA context whose two connections lead to each other. */
    private record Loopback(Dpa dpa, Rdma rdma, DeviceMmap memory) {
        static Loopback open(Dpa base, int receives) {
            RdmaPort port = RdmaPort.open(base);
            Dpa dpa = port.dpa();
            Rdma rdma = port.rdmaBuilder(Completion.polled(dpa, 8))
                    .maxConnections(2)
                    .receiveQueueSize(receives)
                    .start();
            RdmaConnection first = rdma.newConnection();
            RdmaConnection second = rdma.newConnection();
            first.connect(second.descriptor());
            second.connect(first.descriptor());
            return new Loopback(dpa, rdma, DeviceMmap.register(dpa, dpa.upload(new long[2])));
        }

        long send(boolean postsReceive) {
            return dpa.call(
                    "send_to_self", dpa, rdma, rdma.completion(), memory, memory.address(), postsReceive ? 1 : 0);
        }

        void acknowledge() {
            dpa.call("acknowledge", dpa, rdma);
        }
    }
}
