package io.github.doca4j.cluster;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.rdma.RdmaMemory;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Jobs whose ranks are threads. .ci/cluster has those of real launchers. */
class JobIT extends DpaTest {
    private static final Duration FOR_EVER = Duration.ofDays(1);

    private final AtomicReference<String> reportedFailure = new AtomicReference<>();

    @SuppressWarnings("ArrayRecordComponent") // The ranks share it.
    private record InThreads(int rank, int size, Phaser meeting, byte[][] parts, AtomicReference<String> reported)
            implements Launcher {
        @Override
        public List<byte[]> allGather(byte[] own) throws InterruptedException {
            parts[rank] = own;
            meeting.awaitAdvanceInterruptibly(meeting.arrive());
            List<byte[]> all = List.of(parts);
            meeting.awaitAdvanceInterruptibly(meeting.arrive());
            return all;
        }

        @Override
        public Optional<String> failure() {
            return Optional.ofNullable(reported.get());
        }

        @Override
        public void abort(String reason) {
            reported.set(reason);
        }
    }

    private List<Job> jobOf(int size) {
        Phaser meeting = new Phaser(size);
        byte[][] parts = new byte[size][];
        return IntStream.range(0, size)
                .mapToObj(rank -> Job.of(doca, new InThreads(rank, size, meeting, parts, reportedFailure)))
                .toList();
    }

    private static void onEach(List<Job> ranks, Consumer<Job> work) {
        List<Future<Job>> running = ranks.stream()
                .map(job -> Threads.start(() -> {
                    work.accept(job);
                    return job;
                }))
                .toList();
        running.forEach(Threads::resultOf);
    }

    @Test
    void withoutALauncherAJobHasOneRank() {
        Job job = Job.open(doca, SOON);
        job.barrier(SOON);

        assertThat(job.toString()).endsWith("[rank 0 of 1]");
        assertThat(job.allGather(new byte[] {5}, SOON)).containsExactly(new byte[] {5});
        assertThat(job.connectAll(() -> null, SOON)).isEmpty();
        doca.close();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("doca4j-job"));
    }

    @Test
    void eachConnectionLeadsToTheRankThatItIsListedUnder() {
        onEach(jobOf(3), job -> {
            HostRdma rdma = HostRdma.builder(doca.dpaDevice())
                    .allow(Access.REMOTE_READ)
                    .maxConnections(2)
                    .start();
            RdmaMemory memory = rdma.allocate(16, Access.REMOTE_READ);
            memory.segment().set(JAVA_LONG, 0, 100L + job.rank());
            var memories = job.share(rdma, memory, SOON);

            var connections = job.connectAll(rdma::newConnection, SOON);

            assertThat(connections).hasSize(2).doesNotContainKey(job.rank()).allSatisfy((other, end) -> {
                rdma.read(end, memories.get(other), 0, memory.segment().asSlice(8))
                        .await(SOON);
                assertThat(memory.segment().get(JAVA_LONG, 8)).isEqualTo(100L + other);
            });
        });
    }

    private static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        new Random(count).nextBytes(bytes);
        return bytes;
    }

    @Test
    void partsOfAnySizeArriveWhole() {
        int[] sizes = {0, 1 << 20, (1 << 20) + 1, 3 << 20};
        onEach(jobOf(sizes.length), job -> {
            List<byte[]> all = job.allGather(randomBytes(sizes[job.rank()]), SOON);
            for (int rank = 0; rank < sizes.length; rank++) {
                assertThat(Arrays.mismatch(all.get(rank), randomBytes(sizes[rank])))
                        .isEqualTo(-1);
            }
        });
    }

    @Test
    void tooMuchInAllIsRefusedOnEveryRankAndTheJobGoesOn() {
        byte[] large = new byte[32 << 20];
        onEach(jobOf(9), job -> {
            byte[] own = job.rank() == 0 ? new byte[1] : large;
            assertRefused(IllegalArgumentException.class, () -> job.allGather(own, SOON), "268435457 bytes", "256 MiB");
            assertThat(job.allGather(new byte[1], SOON)).hasSize(9);
        });
    }

    @Test
    void partsOfVersion1AreStillWrittenAndRead() {
        Phaser meeting = new Phaser(2);
        byte[][] parts = new byte[2][];
        Job job = Job.of(doca, new InThreads(0, 2, meeting, parts, reportedFailure));
        Launcher byHand = new InThreads(1, 2, meeting, parts, reportedFailure);
        Future<List<byte[]>> seen = Threads.start(() -> byHand.allGather(new byte[] {1, 'A', 8}));

        assertThat(job.allGather(new byte[] {7}, SOON)).containsExactly(new byte[] {7}, new byte[] {8});
        assertThat(Threads.resultOf(seen).getFirst()).containsExactly(1, 'A', 7);
    }

    @Test
    void anAbortEndsTheOthersWaitsWithItsReason() {
        List<Job> ranks = jobOf(2);
        var dpa = start("rdma");
        SyncEvent tied = ranks.getFirst().own(dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST));

        onEach(ranks, job -> {
            if (job.rank() == 0) {
                assertRefused(PeerLostException.class, () -> tied.awaitAtLeast(1, FOR_EVER), "Rank 1", "bad input");
            } else {
                assertRefused(DocaException.class, () -> job.abort("bad input"), "Rank 1 aborted");
            }
        });

        assertRefused(PeerLostException.class, () -> ranks.getFirst().barrier(FOR_EVER), "bad input");
        eventually(() -> !dpa.tree().contains("SyncEvent"));
    }

    @Test
    void aRankThatNeverComesEndsTheJobAtTheTimeout() {
        Job job = jobOf(2).getFirst();
        assertRefused(DocaTimeoutException.class, () -> job.barrier(BRIEFLY), "Not all 2 ranks came to barrier");
        assertRefused(PeerLostException.class, () -> job.barrier(FOR_EVER), "Not all 2 ranks");
    }

    @Test
    void ranksThatMakeDifferentCallsAreTold() {
        onEach(
                jobOf(2),
                job -> assertRefused(
                        PeerLostException.class,
                        job.rank() == 0 ? () -> job.barrier(SOON) : () -> job.allGather(new byte[0], SOON),
                        "Rank " + (1 - job.rank()) + " made another call"));
    }

    @Test
    void aLauncherWithoutUsablePmixSaysWhatToDo() {
        assertThat(Child.cli("demo", "collectives")
                        .env("PMIX_NAMESPACE", "job")
                        .env("DOCA4J_PMIX_LIBRARY", "libpmix.so.absent")
                        .fail(1))
                .contains("libpmix.so.absent", "apt install libpmix2");
        assertThat(Child.cli("demo", "collectives")
                        .env("SLURM_STEP_NUM_TASKS", 4)
                        .fail(1))
                .contains("one of 4 processes", "--mpi=pmix");
    }

    /** Opens the job, and no device. */
    public static void main(String[] arguments) {
        Job.open(Doca.open(), SOON);
    }

    @Test
    void theLaunchersOwnLibraryIsFoundAndRefusedIfItIsOfVersion3(@TempDir Path folder) {
        Child.of("cc", "-shared", "-fPIC", "-xc", "-", "-o", folder.resolve("libpmix.so.2"))
                .input("const char *PMIx_Get_version(void) { return \"3.2.3\"; }")
                .succeed();

        assertThat(Child.java(JobIT.class)
                        .env("PMIX_NAMESPACE", "job")
                        .env("OMPI_LIBDIR_LOC", folder)
                        .fail(1))
                .contains("need PMIx 4 or later", "3.2.3");
    }
}
