package io.github.doca4j.emulator;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_destroy;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_update_set;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_wait_gt;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_next_state;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_port_num;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_modify;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Backend;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.dpa.Affinity;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.raw.doca4j_emu_h;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_dpa_h;
import io.github.doca4j.raw.doca_verbs_h;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.VerbsContext;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The hazards of the host's own calls, and what a device allows although the references do not say so. */
class HostHazardsTest extends HazardTest {
    /** An RPC that runs until the host lets it end. */
    private record HeldRpc(SyncEvent progress, HostMemory flag) {
        HeldRpc(Dpa dpa) {
            this(dpa.newEvent(Direction.DPA_TO_HOST), HostMemory.allocate(dpa, 64));
        }

        long call() {
            return flag.dpa().call("wait_for_flag", progress, flag, flag.address());
        }

        void release() {
            flag.segment().set(JAVA_LONG, 0, 7);
        }
    }

    @InBothModes
    void aCounterOnTheDpaIsPartOfItsContext(boolean strict) {
        emulator().rpcLimit(Duration.ZERO);
        Dpa dpa = startIn(strict);
        MemorySegment gate = Internals.node(dpa.newEvent(Direction.HOST_TO_DPA)).pointer();
        Runnable set = () -> Status.check("doca_sync_event_update_set", doca_sync_event_update_set(gate, 1));
        set.run();
        HeldRpc rpc = new HeldRpc(dpa);
        CompletableFuture<Long> result = CompletableFuture.supplyAsync(rpc::call);
        try {
            eventually(() -> rpc.progress.get() == 1);
            assertNoHazard();
            assertRaises(set::run, "two threads are in one context", "wait_for_flag");
        } finally {
            rpc.release();
        }
        assertThat(result.join()).isEqualTo(7);
    }

    @Test
    void aSlowRpcIsAWarningByDefault() {
        emulator().rpcLimit(BRIEFLY);
        HeldRpc rpc = new HeldRpc(startIn(false));
        CompletableFuture<Long> result = CompletableFuture.supplyAsync(rpc::call);
        eventually(() -> !emulator().hazards().isEmpty());
        rpc.release();
        assertThat(result.join()).isEqualTo(7);
        assertHazard("the RPC wait_for_flag has run for over 50 ms", "Launch long work");
    }

    @Test
    void aSlowRpcFailsInStrictModeWhileItsCodeGoesOn() {
        emulator().rpcLimit(Duration.ofMillis(500));
        Dpa dpa = startIn(true);
        SyncEvent counted = dpa.newEvent(Direction.DPA_TO_HOST);
        dpa.call("produce_now", counted);
        assertNoHazard();

        HeldRpc rpc = new HeldRpc(dpa);
        assertRefused(DocaCallException.class, rpc::call, "DRIVER", "has run for over 500 ms");
        assertHazard("wait_for_flag");
        dpa.call("produce_now", counted);
        assertThat(counted.get()).isEqualTo(2);
        assertThat(rpc.progress.awaitAtLeast(1, SOON)).isEqualTo(1);
        rpc.release();
        rpc.progress.awaitAtLeast(2, SOON);
        assertThat(dpa.hasFaulted()).isFalse();
    }

    @Test
    void kernelsUpdateAHostToDpaEventAndTheHostWaitsForIt() {
        Dpa dpa = startIn(true);
        SyncEvent event = dpa.newEvent(Direction.HOST_TO_DPA);
        event.set(10);
        dpa.launch("produce", Launch.threads(3), event).await(SOON);
        assertThat(event.get()).isEqualTo(13);
        assertThat(doca_sync_event_wait_gt(Internals.node(event).pointer(), 12, -1))
                .isZero();
    }

    @InBothModes
    void aChipRuns28Contexts(boolean strict) {
        Dpa last = startIn(strict);
        while (contextsOfThisJvm() < 28) {
            last = start("hazards");
        }
        last.close();
        start("hazards");
        assertNoHazard();

        assertRaises(() -> start("hazards"), "at most 28 contexts");
    }

    /** Other tests may have left some that could not be closed. */
    private static int contextsOfThisJvm() {
        MemorySegment counts = doca4j_emu_h.doca4j_emu_live_objects();
        Matcher contexts = Pattern.compile("(?m)^dpa\t(\\d+)$").matcher(counts.getString(0));
        doca4j_emu_h.doca4j_emu_free(counts);
        return contexts.find() ? Integer.parseInt(contexts.group(1)) : 0;
    }

    @InBothModes
    void unitsAreNumberedFrom0To189(boolean strict) {
        Dpa dpa = startIn(strict);
        assertThat(dpa.limits().availableExecutionUnits()).isEqualTo(190);
        DpaThread.Builder builder = DpaThread.builder(dpa, "setting_thread");
        builder.affinity(new Affinity.ExecutionUnit(0)).start();
        builder.affinity(new Affinity.ExecutionUnit(189)).start();
        assertNoHazard();

        assertRaises(builder.affinity(new Affinity.ExecutionUnit(190))::start, "no usable execution unit 190");
    }

    @InBothModes
    void laterReleasesRequireTheAtomicAttributes(boolean strict) {
        startIn(strict);
        assumeTrue(!Backend.current().version().matches("3\\.[0-3]\\..*"), "needs a release after 3.3");
        ProtectionDomain domain = VerbsContext.open(doca.dpaDevice()).newProtectionDomain();
        Completion completion = Completion.polled(domain.startDpa(Apps.get("hazards")), 8);
        MemorySegment queuePair =
                Internals.node(domain.queuePairBuilder(completion).create()).pointer();
        int everything = -1;
        resetAndInit(queuePair, everything);
        assertNoHazard();

        assertRaises(
                () -> resetAndInit(queuePair, everything & ~doca_verbs_h.DOCA_VERBS_QP_ATTR_ATOMIC_MODE()),
                "the step to INIT requires the atomic mode");
    }

    private static void resetAndInit(MemorySegment queuePair, int mask) {
        MemorySegment attributes = Out.pointer("create", doca_verbs_h::doca_verbs_qp_attr_create);
        try {
            assertThat(doca_verbs_qp_attr_set_port_num(attributes, (short) 1)).isZero();
            for (int state :
                    new int[] {doca_verbs_h.DOCA_VERBS_QP_STATE_RST(), doca_verbs_h.DOCA_VERBS_QP_STATE_INIT()}) {
                assertThat(doca_verbs_qp_attr_set_next_state(attributes, state)).isZero();
                Status.check("doca_verbs_qp_modify", doca_verbs_qp_modify(queuePair, attributes, mask));
            }
        } finally {
            assertThat(doca_verbs_h.doca_verbs_qp_attr_destroy(attributes)).isZero();
        }
    }

    @Test
    void aThreadEndsItsRunAfterItsCompletionIsDestroyed() {
        Dpa dpa = startIn(true);
        SyncEvent progress = dpa.newEvent(Direction.DPA_TO_HOST);
        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        DeviceBuffer state = dpa.allocate(3 * Long.BYTES);
        DpaThread thread =
                DpaThread.builder(dpa, "lingering_thread").argument(state).start();
        // The binding would stop the thread first, and NVIDIA's samples do not.
        MemorySegment completion = Out.pointer(
                "create",
                out -> doca_dpa_h.doca_dpa_completion_create(Internals.node(dpa).pointer(), 2, out));
        assertThat(doca_dpa_h.doca_dpa_completion_set_thread(
                        completion, Internals.node(thread).pointer()))
                .isZero();
        assertThat(doca_dpa_h.doca_dpa_completion_start(completion)).isZero();
        state.write(0, new long[] {
            Internals.deviceValue(progress),
            Internals.deviceValue(gate),
            Out.value("handle", out -> doca_dpa_h.doca_dpa_completion_get_dpa_handle(completion, out))
        });
        Notification notification = thread.newNotification();
        thread.run();
        dpa.call("wake", notification);
        progress.awaitAtLeast(1, SOON);

        assertThat(doca_dpa_completion_destroy(completion)).isZero();
        gate.set(1);
        assertThat(progress.awaitAtLeast(2, SOON)).isEqualTo(2);
    }
}
