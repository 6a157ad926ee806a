package io.github.doca4j.flowperf;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.AsyncOps;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.Notification;
import org.jspecify.annotations.Nullable;

/** One DPA thread with its queue and its tables. The records mirror the structs in dpa-src/flow_dpa_perf. */
final class Worker {
    record Tables(
            DeviceBuffer entries,
            @Nullable DeviceBuffer resources,
            DeviceBuffer staging,
            @Nullable AsyncOps ops,
            @Nullable Completion completion,
            DeviceMmap entriesMmap,
            @Nullable DeviceMmap resourcesMmap,
            DeviceMmap stagingMmap,
            int queueSize) {
        Tables with(AsyncOps queue) {
            return new Tables(
                    entries,
                    resources,
                    staging,
                    queue,
                    queue.completion(),
                    entriesMmap,
                    resourcesMmap,
                    stagingMmap,
                    queueSize);
        }
    }

    record Plan(
            long seed, int entryCount, int burstSize, int completionThreshold, boolean disables, boolean isRandom) {}

    record Request(long action, long index, long path) {}

    record Order(long target, Request single) {}

    record Requests(long posted, long completed, long failed) {}

    record Tally(Requests requests, long flushed, long postedAtLastPoll, long bursts, long polls, long activations) {}

    record Argument(
            Tables tables,
            Plan plan,
            DeviceStruct<Order> order,
            DeviceStruct<Tally> tally,
            @Nullable Dpa context,
            @Nullable Notification wake,
            SyncEvent progress) {}

    private final int rank;
    private final ExpectedTables expected;
    private final Tables tables;
    private final DeviceStruct<Tally> tally;
    private final SyncEvent progress;
    private final DeviceStruct<Argument> argument;
    private long target;

    Worker(Dpa dpa, Workload workload, int rank) {
        this.rank = rank;
        // Fixed, so that runs repeat, and far apart, so that workers differ.
        long seed = (rank + 1L) << 58;
        expected = new ExpectedTables(workload, seed);
        tables = registerTables(dpa, expected, workload.queueSize());
        Plan plan = new Plan(
                seed,
                workload.entriesPerWorker(),
                workload.burstSize(),
                workload.completionThreshold(),
                workload.operation() == Workload.Operation.DISABLE_ENABLE,
                workload.workPolicy() == Workload.WorkPolicy.RANDOM);
        DeviceStruct<Order> order = DeviceStruct.upload(dpa, "order", new Order(0, new Request(0, 0, 0)));
        tally = DeviceStruct.upload(dpa, "tally", new Tally(new Requests(0, 0, 0), 0, 0, 0, 0, 0));
        progress = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        Dpa extension = dpa.base().equals(dpa) ? null : dpa;

        argument =
                DeviceStruct.upload(dpa, "worker", new Argument(tables, plan, order, tally, extension, null, progress));
        DpaThread thread = DpaThread.builder(dpa, "work").argument(argument).start();
        AsyncOps queue = thread.newCompletion(workload.queueSize()).newAsyncOps(workload.queueSize(), rank);
        argument.write(
                new Argument(tables.with(queue), plan, order, tally, extension, thread.newNotification(), progress));
        thread.run();
    }

    private static Tables registerTables(Dpa dpa, ExpectedTables initial, int queueSize) {
        DeviceBuffer entries = initial.uploadEntries(dpa);
        DeviceBuffer resources = initial.uploadResources(dpa);
        DeviceBuffer staging = dpa.allocate((long) queueSize * Long.BYTES);
        return new Tables(
                entries,
                resources,
                staging,
                null,
                null,
                DeviceMmap.register(dpa, entries),
                resources == null ? null : DeviceMmap.register(dpa, resources),
                DeviceMmap.register(dpa, staging),
                queueSize);
    }

    DeviceStruct<Argument> argument() {
        return argument;
    }

    /** Notes what an RPC is about to order. */
    void expect(long requests) {
        target += requests;
    }

    /** {@return how many ordered requests it has not yet reported as complete} */
    long remaining() {
        return target - progress.get();
    }

    Tally tally() {
        return tally.read();
    }

    /** Reads the tables of an idle worker back, and throws unless they are what its plan should have left. */
    void check() {
        Requests requests = tally().requests();
        if (requests.failed() > 0) {
            throw new DocaException(
                    "The check failed: %s of the %s requests of worker %s completed with an error. Run again with --debug to see DOCA's log."
                            .formatted(requests.failed(), requests.completed(), rank));
        }
        expected.replayTo(target);
        expected.firstDifference(tables.entries(), tables.resources()).ifPresent(difference -> {
            throw new DocaException(
                    "The check failed: for worker %s, %s. A request was reported complete but was lost or overtaken, so the timings are void."
                            .formatted(rank, difference));
        });
    }
}
