package io.github.doca4j.demo;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.cluster.Job;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.StructArray;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.RemoteEvent;
import io.github.doca4j.rdma.RemoteMemory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An all-to-all and an all-reduce on the DPAs of all the ranks that a launcher started. */
final class CollectivesDemo {
    private static final int BLOCK_WORDS = 256;
    private static final Access[] REMOTE = {Access.REMOTE_WRITE, Access.REMOTE_ATOMIC};

    /** Long, since a rank waits for the slowest to start and to build its app. */
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    record Route(
            @Nullable RemoteEvent scattered,
            @Nullable RemoteEvent reduced,
            long address,
            RemoteMemory memory,
            int connection) {}

    record Rank(
            Dpa dpa,
            Rdma rdma,
            Completion completion,
            DeviceBuffer routes,
            long address,
            DeviceMmap memory,
            int rank,
            int size,
            int blockWords) {}

    private CollectivesDemo() {}

    static void run(Device device, Network network) {
        Job job = Job.open(device.doca(), TIMEOUT);
        RdmaPort port = network.openPort(device.startDpa(Demos.app("collectives")));
        int words = job.size() * BLOCK_WORDS;
        DeviceBuffer areas = port.dpa().upload(Arrays.copyOf(inputOf(job.rank(), words), 3 * words));

        allReduce(job, port, network.gidIndex(), areas);

        check(job, areas.toLongArray());
    }

    private static void allReduce(Job job, RdmaPort port, int gid, DeviceBuffer areas) {
        Dpa dpa = port.dpa();
        int size = job.size();
        Completion completion = Completion.polled(dpa, 4 * size);
        Rdma.Builder builder = port.rdmaBuilder(completion).allow(REMOTE).gidIndex(gid);
        Rdma rdma = job.own(builder.maxConnections(size).start());
        DeviceMmap memory = DeviceMmap.register(dpa, areas, REMOTE);
        SyncEvent scattered = dpa.newEvent(SyncEvent.Direction.REMOTE_TO_DPA);
        SyncEvent reduced = dpa.newEvent(SyncEvent.Direction.REMOTE_TO_HOST);
        var memories = job.share(port, memory, TIMEOUT);
        var scatters = job.share(port, scattered, TIMEOUT);
        var reductions = job.share(port, reduced, TIMEOUT);
        DeviceBuffer table = dpa.allocate(size * dpa.app().sizeOf("route"));
        StructArray<Route> routes = StructArray.of(table, "route", Route.class);
        job.connectAll(rdma::newConnection, TIMEOUT).forEach((other, end) -> {
            RemoteMemory far = requireNonNull(memories.get(other));
            routes.set(other, new Route(scatters.get(other), reductions.get(other), far.address(), far, end.id()));
        });
        Rank self = new Rank(dpa, rdma, completion, table, memory.address(), memory, job.rank(), size, BLOCK_WORDS);
        DeviceStruct<Rank> rank = DeviceStruct.upload(dpa, "rank", self);

        dpa.launch("all_to_all", Launch.threads(1), rank).await(TIMEOUT);
        Launch onceAllHaveCome = Launch.threads(1).after(scattered, size - 1);
        dpa.launch("reduce_and_hand_round", onceAllHaveCome, rank).await(TIMEOUT);
        reduced.awaitAtLeast(size - 1, TIMEOUT);
    }

    /** Each rank can work out every other's input. */
    private static long[] inputOf(int rank, int words) {
        return new Random(rank).longs(words).toArray();
    }

    /** The exchange of verdicts also keeps every rank's memory open until all have finished with it. */
    private static void check(Job job, long[] areas) {
        int words = job.size() * BLOCK_WORDS;
        long[] inbox = new long[words];
        long[] sums = new long[words];
        for (int from = 0; from < job.size(); from++) {
            long[] input = inputOf(from, words);
            System.arraycopy(input, job.rank() * BLOCK_WORDS, inbox, from * BLOCK_WORDS, BLOCK_WORDS);
            Arrays.setAll(sums, i -> sums[i] + input[i]);
        }
        List<Integer> wrongInboxes = ranksWhere(job, !Arrays.equals(areas, words, 2 * words, inbox, 0, words));
        List<Integer> wrongSums = ranksWhere(job, !Arrays.equals(areas, 2 * words, 3 * words, sums, 0, words));
        if (job.rank() == 0) {
            String ranks = job.size() + " ranks";
            Demos.check(
                    wrongInboxes, List.of(), "all-to-all on " + ranks + ": each got the right " + words + " values");
            Demos.check(wrongSums, List.of(), "all-reduce on " + ranks + ": each has the right " + words + " sums");
        }
    }

    private static List<Integer> ranksWhere(Job job, boolean holdsHere) {
        List<byte[]> answers = job.allGather(new byte[] {(byte) (holdsHere ? 1 : 0)}, TIMEOUT);
        return IntStream.range(0, job.size())
                .filter(rank -> answers.get(rank)[0] != 0)
                .boxed()
                .toList();
    }
}
