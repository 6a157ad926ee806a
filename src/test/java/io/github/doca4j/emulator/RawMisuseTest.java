package io.github.doca4j.emulator;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_destroy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_get_thread;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_completion_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_destroy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_affinity_clear;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_affinity_get;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_group_affinity_get;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_app;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_validation_resources;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_log_file_get_path;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_alloc;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_free;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_notification_completion_get_thread;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_peek_at_last_error;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_app;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_destroy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_get_affinity;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_get_event_channel_enabled;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_get_func_arg;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_get_group_affinity;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_get_local_storage;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_get_max_num_completions_per_event_channel;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_trace_file_get_path;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_destroy;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_update_set;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Affinity;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.DpaThreadGroup;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_set;
import io.github.doca4j.raw.doca_sync_event_h;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.TraceJudge;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToIntFunction;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The lifecycle properties can fail: what the safe layer prevents, the emulator and the judge report. */
class RawMisuseTest extends DpaTest {
    private MemorySegment dpa;
    private Dpa safe;

    @BeforeEach
    void startDpa() {
        emulator().startTrace();
        safe = start("threads");
        dpa = Internals.node(safe).pointer();
    }

    private static MemorySegment create(ToIntFunction<MemorySegment> call) {
        return Out.pointer("create", call);
    }

    private List<String> offences() {
        return new TraceJudge(emulator().trace()).offences();
    }

    @Test
    void aContextBeforeItsThread() {
        MemorySegment thread = create(out -> doca_dpa_thread_create(dpa, out));
        assertThat(doca_dpa_destroy(dpa)).isEqualTo(DocaError.IN_USE.code());
        assertViolation("must outlive thread#");
        assertThat(offences())
                .anyMatch(offence -> offence.contains("before thread#"))
                .anyMatch(offence -> offence.contains("its app"));
        assertThat(emulator().liveObjects()).containsEntry("thread", 1L);
        assertThatThrownBy(() -> TraceJudge.assertClean(emulator())).isInstanceOf(AssertionError.class);
        assertThat(doca_dpa_thread_destroy(thread)).isZero();
    }

    @Test
    void aSecondDestroyAndAUseAfterIt() {
        MemorySegment completion = create(out -> doca_dpa_completion_create(dpa, 2, out));
        assertThat(doca_dpa_completion_destroy(completion)).isZero();
        assertThat(doca_dpa_completion_destroy(completion)).isNotZero();
        assertViolation("after it was destroyed");
        assertThat(doca_dpa_completion_start(completion)).isNotZero();
        assertViolation("doca_dpa_completion_start: completion#");
        assertThat(offences()).singleElement().asString().contains("no live object");
    }

    @Test
    void anUnstartedEvent() {
        MemorySegment event = create(doca_sync_event_h::doca_sync_event_create);
        assertThat(doca_sync_event_update_set(event, 1)).isNotZero();
        assertViolation("crashes the real library");
        assertThat(doca_sync_event_destroy(event)).isZero();
    }

    @Test
    void memoryFreedUnderALaunchAndThenAgain() {
        long address = Out.value("alloc", out -> doca_dpa_mem_alloc(dpa, 8, out));
        SyncEvent gate = safe.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        safe.launch("touch", Launch.threads(1).after(gate, 1), address);
        assertThat(doca_dpa_mem_free(dpa, address)).isZero();
        assertViolation("freed under a launch");
        assertThat(doca_dpa_mem_free(dpa, address)).isNotZero();
        assertViolation("no live allocation");
        gate.set(1);
    }

    @Test
    void aContextEndsUnderALaunchThatNeverStarted() {
        MemorySegment device = Internals.node(safe.device()).pointer();
        var app = Context.of(start("faults")).app();
        MemorySegment context = create(out -> doca_dpa_create(device, out));
        assertThat(doca_dpa_set_app(context, app.pointer())).isZero();
        assertThat(doca_dpa_start(context)).isZero();
        MemorySegment gate = eventWithin(context);
        MemorySegment link = eventWithin(context);
        long address = Out.value("alloc", out -> doca_dpa_mem_alloc(context, 8, out));
        MemorySegment poke = app.key("poke_later");
        var launch = doca_dpa_kernel_launch_update_set.makeInvoker(JAVA_LONG);
        assertThat(launch.apply(context, gate, 1, link, 1, 4, poke, address)).isZero();
        // If this one ever started, its null pointer would end the context.
        assertThat(launch.apply(context, link, 1, MemorySegment.NULL, 0, 1, poke, 0L))
                .isZero();

        for (MemorySegment event : List.of(link, gate)) {
            assertThat(doca_sync_event_destroy(event)).isZero();
            assertViolation("sync_event is destroyed under a launch");
        }
        assertThat(doca_dpa_mem_free(context, address)).isZero();
        assertViolation("freed under a launch");
        assertThat(doca_dpa_peek_at_last_error(context)).isZero();
        assertThat(doca_dpa_destroy(context)).isZero();
        assertViolation("stopped under a launch");
    }

    private static MemorySegment eventWithin(MemorySegment context) {
        MemorySegment event = create(doca_sync_event_h::doca_sync_event_create);
        assertThat(List.of(
                        doca_sync_event_h.doca_sync_event_add_publisher_location_dpa(event, context),
                        doca_sync_event_h.doca_sync_event_add_subscriber_location_dpa(event, context),
                        doca_sync_event_h.doca_sync_event_start(event)))
                .containsOnly(0);
        return event;
    }

    @Test
    void twoThreadsInOneContext() {
        // Strict mode would not let the host open the gate during the RPC.
        emulator().strict(false);
        Dpa basics = start("basics");
        SyncEvent entered = basics.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        SyncEvent gate = basics.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        CompletableFuture<Long> rpc = CompletableFuture.supplyAsync(() -> basics.call("wait_for", entered, gate));
        entered.awaitAtLeast(1, SOON);
        assertThat(doca_dpa_peek_at_last_error(Internals.node(basics).pointer()))
                .isNotZero();
        assertThat(doca_sync_event_update_set(Internals.node(gate).pointer(), 1))
                .isZero();
        assertThat(rpc.join()).isEqualTo(1);
        assertViolation("not thread-safe");
    }

    @Test
    void theGettersThatJavaHasNoUseForStillAnswer() {
        DeviceBuffer storage = safe.allocate(8);
        DpaThreadGroup group = DpaThreadGroup.start(List.of(
                DpaThread.builder(safe, "handle")
                        .argument(7)
                        .localStorage(storage)
                        .affinity(new Affinity.ExecutionUnit(20))
                        .eventChannel(8),
                DpaThread.builder(safe, "handle").affinity(new Affinity.Group(3))));
        MemorySegment first = Internals.node(group.threads().getFirst()).pointer();
        MemorySegment second = Internals.node(group.threads().getLast()).pointer();
        MemorySegment unit = create(out -> doca_dpa_thread_get_affinity(first, out));
        MemorySegment unitGroup = create(out -> doca_dpa_thread_get_group_affinity(second, out));
        MemorySegment completion =
                Internals.node(group.threads().getFirst().newCompletion(2)).pointer();
        MemorySegment notification =
                Internals.node(group.threads().getLast().newNotification()).pointer();
        List<ToIntFunction<MemorySegment>> getters = List.of(
                out -> doca_dpa_thread_get_func_arg(first, doca.allocate(8), out),
                out -> doca_dpa_thread_get_local_storage(first, out),
                out -> doca_dpa_eu_affinity_get(unit, out),
                out -> doca_dpa_eu_group_affinity_get(unitGroup, out),
                out -> doca_dpa_thread_get_event_channel_enabled(first, out),
                out -> doca_dpa_thread_get_max_num_completions_per_event_channel(first, out),
                out -> doca_dpa_completion_get_thread(completion, out),
                out -> doca_dpa_notification_completion_get_thread(notification, out),
                out -> doca_dpa_get_validation_resources(dpa, out),
                out -> doca_dpa_get_app(dpa, out));
        assertThat(getters)
                .map(getter -> Out.value("get", getter))
                .containsExactly(
                        7L,
                        storage.address(),
                        20L,
                        3L,
                        1L,
                        8L,
                        first.address(),
                        second.address(),
                        0L,
                        Context.of(safe).app().pointer().address());
        assertThat(Out.text(
                        "path", 4096, out -> doca_dpa_log_file_get_path(dpa, out, doca.allocateFrom(JAVA_INT, 4096))))
                .startsWith(safe.outputDirectory().toString());
        assertThat(doca_dpa_trace_file_get_path(dpa, doca.allocate(2), doca.allocateFrom(JAVA_INT, 2)))
                .isEqualTo(DocaError.INVALID_VALUE.code());
        assertThat(List.of(doca_dpa_eu_affinity_clear(unit), doca_dpa_eu_affinity_get(unit, doca.allocate(4))))
                .containsExactly(0, DocaError.INVALID_VALUE.code());
    }

    @Test
    void theTestKitRefusesWhatCouldNeverHappen() {
        assertRefused(
                IllegalArgumentException.class,
                () -> emulator().failCall("doca_dpa_craete", 1, DocaError.DRIVER),
                "no function doca_dpa_craete");
        assertRefused(
                IllegalArgumentException.class, () -> emulator().failAnyCall(0, DocaError.DRIVER), "count from 1");
        assertRefused(IllegalStateException.class, Emulator::open, "Another Emulator is open");
    }
}
