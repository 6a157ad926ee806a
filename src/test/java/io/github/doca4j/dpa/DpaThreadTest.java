package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.ValidationResources;
import io.github.doca4j.dpa.Programs.Job;
import io.github.doca4j.dpa.Programs.Notes;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.testing.DpaTest;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DpaThreadTest extends DpaTest {
    private Dpa dpa;
    private SyncEvent runs;

    @BeforeEach
    void startDpa() {
        dpa = start("threads");
        runs = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
    }

    private DpaThread.Builder handler(int ending) {
        return handler(ending, runs);
    }

    private DpaThread.Builder handler(int ending, SyncEvent counter) {
        return DpaThread.builder(dpa, "handle")
                .argument(DeviceStruct.upload(dpa, "job", new Job(null, counter, null, ending)));
    }

    private DeviceStruct<Notes> notes() {
        return DeviceStruct.upload(dpa, "struct notes", new Notes(0, -1, -1, 0));
    }

    private static Notification arm(DpaThread thread) {
        Notification notification = thread.newNotification();
        thread.run();
        return notification;
    }

    @Test
    void eachTriggerEntersFromTheTopAndRescheduleDoesNotReturn() {
        DeviceStruct<Notes> notes = notes();
        DpaThread thread = handler(Programs.RESCHEDULE).localStorage(notes).start();
        Notification notification = arm(thread);
        assertRefused(DocaTimeoutException.class, () -> runs.awaitAtLeast(1, BRIEFLY), "is at 0");
        for (int i = 1; i <= 3; i++) {
            notification.wake();
            runs.awaitAtLeast(i, SOON);
        }
        assertThat(thread.isRunning()).isTrue();
        assertThat(thread.id()).isNotEqualTo(handler(Programs.FINISH).start().id());
        thread.stop();
        assertThat(notes.read()).isEqualTo(new Notes(3, 0, 1, 0));
        assertRefused(IllegalStateException.class, thread::run, "stopped");
        assertRefused(IllegalStateException.class, notification::wake, "after stop()");
        assertRefused(
                IllegalStateException.class, handler(Programs.FINISH).start().newNotification()::wake, "before run()");
    }

    @Test
    void aFinishedThreadIgnoresTriggersUnlessItsArgumentWasRewrittenBefore() {
        DeviceStruct<Job> job = DeviceStruct.upload(dpa, "job", new Job(null, runs, null, Programs.RESCHEDULE));
        Notification notification =
                arm(DpaThread.builder(dpa, "handle").argument(job).start());
        job.write(new Job(dpa, runs, null, Programs.FINISH));
        assertThat(job.read()).isEqualTo(new Job(dpa, runs, null, Programs.FINISH));
        dpa.call("wake", 0, notification);
        runs.awaitAtLeast(1, SOON);
        dpa.call("wake", 0, notification);
        assertRefused(DocaTimeoutException.class, () -> runs.awaitAtLeast(2, BRIEFLY), "is at 1");
    }

    @Test
    void aPlainReturnIsAFaultOnTheEmulator() {
        Notification notification = arm(handler(Programs.RETURN).start());
        assertKernelMisuse("returned without doca_dpa_dev_thread_reschedule", () -> {
            dpa.call("wake", 0, notification);
            runs.awaitAtLeast(2, SOON);
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aThreadIsStoppedBeforeTheCompletionThatItsArgumentNames(boolean docaStopsIt) {
        Emulator emulator = emulator().startTrace();
        DeviceStruct<Job> job = DeviceStruct.upload(dpa, "job", new Job(null, runs, null, Programs.POLL_FOR_EVER));
        DpaThread thread = DpaThread.builder(dpa, "handle").argument(job).start();
        Completion completion = docaStopsIt ? thread.newCompletion(4) : Completion.polled(dpa, 4);
        job.write(new Job(null, runs, completion, Programs.POLL_FOR_EVER));
        dpa.call("wake", 0, arm(thread));
        runs.awaitAtLeast(1, SOON);
        if (!docaStopsIt) {
            emulator.failCall("doca_dpa_thread_stop", 1, DocaError.DRIVER);
        }
        completion.close();
        assertThat(emulator.trace())
                .map(NativeCall::function)
                .containsSubsequence(
                        docaStopsIt ? "doca_dpa_thread_stop" : "doca_dpa_thread_destroy",
                        "doca_dpa_completion_destroy");
        assertThat(List.of(thread.isOpen(), thread.isRunning(), dpa.hasFaulted()))
                .containsExactly(docaStopsIt, false, false);
        assertRefused(
                IllegalStateException.class,
                () -> dpa.launch("touch", Launch.threads(1), job),
                "refers to Completion#",
                "closed");
        job.write(new Job(null, runs, null, Programs.FINISH));
        dpa.launch("touch", Launch.threads(1), job).await(SOON);
    }

    @Test
    void aThreadThatNeverCallsTheRuntimeCanStillBeClosed() {
        emulator();
        DpaThread thread = handler(Programs.POLL_FOR_EVER).start();
        dpa.call("wake", 0, arm(thread));
        runs.awaitAtLeast(1, SOON);
        thread.close();
        assertThat(dpa.hasFaulted()).isFalse();
    }

    @Test
    void aGroupGivesRanksAndATableWakesThemAll() {
        List<DeviceStruct<Notes>> notes = Stream.generate(this::notes).limit(5).toList();
        List<SyncEvent> counters = Stream.generate(() -> dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST))
                .limit(5)
                .toList();
        DpaThreadGroup group = DpaThreadGroup.start(IntStream.range(0, 5)
                .mapToObj(
                        rank -> handler(Programs.RESCHEDULE, counters.get(rank)).localStorage(notes.get(rank)))
                .toList());
        DeviceTable<Notification> table = DeviceTable.upload(
                dpa, group.threads().stream().map(DpaThreadTest::arm).toList());
        dpa.launch("wake_all", Launch.threads(5), table).await(SOON);
        counters.forEach(counter -> counter.awaitAtLeast(1, SOON));
        assertThat(notes)
                .map(DeviceStruct::read)
                .isEqualTo(IntStream.range(0, 5)
                        .mapToObj(rank -> new Notes(1, rank, 5, 0))
                        .toList());

        group.threads().getFirst().close();
        assertThat(table.isOpen()).isFalse();
        assertThat(group.threads()).noneMatch(DpaThread::isRunning);
        group.close();
        assertThat(group.threads()).noneMatch(DpaThread::isOpen);
    }

    @Test
    void aGroupClosesWithItsLastThread() {
        SyncEvent counter = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        DeviceStruct<Notes> ofClient = notes();
        DpaThreadGroup group = DpaThreadGroup.start(List.of(
                handler(Programs.RESCHEDULE, counter),
                handler(Programs.RESCHEDULE, counter).localStorage(ofClient)));

        group.threads().getFirst().close();
        assertThat(group.isOpen()).isTrue();
        ofClient.close();
        assertThat(dpa.tree()).doesNotContain("DpaThreadGroup");
    }

    @Test
    void affinitiesAreCheckedByTheDeviceAndByValidationResources() {
        ValidationResources resources = emulator().newValidationResources(doca, List.of(16, 17), List.of(1));
        assertThat(List.of(resources.executionUnits(), resources.executionUnitGroups()))
                .containsExactly(List.of(16, 17), List.of(1));
        assertThat(handler(Programs.FINISH)
                        .affinity(new Affinity.ExecutionUnit(18))
                        .start()
                        .affinity())
                .isEqualTo(new Affinity.ExecutionUnit(18));
        assertRefused(
                DocaCallException.class,
                handler(Programs.FINISH).affinity(new Affinity.ExecutionUnit(192))::start,
                "EU 192 is not available",
                "dpaeumgmt");

        Dpa bounded =
                dpa.device().dpaBuilder(dpa.app()).validateAgainst(resources).start();
        assertThat(bounded.validationResources()).contains(resources);
        DpaThread.Builder builder = DpaThread.builder(bounded, "handle");
        builder.affinity(new Affinity.ExecutionUnit(17)).start();
        builder.affinity(new Affinity.Group(1)).start();
        builder.affinity(new Affinity.Any()).start();
        assertRefused(
                DocaCallException.class, builder.affinity(new Affinity.ExecutionUnit(18))::start, "EU 18 is outside");
        assertRefused(DocaCallException.class, builder.affinity(new Affinity.Group(2))::start, "EU group 2 is outside");
        resources.close();
        assertThat(bounded.isOpen()).isFalse();
    }

    @Test
    void anExtensionSharesHeapEventsAndFaults() {
        Dpa extension = dpa.extend(childFunction());
        DeviceStruct<Job> job = DeviceStruct.upload(dpa, "job", new Job(extension, runs, null, Programs.RESCHEDULE));
        Notification notification =
                arm(DpaThread.builder(extension, "handle").argument(job).start());
        notification.wake();
        runs.awaitAtLeast(1, SOON);
        assertThat(extension.base()).isEqualTo(dpa);
        assertRefused(IllegalStateException.class, () -> extension.extend(extension.device()), "cannot be extended");
        assertRefused(IllegalArgumentException.class, () -> dpa.extend(dpa.device()), "is a PF");

        assertKernelMisuse("call doca_dpa_dev_device_set first", () -> extension.call("wake", 0, notification));
        assertThat(dpa.hasFaulted()).isTrue();
    }

    record Unrelated(long runs) {}

    @Test
    void badThreadsAreRefusedBeforeDocaSeesThem() {
        assertRefused(
                IllegalArgumentException.class,
                () -> DpaThread.builder(dpa, "crash"),
                "__dpa_global__",
                "uint64_t crash(");
        assertRefused(
                IllegalArgumentException.class,
                () -> DpaThread.builder(start("basics"), "mix"),
                "one uint64_t",
                "DeviceStruct");
        assertRefused(
                IllegalArgumentException.class,
                () -> DpaThread.builder(dpa, "signal_event").argument(notes()),
                "doca_dpa_dev_sync_event_t");
        assertRefused(
                IllegalArgumentException.class,
                handler(0).localStorage(start("threads").allocate(8))::start,
                "unrelated");
        assertRefused(IllegalStateException.class, handler(0).start()::run, "Nothing can trigger");
        assertRefused(IllegalArgumentException.class, () -> DpaThreadGroup.start(List.of()), "one or more");
        assertRefused(
                IllegalArgumentException.class,
                () -> DeviceStruct.upload(dpa, "absent", new Unrelated(0)),
                "no struct absent",
                "job",
                "STRUCTS");
        assertRefused(
                IllegalArgumentException.class,
                () -> DeviceStruct.upload(dpa, "notes", new Unrelated(0)),
                "no component for rank");
    }

    @Test
    void theDevicesCountersAdvance() {
        assertThat(dpa.call("counters_advance")).isEqualTo(1);
    }
}
