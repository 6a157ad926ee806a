package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.comch.MessageSender;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;
import io.github.doca4j.rdma.RemoteMemory;
import io.github.doca4j.testing.DpaTest;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Each way in which nothing happens has a message of its own, and no other's. */
class StallsTest extends DpaTest {
    /** In the order of the kernel's enum. */
    private enum Mistake {
        NONE,
        NOT_REARMED,
        FINISHED,
        NOT_FLUSHED,
        NO_RECEIVE,
        BAD_RANGE
    }

    record Job(
            Completion completion,
            Rdma rdma,
            SyncEvent counted,
            DeviceBuffer address,
            DeviceMmap local,
            RemoteMemory remote,
            int mistake) {}

    private Dpa dpa;
    private DeviceStruct<Job> job;
    private DpaThread thread;
    private Rdma rdma;
    private SyncEvent counted;

    @BeforeEach
    void startDpa() {
        emulator();
        dpa = start("stalls");
        counted = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
    }

    @SuppressWarnings("EnumOrdinal")
    private void connect(Mistake mistake) {
        job = DeviceStruct.upload(dpa, "job", new Job(null, null, null, null, null, null, 0));
        thread = DpaThread.builder(dpa, "count_work").argument(job).start();
        Completion completion = thread.newCompletion(8);
        RdmaPort port = RdmaPort.open(dpa);
        rdma = port.rdmaBuilder(completion)
                .maxConnections(2)
                .receiverNotReadyRetries(7)
                .allow(Access.REMOTE_WRITE)
                .start();
        RdmaConnection near = rdma.newConnection();
        RdmaConnection far = rdma.newConnection();
        near.connect(far.descriptor());
        far.connect(near.descriptor());
        DeviceBuffer memory = dpa.upload(new long[2]);
        DeviceMmap local = DeviceMmap.register(dpa, memory, Access.REMOTE_WRITE);
        job.write(new Job(
                completion, rdma, counted, memory, local, port.importMemory(port.export(local)), mistake.ordinal()));
    }

    private void runAndPost(Mistake mistake) {
        connect(mistake);
        thread.run();
        dpa.call("post", job);
    }

    private void postAgainOnceCounted() {
        counted.awaitAtLeast(1, SOON);
        dpa.call("post", job);
    }

    /** The context comes to have these stalls and no other, and a timeout gives them ahead of its general advice. */
    private void assertStalls(String... causes) {
        eventually(() -> {
            List<String> stalls = emulator().stalls(dpa);
            return stalls.size() == causes.length
                    && IntStream.range(0, causes.length)
                            .allMatch(i -> stalls.get(i).contains(causes[i]));
        });
        assertThat(catchThrowableOfType(DocaTimeoutException.class, () -> counted.awaitAtLeast(9, BRIEFLY))
                        .getMessage())
                .containsSubsequence(Stream.concat(Stream.of(causes), Stream.of("Check that a kernel"))
                        .toList());
    }

    @Test
    void workThatIsDoneLeavesCountersAndNoStall() {
        runAndPost(Mistake.NONE);
        postAgainOnceCounted();
        counted.awaitAtLeast(2, SOON);
        assertStalls();
        eventually(() -> emulator().counters(thread).get("running") == 0);
        assertThat(emulator().counters(thread)).containsEntry("armed", 1L);
        assertThat(emulator().counters(thread).get("runs")).isBetween(1L, 2L);
        assertThat(emulator().counters(rdma.completion()))
                .isEqualTo(Map.of("armed", 1L, "elements", 2L, "read", 2L, "acknowledged", 2L, "errors", 0L));
        assertThat(emulator().counters(rdma))
                .isEqualTo(Map.of("posted", 2L, "unflushed", 0L, "completed", 2L, "receives", 0L));
        assertThat(List.of(job, doca, dpa)).map(emulator()::counters).containsOnly(Map.of());
        dpa.close();
        assertThat(emulator().counters(rdma)).isEmpty();
        assertThat(emulator().stalls(dpa)).isEmpty();
    }

    @Test
    void aThreadThatWasNeverRun() {
        connect(Mistake.NONE);
        dpa.call("post", job);
        assertStalls("count_work was never run");
        assertThat(emulator().counters(thread)).containsEntry("armed", 0L).containsEntry("runs", 0L);
    }

    @Test
    void aCompletionThatWasNotRearmed() {
        runAndPost(Mistake.NOT_REARMED);
        postAgainOnceCounted();
        assertStalls("count_work has not re-armed its completion");
        assertThat(emulator().counters(rdma.completion())).containsEntry("armed", 0L);
    }

    @Test
    void aThreadThatHasFinished() {
        runAndPost(Mistake.FINISHED);
        postAgainOnceCounted();
        assertStalls("count_work was triggered after it had finished");
    }

    @Test
    void workThatWasNotFlushed() {
        runAndPost(Mistake.NOT_FLUSHED);
        assertStalls("posted and not flushed");
        assertThat(emulator().counters(rdma)).containsEntry("unflushed", 1L);
    }

    @Test
    void aSendWithoutAReceiveShowsAtBothEnds() {
        runAndPost(Mistake.NO_RECEIVE);
        assertStalls("its peer has no receive posted", "this context has no receive posted");
    }

    @Test
    void anErrorCompletion() {
        runAndPost(Mistake.BAD_RANGE);
        assertStalls("0x13: the remote range is outside its mmap");
        assertThat(emulator().counters(rdma.completion())).containsEntry("errors", 1L);
    }

    @Test
    void aMessageQueueWithoutAReceive() {
        connect(Mistake.NONE);
        MessageSender.to(thread, 2, 8);
        thread.run();
        assertStalls("doca_dpa_dev_comch_consumer_ack");
    }

    @Test
    void aGateIsNamedAndTheLaunchesBehindItsLaunchAreNot() {
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        Launch step = Launch.threads(1).in(dpa.newChain());
        gate.set(2);
        dpa.launch("idle", step.after(gate, 3));
        dpa.launch("idle", step);
        try {
            assertStalls("A launch of idle waits for its event to reach 3, and that is at 2");
        } finally {
            gate.set(3);
        }
    }
}
