package io.github.doca4j.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.Resource;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceTable;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Meeting;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Two peers in one JVM. */
class RdmaTest extends DpaTest {
    private static final int BYTES = 8192;
    private static final byte[] DATA = Meeting.pattern(1, BYTES);

    private Peer near;
    private Peer far;
    private RdmaConnection connection;
    private RemoteMemory remote;

    private void connect(UnaryOperator<Rdma.Builder> farSettings) {
        near = new Peer(doca, BYTES);
        far = new Peer(doca, BYTES, farSettings);
        connection = near.rdma.newConnection();
        RdmaConnection farEnd = far.rdma.newConnection();
        // Raw, as between C programs.
        connection.connect(ConnectionDescriptor.fromRaw(farEnd.descriptor().toRaw()));
        farEnd.connect(connection.descriptor());
        remote = near.port.importMemory(far.port.export(far.memory));
        near.buffer.write(0, DATA);
    }

    private void connect() {
        connect(UnaryOperator.identity());
    }

    @ParameterizedTest
    @EnumSource(names = {"BLUEFIELD_3", "BLUEFIELD_3_ARM"})
    void everyOperationMovesItsBytes(Profile profile) {
        if (Emulator.isInUse()) {
            emulator().profile(profile);
        }
        connect();
        assertThat(remote.byteSize()).isEqualTo(BYTES);
        far.dpa.call("post_receive", far.end, 0, 0);
        far.dpa.call("post_receive", far.end, 4096, 2048);
        far.dpa.call("post_receive", far.end, 6144, 2048);
        assertThat(List.of(
                        near.operate(Peer.Operation.WRITE, connection, remote, 0, 2048, 0),
                        near.operate(Peer.Operation.WRITE_IMM, connection, remote, 2048, 2048, 77),
                        near.operate(Peer.Operation.SEND, connection, remote, 4096, 2048, 0),
                        near.operate(Peer.Operation.SEND_IMM, connection, remote, 6144, 2048, 78)))
                .containsOnly(Peer.SENT);
        assertThat(Stream.generate(() -> far.dpa.call("await_one", far.end)).limit(3))
                .containsExactly(77L << 32 | 1, 2L, 78L << 32 | 3);
        assertThat(far.buffer.toByteArray()).isEqualTo(DATA);

        far.buffer.write(8, new long[] {40});
        assertThat(near.operate(Peer.Operation.FETCH_ADD, connection, remote, 8, 8, 2))
                .isEqualTo(Peer.SENT);
        assertThat(near.operate(Peer.Operation.READ, connection, remote, 0, BYTES, 0))
                .isEqualTo(Peer.SENT);
        assertThat(near.buffer.toByteArray()).isEqualTo(far.buffer.toByteArray());
        assertThat(near.buffer.toLongArray()[1]).isEqualTo(42);
    }

    @Test
    void signalsReachTheHostAndHeldLaunches() {
        connect();
        SyncEvent toHost = far.dpa.newEvent(SyncEvent.Direction.REMOTE_TO_HOST);
        RemoteEvent first = near.port.importEvent(
                EventDescriptor.fromBytes(far.port.export(toHost).toBytes()));
        near.dpa.call("signal_peer", near.end, connection.id(), first, false, 40);
        near.dpa.call("signal_peer", near.end, connection.id(), first, true, 2);
        assertThat(toHost.awaitAtLeast(42, SOON)).isEqualTo(42);

        SyncEvent toDpa = far.dpa.newEvent(SyncEvent.Direction.REMOTE_TO_DPA);
        Launched held = far.dpa.launch("nothing", Launch.threads(1).after(toDpa, 1));
        assertRefused(DocaTimeoutException.class, () -> held.await(BRIEFLY), "nothing");
        near.dpa.call("signal_peer", near.end, connection.id(), near.port.importEvent(far.port.export(toDpa)), true, 1);
        held.await(SOON);

        assertRefused(
                IllegalArgumentException.class, () -> DeviceTable.upload(far.dpa, List.of(toHost)), "REMOTE_TO_DPA");
        assertRefused(
                IllegalArgumentException.class,
                () -> far.port.export(far.dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST)),
                "REMOTE_TO_HOST");
    }

    @ParameterizedTest
    @CsvSource({"WRITE, 8190, 4", "WRITE, -1, 4", "READ, 8192, 1", "FETCH_ADD, 8192, 8"})
    void anAccessOutOfRangeFailsAndChangesNothing(Peer.Operation operation, long offset, long length) {
        connect();
        assertThat(near.operate(operation, connection, 0, remote, offset, length, 1))
                .isEqualTo(Peer.SEND_ERROR);
        assertThat(far.buffer.toByteArray()).containsOnly(0);
        assertThat(near.buffer.toByteArray()).isEqualTo(DATA);
    }

    @ParameterizedTest
    @CsvSource({"WRITE, true", "WRITE, false", "FETCH_ADD, true", "FETCH_ADD, false"})
    void anAccessThatTheMemoryOrTheContextForbidsFailsAndChangesNothing(Peer.Operation operation, boolean byMemory) {
        connect(builder -> byMemory ? builder : builder.allow(Access.REMOTE_READ));
        RemoteMemory target = byMemory
                ? near.port.importMemory(far.port.export(DeviceMmap.register(far.dpa, far.buffer, Access.REMOTE_READ)))
                : remote;
        assertThat(near.operate(operation, connection, target, 0, 8, 1)).isEqualTo(Peer.SEND_ERROR);
        assertThat(far.buffer.toByteArray()).containsOnly(0);
    }

    @Test
    void theEmulatorRefusesCorruptAndStaleBlobs() {
        emulator();
        connect(builder -> builder.maxConnections(2));
        MemoryDescriptor memory = far.port.export(far.memory);
        byte[] corrupt = memory.toRaw();
        corrupt[corrupt.length / 2] ^= 1;
        SyncEvent event = far.dpa.newEvent(SyncEvent.Direction.REMOTE_TO_HOST);
        EventDescriptor exportedEvent = far.port.export(event);
        ConnectionDescriptor spare = far.rdma.newConnection().descriptor();
        for (byte[] raw : List.of(corrupt, Arrays.copyOf(memory.toRaw(), 5), spare.toRaw())) {
            assertRefused(
                    DocaCallException.class, () -> near.port.importMemory(MemoryDescriptor.fromRaw(raw)), "corrupt");
        }
        far.dpa.close();
        assertRefused(DocaCallException.class, () -> near.port.importMemory(memory), "stale");
        assertRefused(DocaCallException.class, () -> near.port.importEvent(exportedEvent), "stale");
        assertRefused(
                DocaCallException.class,
                () -> new Peer(doca, 8).rdma.newConnection().connect(spare),
                "stale");
    }

    @Test
    void gidsAreReadOneByOneIfTheTableIsRefused() {
        Device device = doca.dpaDevice();
        List<Gid> all = Gid.list(device);
        emulator().failCall("doca_rdma_cap_get_gid", 1, DocaError.DRIVER);
        assertThat(Gid.list(device)).isEqualTo(all).extracting(Gid::index).containsExactly(0, 1);
    }

    @Test
    void misuseIsRefusedWithItsFix() {
        connect();
        assertRefused(IllegalStateException.class, near.rdma::newConnection, "maxConnections");
        assertRefused(IllegalStateException.class, () -> connection.connect(connection.descriptor()), "already");
        assertRefused(IllegalArgumentException.class, () -> near.port.export(far.memory), "port's dpa()");
        assertRefused(
                IllegalArgumentException.class,
                () -> near.port.export(HostMemory.allocate(near.dpa, 8)),
                "REMOTE_READ");
        Rdma.Builder builder = near.port.rdmaBuilder(near.rdma.completion());
        assertRefused(IllegalArgumentException.class, () -> builder.maxConnections(65536), "65535");
        assertRefused(
                IllegalArgumentException.class,
                () -> builder.gidIndex(999),
                near.port.gids().getFirst().toString());
        near.port.close();
        assertThat(List.of(near.rdma, remote)).noneMatch(Resource::isOpen);
        assertThat(connection.isConnected()).isFalse();
    }

    @Test
    void onTheArmSideThePortExtendsToAnSfAndTakesThatWithIt() {
        emulator().profile(Profile.BLUEFIELD_3_ARM);
        Dpa dpa = start("rdma");
        assertRefused(IllegalArgumentException.class, () -> RdmaPort.open(dpa, dpa.device()), "SF");
        RdmaPort port = RdmaPort.open(dpa);
        assertThat(port.dpa().base()).isSameAs(dpa);
        assertThat(port.dpa().device().info().functionType()).isEqualTo(DeviceInfo.FunctionType.SF);
        assertRefused(
                IllegalArgumentException.class, () -> port.rdmaBuilder(Completion.polled(dpa, 2)), "port's dpa()");
        port.close();
        assertThat(List.of(port.dpa(), port.dpa().device())).noneMatch(Resource::isOpen);
        assertThat(dpa.isOpen()).isTrue();
    }
}
