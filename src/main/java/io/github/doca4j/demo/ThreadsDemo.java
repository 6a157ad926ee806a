package io.github.doca4j.demo;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.AsyncOps;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Three small event-driven programs. docs/examples has each as a program of its own. */
final class ThreadsDemo {
    private static final int EVENTS = 100;

    record Counter(
            SyncEvent ticks,
            SyncEvent report,
            @Nullable Completion completion,
            @Nullable AsyncOps ops) {}

    record Tally(long seen, long runs) {}

    record Stage(DeviceBuffer value, @Nullable Notification next, SyncEvent done) {}

    private ThreadsDemo() {}

    static void run(Device device) {
        countEvents(device.startDpa(Demos.app("counter")));
        wakeAnother(device.startDpa(Demos.app("pipeline")));
        workInHostMemory(device.startDpa(Demos.app("window")));
    }

    private static void countEvents(Dpa dpa) {
        SyncEvent ticks = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        SyncEvent report = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        DeviceStruct<Counter> argument = DeviceStruct.upload(dpa, "counter", new Counter(ticks, report, null, null));
        DeviceStruct<Tally> tally = DeviceStruct.upload(dpa, "tally", new Tally(0, 0));
        DpaThread thread = DpaThread.builder(dpa, "count_ticks")
                .argument(argument)
                .localStorage(tally)
                .start();
        Completion completion = thread.newCompletion(4);
        argument.write(new Counter(ticks, report, completion, completion.newAsyncOps(4, 0)));
        Notification first = thread.newNotification();
        thread.run();
        first.wake();
        for (int tick = 1; tick <= EVENTS; tick++) {
            ticks.add(1);
            report.awaitAtLeast(tick, Demos.TIMEOUT);
        }
        thread.stop();
        Demos.check(
                tally.read().seen(),
                (long) EVENTS,
                "a persistent thread counted " + EVENTS + " events and reported each");
    }

    private static void wakeAnother(Dpa dpa) {
        long start = ThreadLocalRandom.current().nextInt(2, 1000);
        DeviceBuffer value = dpa.upload(new long[] {start});
        SyncEvent done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        DpaThread second = DpaThread.builder(dpa, "add_one")
                .argument(DeviceStruct.upload(dpa, "stage", new Stage(value, null, done)))
                .start();
        DpaThread first = DpaThread.builder(dpa, "square")
                .argument(DeviceStruct.upload(dpa, "stage", new Stage(value, second.newNotification(), done)))
                .start();
        Notification go = first.newNotification();
        second.run();
        first.run();
        go.wake();
        done.awaitAtLeast(1, Demos.TIMEOUT);
        Demos.check(
                value.toLongArray()[0],
                start * start + 1,
                "one thread squared " + start + " and woke another, which added 1");
    }

    private static void workInHostMemory(Dpa dpa) {
        int[] values = new SplittableRandom().ints(4096, 0, 1000).toArray();
        HostMemory memory = HostMemory.allocate(dpa, (long) values.length * Integer.BYTES);
        memory.segment().copyFrom(MemorySegment.ofArray(values));
        dpa.launch("running_sums", Launch.threads(1), memory, memory.address(), values.length)
                .await(Demos.TIMEOUT);
        Arrays.parallelPrefix(values, Integer::sum);
        Demos.check(
                memory.segment().toArray(JAVA_INT),
                values,
                "a kernel summed " + values.length + " values in place, in host memory");
    }
}
