package io.github.doca4j.probe;

import static io.github.doca4j.probe.Check.Trait.HAZARDOUS;
import static io.github.doca4j.probe.Check.Trait.NOT_EMULATED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.AsyncOps;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** DPA threads: what wakes them, how they reach the host, and how they stop. */
final class ThreadChecks {
    static final List<Check> ALL = List.of(
            new Check("notify", "a notification wakes a thread, which sets an event", ThreadChecks::notifies),
            new Check(
                    "notify-without-attribute",
                    "without Generating_Empty_CQE, a notification wakes nothing",
                    ThreadChecks::withoutAttribute,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check(
                    "notify-self",
                    "a thread that notifies itself before it reschedules runs again, 100 times",
                    ThreadChecks::notifiesItself),
            new Check(
                    "thread-adds",
                    "100 adds from a DPA thread reach an event of the host's, though users report trouble",
                    ThreadChecks::adds,
                    NOT_EMULATED,
                    HAZARDOUS),
            new Check(
                    "async-copy",
                    "a thread's copy of the value 7 arrives, and its completion wakes the thread",
                    ThreadChecks::copies),
            new Check(
                    "thread-stop",
                    "a thread can be stopped while it has completions",
                    ThreadChecks::stops,
                    NOT_EMULATED,
                    HAZARDOUS));

    record Copy(
            @Nullable AsyncOps ops, @Nullable Completion completion, SyncEvent done, long address, HostMemory memory) {}

    record Encore(@Nullable Notification self, SyncEvent runs, long count) {}

    private ThreadChecks() {}

    private static void wake(DpaThread thread) {
        Notification notification = thread.newNotification();
        thread.run();
        thread.dpa().call("wake", notification);
    }

    /** {@return the event that the woken thread was given} */
    private static SyncEvent wake(Dpa dpa, String entry) {
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        wake(DpaThread.builder(dpa, entry).argument(event).start());
        return event;
    }

    private static Outcome notifies(Lab lab) {
        wake(lab.dpa(), "thread_sets").awaitAtLeast(1, Lab.PATIENCE);
        return Outcome.of(true, "the thread ran");
    }

    private static Outcome withoutAttribute(Lab lab) {
        if (!lab.isAtLeast("3.2")) {
            return Outcome.skipped("process attributes came with DOCA 3.2");
        }
        DpaApp app = DpaApp.compiler()
                .source(Lab.source("probe.c"))
                .attributes(Lab.source("no_empty_cqe.yaml"))
                .compile();
        SyncEvent event = wake(lab.device().startDpa(app), "thread_sets");
        boolean ran = Lab.within(Lab.WATCH, () -> event.get() == 1);
        return Outcome.of(!ran, ran ? "the thread ran" : "the thread did not run");
    }

    private static Outcome notifiesItself(Lab lab) {
        SyncEvent runs = lab.done();
        var encore = DeviceStruct.allocate(lab.dpa(), "encore", Encore.class);
        DpaThread thread = DpaThread.builder(lab.dpa(), "thread_notifies_itself")
                .argument(encore)
                .start();
        Notification self = thread.newNotification();
        encore.write(new Encore(self, runs, 0));
        thread.run();
        self.wake();
        return Outcome.of(Lab.within(Lab.PATIENCE, () -> runs.get() == 100), "it ran " + runs.get() + " times");
    }

    private static Outcome adds(Lab lab) {
        long count = wake(lab.dpa(), "thread_adds").awaitAtLeast(100, Lab.PATIENCE);
        return Outcome.of(count == 100, count + " arrived");
    }

    private static Outcome copies(Lab lab) {
        HostMemory memory = lab.memory(7);
        SyncEvent done = lab.done();
        var copy = DeviceStruct.upload(lab.dpa(), "copy", new Copy(null, null, done, memory.address(), memory));
        DpaThread thread =
                DpaThread.builder(lab.dpa(), "thread_copies").argument(copy).start();
        Completion completion = thread.newCompletion(4);
        copy.write(new Copy(completion.newAsyncOps(4, 0), completion, done, memory.address(), memory));
        wake(thread);
        done.awaitAtLeast(1, Lab.PATIENCE);
        long copied = memory.segment().get(JAVA_LONG, Long.BYTES);
        return Outcome.of(copied == 7, "the thread woke, and the target holds " + copied);
    }

    private static Outcome stops(Lab lab) {
        SyncEvent ran = lab.done();
        DpaThread thread =
                DpaThread.builder(lab.dpa(), "thread_sets").argument(ran).start();
        thread.newCompletion(4);
        wake(thread);
        ran.awaitAtLeast(1, Lab.PATIENCE);
        int code = Raw.stop(thread);
        return Outcome.of(code == 0, "doca_dpa_thread_stop gave " + Raw.name(code));
    }
}
