package io.github.doca4j.verbs;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Backend;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.LogTap;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The demo's tests move data with each kind of work request. These are about order and failure. */
class VerbsTest extends DpaTest {

    record End(Dpa dpa, QueuePair queuePair, Completion completion, long address, HostMemory memory) {}

    private ProtectionDomain domain;
    private Dpa dpa;

    @BeforeEach
    void openDomain() {
        assumeTrue(Backend.current().has("doca_verbs_qp_get_dpa_handle"), "needs verbs");
        domain = VerbsContext.open(doca.dpaDevice()).newProtectionDomain();
        dpa = domain.startDpa(DpaApp.compile(Path.of("dpa-src/verbs/verbs.c")));
    }

    private End end(UnaryOperator<QueuePair.Builder> settings) {
        Completion completion = Completion.polled(dpa, 8);
        HostMemory memory = HostMemory.allocate(dpa, 64, Access.REMOTE_READ, Access.REMOTE_WRITE);
        return new End(
                dpa,
                settings.apply(domain.queuePairBuilder(completion)).create(),
                completion,
                memory.address(),
                memory);
    }

    private long write(End from, End to, long offset) {
        from.queuePair.connect(
                QueuePairDescriptor.fromBytes(to.queuePair.descriptor().toBytes()));
        to.queuePair.connect(from.queuePair.descriptor());
        from.memory.segment().fill((byte) 5);
        RegionDescriptor region =
                RegionDescriptor.fromBytes(domain.export(to.memory).toBytes());
        return dpa.call(
                "copy_bytes", DeviceStruct.upload(dpa, "end", from), true, region.key(), region.address() + offset, 64);
    }

    @Test
    void statesChangeOnlyInOrder() {
        QueuePair pair = end(builder -> builder).queuePair;
        QueuePairDescriptor peer = end(builder -> builder).queuePair.descriptor();
        assertRefused(IllegalStateException.class, () -> pair.toReadyToReceive(peer), "RESET", "only [INIT]");
        pair.toInit();
        assertRefused(IllegalStateException.class, pair::toReadyToSend, "only [READY_TO_RECEIVE]");
        pair.toReadyToReceive(peer);
        pair.toReadyToSend();
        assertRefused(IllegalStateException.class, () -> pair.connect(peer), "READY_TO_SEND");
        pair.toError();
        assertThat(pair.state()).isEqualTo(QueuePair.State.ERROR);
    }

    @ParameterizedTest
    @CsvSource({"1, 1, 0", "3, 2, 1", "100, 4, 0"})
    void queuesOfAnySizeCarryAWrite(int size, int segments, int gid) {
        UnaryOperator<QueuePair.Builder> settings = builder -> builder.sendQueue(size, segments)
                .receiveQueue(size, segments)
                .gidIndex(gid)
                .allow(Access.REMOTE_WRITE);
        End target = end(settings);
        assertThat(write(end(settings), target, 0)).isZero();
        assertThat(target.memory.segment().toArray(JAVA_BYTE)).containsOnly(5);
    }

    @ParameterizedTest
    @CsvSource({"REMOTE_WRITE, 1", "REMOTE_READ, 0"})
    void aWriteOutOfRangeOrWithoutPermissionFailsAndChangesNothing(Access allowed, long offset) {
        End target = end(builder -> builder.allow(allowed));
        assertThat(write(end(builder -> builder), target, offset)).isEqualTo(1);
        assertThat(target.memory.segment().toArray(JAVA_BYTE)).containsOnly(0);
    }

    @Test
    void theCountersOfElementsStartAtZero() {
        dpa = domain.startDpa(Apps.get("counters"));
        End end = end(builder -> builder);
        end.queuePair.connect(end.queuePair.descriptor());
        for (long position = 0; position < 2; position++) {
            assertThat(dpa.call("next_counters", end.queuePair, end.completion, end.memory, end.address))
                    .isEqualTo(position << 32 | position);
        }
    }

    @Test
    void aDeepQueueGetsADoorbellThatNobodyHasSeenFault() {
        emulator();
        List<String> warnings = new CopyOnWriteArrayList<>();
        try (var _ = LogTap.on(
                "io.github.doca4j.sdk", event -> warnings.add(event.getMessage().getFormattedMessage()))) {
            end(builder -> builder.receiveQueue(8, 1));
            // This warning comes after any about the doorbell.
            write(end(builder -> builder), end(builder -> builder), 0);
            eventually(() -> !warnings.isEmpty());
        }
        assertThat(warnings).noneMatch(warning -> warning.contains("doorbell"));
    }

    @Test
    void postingInTheWrongStateIsReported() {
        emulator();
        dpa.call("post_receive", DeviceStruct.upload(dpa, "end", end(builder -> builder)), 8);
        assertViolation("state");
    }

    @Test
    void aContextOutsideTheDomainIsRefused() {
        assertRefused(
                IllegalArgumentException.class,
                () -> domain.queuePairBuilder(Completion.polled(doca.dpaDevice().startDpa(dpa.app()), 2)),
                "startDpa");
    }
}
