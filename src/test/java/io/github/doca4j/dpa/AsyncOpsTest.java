package io.github.doca4j.dpa;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Programs.Copies;
import io.github.doca4j.dpa.Programs.Outcome;
import io.github.doca4j.testing.DpaTest;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AsyncOpsTest extends DpaTest {
    private static final int USER_DATA = (1 << 24) - 1;

    private Dpa dpa;
    private Completion completion;
    private AsyncOps ops;
    private SyncEvent done;
    private HostMemory target;

    @BeforeEach
    void startDpa() {
        dpa = start("threads");
        completion = Completion.polled(dpa, 3);
        ops = completion.newAsyncOps(3, USER_DATA);
        done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        target = HostMemory.allocate(dpa, 4 * Long.BYTES);
    }

    /** Has a thread copy 1, 2, 3, ... from the DPA heap to the target, reversed. */
    private Outcome copy(int count, int flags, int lastFlags, int expectedElements) {
        BufferArray sources = DeviceMmap.register(
                        dpa, dpa.upload(LongStream.rangeClosed(0, count).toArray()))
                .newBufferArray(8, count, 8);
        DeviceStruct<Outcome> outcome = DeviceStruct.upload(dpa, "outcome", new Outcome(0, 0, 0));
        Copies copies = new Copies(
                ops, completion, done, sources, target, target.address(), count, flags, lastFlags, expectedElements);
        DpaThread thread = DpaThread.builder(dpa, "copy_all")
                .argument(DeviceStruct.upload(dpa, "copies", copies))
                .localStorage(outcome)
                .start();
        Notification notification = thread.newNotification();
        thread.run();
        long before = done.get();
        dpa.call("wake", 0, notification);
        done.awaitAtLeast(before + 1, SOON);
        return outcome.read();
    }

    @Test
    void sizesRoundUpAndUserDataIsBounded() {
        assertThat(List.of(completion.queueSize(), ops.queueSize(), ops.userData()))
                .containsExactly(4, 4, USER_DATA);
        assertRefused(IllegalArgumentException.class, () -> completion.newAsyncOps(1, 1 << 24), "0 to 16777215");
        assertRefused(IllegalArgumentException.class, () -> completion.newAsyncOps(1, -1), "not -1");
        assertRefused(IllegalArgumentException.class, () -> Completion.polled(dpa, 0), "must be 1 to");
    }

    @Test
    void copiesMoveBytesAndReportEach() {
        assertThat(copy(4, 0, Programs.FLUSH, 4)).isEqualTo(new Outcome(4, 0, USER_DATA));
        assertThat(target.segment().toArray(JAVA_LONG)).containsExactly(4, 3, 2, 1);
    }

    @Test
    void theTestKitCanLoseACopySilently() {
        emulator().dropCopy(2);
        assertThat(copy(4, 0, Programs.FLUSH, 4).good()).isEqualTo(4);
        assertThat(target.segment().toArray(JAVA_LONG)).containsExactly(4, 3, 0, 1);
    }

    @Test
    void optimisedReportsAreMergedIntoTheLast() {
        emulator();
        assertThat(copy(4, Programs.OPTIMIZE_REPORTS, Programs.FLUSH, 1).good()).isEqualTo(1);
        assertThat(target.segment().toArray(JAVA_LONG)).containsExactly(4, 3, 2, 1);
        assertThat(dpa.call("has_element", completion)).isZero();
    }

    @Test
    void nothingMovesUntilAFlush() {
        emulator();
        copy(2, 0, 0, 0);
        assertRefused(DocaTimeoutException.class, () -> done.awaitAtLeast(2, BRIEFLY), "is at 1");
        assertThat(target.segment().toArray(JAVA_LONG)).containsOnly(0);
        assertThat(copy(1, 0, Programs.FLUSH, 3).good()).isEqualTo(3);
        assertThat(target.segment().toArray(JAVA_LONG)).containsExactly(1, 1, 0, 0);
    }

    @Test
    void aCopyThatIsNotAllowedGivesAnErrorElementAndChangesNothing() {
        target = HostMemory.allocate(dpa, 4);
        assertThat(copy(1, 0, Programs.FLUSH, 1).bad()).isEqualTo(1);
        emulator();
        target = HostMemory.allocate(dpa, 8, Access.READ_ONLY);
        assertThat(copy(1, 0, Programs.FLUSH, 1).bad()).isEqualTo(1);
        assertThat(target.segment().toArray(JAVA_LONG)).containsOnly(0);
    }

    @Test
    void anOverfullQueueIsAFaultOnTheEmulator() {
        assertKernelMisuse("queue of 4 entries overflowed", () -> copy(5, 0, Programs.FLUSH, 5));
    }

    @Test
    void anOverfullCompletionIsAFaultOnTheEmulator() {
        ops = completion.newAsyncOps(8, 0);
        target = HostMemory.allocate(dpa, 64);
        assertKernelMisuse("completion of 4 entries overflowed", () -> {
            copy(5, 0, Programs.FLUSH, 0);
            done.awaitAtLeast(2, SOON);
        });
    }
}
