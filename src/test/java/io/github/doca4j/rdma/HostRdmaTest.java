package io.github.doca4j.rdma;

import static io.github.doca4j.rdma.HostPeer.BYTES;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.DocaInterruptedException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Scope;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.emulator.Profile;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Meeting;
import io.github.doca4j.testing.Threads;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** RDMA from the CPU, with both ends in one JVM. */
class HostRdmaTest extends DpaTest {
    private static final byte[] DATA = Meeting.pattern(1, BYTES);
    /** It differs from itself in the other byte order. */
    private static final int IMMEDIATE = 0x01020304;

    private Device device;
    private HostPeer near;
    private HostPeer far;
    private HostRdma rdma;
    private RdmaConnection connection;
    private RemoteMemory remote;

    private void connect(UnaryOperator<HostRdma.Builder> settings) {
        device = doca.device(doca.devices().getFirst());
        near = new HostPeer(device, settings);
        far = new HostPeer(device, settings);
        near.join(far.connection);
        rdma = near.rdma;
        connection = near.connection;
        remote = rdma.importMemory(far.memory.descriptor());
        near.fill(DATA);
    }

    private void connect() {
        connect(UnaryOperator.identity());
    }

    @Test
    void everyOperationMovesItsBytesOnADeviceWithoutADpa() {
        if (Emulator.isInUse()) {
            emulator().profile(Profile.BLUEFIELD_2);
        }
        connect(builder -> builder.gidIndex(1).mtu(Mtu.BYTES_1024).serviceLevel(0));
        List<Transfer<Received>> receives = Stream.of(
                        MemorySegment.NULL, far.slice(2048, 2048), far.slice(3072, 1024), far.slice(0, 8))
                .map(far.rdma::receive)
                .toList();
        rdma.write(connection, near.slice(0, 1024), remote, 0);
        rdma.write(connection, near.slice(1024, 1024), remote, 1024, IMMEDIATE);
        rdma.send(connection, near.slice(2048, 1024));
        rdma.send(connection, near.slice(3072, 1024), -2);
        rdma.send(connection, MemorySegment.NULL, 0).await(SOON);
        assertThat(receives.stream().map(receive -> receive.await(SOON)))
                .extracting(Received::connection, Received::length, Received::immediate, Received::isWrite)
                .containsExactly(
                        tuple(far.connection, 1024, OptionalInt.of(IMMEDIATE), true),
                        tuple(far.connection, 1024, OptionalInt.empty(), false),
                        tuple(far.connection, 1024, OptionalInt.of(-2), false),
                        tuple(far.connection, 0, OptionalInt.of(0), false));
        assertThat(far.bytes()).isEqualTo(DATA);

        far.memory.segment().set(JAVA_LONG, 8, 40);
        assertThat(rdma.fetchAndAdd(connection, remote, 8, 2).await(SOON)).isEqualTo(40);
        assertThat(rdma.compareAndSwap(connection, remote, 8, 41, 7).await(SOON))
                .isEqualTo(42);
        assertThat(rdma.compareAndSwap(connection, remote, 8, 42, -1).await(SOON))
                .isEqualTo(42);
        rdma.read(connection, remote, 8, near.slice(8, 8)).await(SOON);
        assertThat(near.memory.segment().get(JAVA_LONG, 8)).isEqualTo(-1);
        assertThat(near.bytes()).isEqualTo(far.bytes());
    }

    @ParameterizedTest
    @EnumSource(names = {"BLUEFIELD_3", "BLUEFIELD_3_ARM"})
    void aCpuAndAKernelAgreeOnBytesAndImmediates(Profile profile) {
        if (Emulator.isInUse()) {
            emulator().profile(profile);
        }
        Peer dpa = new Peer(doca, BYTES);
        HostPeer cpu = new HostPeer(dpa.dpa.device());
        RdmaConnection toCpu = dpa.rdma.newConnection();
        cpu.join(toCpu);
        cpu.fill(DATA);
        RemoteMemory heap = cpu.rdma.importMemory(dpa.port.export(dpa.memory));
        dpa.dpa.call("post_receive", dpa.end, 0, 2048);
        cpu.rdma.write(cpu.connection, cpu.slice(2048, 2048), heap, 2048);
        cpu.rdma.send(cpu.connection, cpu.slice(0, 2048), IMMEDIATE).await(SOON);
        assertThat(dpa.dpa.call("await_one", dpa.end)).isEqualTo((long) IMMEDIATE << 32 | 3);
        assertThat(dpa.buffer.toByteArray()).isEqualTo(DATA);

        cpu.memory.segment().fill((byte) 0);
        Transfer<Received> reply = cpu.rdma.receive(cpu.memory.segment());
        RemoteMemory host = dpa.port.importMemory(cpu.memory.descriptor());
        assertThat(dpa.operate(Peer.Operation.SEND_IMM, toCpu, host, 0, BYTES, IMMEDIATE))
                .isEqualTo(Peer.SENT);
        assertThat(reply.await(SOON).immediate()).hasValue(IMMEDIATE);
        assertThat(cpu.bytes()).isEqualTo(DATA);

        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.operate(Peer.Operation.READ, toCpu, heap, 0, 8, 0),
                "RemoteMemory");
        assertRefused(
                IllegalArgumentException.class,
                () -> cpu.rdma.read(cpu.connection, host, 0, cpu.slice(0, 8)),
                "importMemory");
    }

    @Test
    void theArmSideNeedsAnSf() {
        emulator().profile(Profile.BLUEFIELD_3_ARM);
        assertRefused(IllegalArgumentException.class, () -> HostRdma.builder(doca.dpaDevice()), "open an SF");
    }

    @Test
    void threadsAndContextsShareACounterThroughShortQueues() {
        connect(builder -> builder.sendQueueSize(2));
        HostPeer second = new HostPeer(device);
        HostPeer secondServer = new HostPeer(device);
        second.join(secondServer.connection);
        RemoteMemory same = second.rdma.importMemory(secondServer
                .rdma
                .register(far.memory.segment(), Access.REMOTE_ATOMIC)
                .descriptor());
        List<CompletableFuture<Long>> tickets = IntStream.range(0, 400)
                .parallel()
                .mapToObj(i -> i % 4 == 0
                        ? second.rdma.fetchAndAdd(second.connection, same, 0, 1)
                        : rdma.fetchAndAdd(connection, remote, 0, 1))
                .map(Transfer::toFuture)
                .toList();
        assertThat(tickets.stream().map(CompletableFuture::join).sorted())
                .containsExactlyElementsOf(LongStream.range(0, 400).boxed().toList());
    }

    @Test
    void aFullQueueHoldsTheSenderBackAndLosesNothing() {
        connect(builder -> builder.sendQueueSize(2).receiveQueueSize(2).roomTimeout(BRIEFLY));
        Transfer<Void> first = rdma.send(connection, MemorySegment.NULL, 1);
        Transfer<Void> second = rdma.send(connection, MemorySegment.NULL, 2);
        assertRefused(
                DocaTimeoutException.class,
                () -> rdma.send(connection, MemorySegment.NULL, 3),
                "no room",
                "posted a receive");
        assertRefused(DocaTimeoutException.class, () -> first.await(BRIEFLY), "did not end within 0.05 s");
        assertThat(first.isDone()).isFalse();

        assertThat(far.rdma.receive(MemorySegment.NULL).await(SOON).immediate()).hasValue(1);
        assertThat(far.rdma.receive(MemorySegment.NULL).await(SOON).immediate()).hasValue(2);
        second.await(SOON);
        rdma.send(connection, MemorySegment.NULL, 4);
        assertThat(far.rdma.receive(MemorySegment.NULL).await(SOON).immediate()).hasValue(4);
    }

    @Test
    void aFailureStopsTheContextAndIsTheCauseOfAllElse() {
        connect(builder -> builder.allow(Access.REMOTE_READ));
        CompletableFuture<Received> reply = rdma.receive(near.slice(0, 8)).toFuture();
        Transfer<Void> write = rdma.write(connection, near.slice(8, 8), remote, 0);
        assertRefused(DocaCallException.class, () -> write.await(SOON), "doca_rdma_task_write", "does not allow");
        assertThatThrownBy(reply::join)
                .cause()
                .hasMessageContaining("has stopped")
                .hasCauseInstanceOf(DocaCallException.class);
        assertRefused(
                DocaException.class, () -> rdma.receive(MemorySegment.NULL), "has stopped", "doca_rdma_task_write");
        assertRefused(DocaException.class, rdma::newConnection, "has stopped");
        assertThat(connection.isConnected()).isFalse();
        assertThat(far.bytes()).containsOnly(0);
    }

    @Test
    void aMessageThatIsTooLongFailsBothEnds() {
        connect();
        Transfer<Received> receive = far.rdma.receive(far.slice(0, 8));
        assertRefused(
                DocaCallException.class,
                () -> rdma.send(connection, near.slice(0, 9)).await(SOON),
                "too small");
        assertRefused(DocaCallException.class, () -> receive.await(SOON), "longer than");
        assertThat(far.bytes()).containsOnly(0);
    }

    @Test
    void closingCancelsAReceiveAtOnceAndWaitsForASend() {
        connect();
        Transfer<Received> receive = rdma.receive(near.slice(0, 8));
        CompletableFuture<Void> send = rdma.send(connection, near.slice(8, 8)).toFuture();
        Future<?> closing = Threads.start(Executors.callable(() -> rdma.close()));
        assertRefused(IllegalStateException.class, () -> receive.await(SOON), "is closed");
        assertRefused(IllegalStateException.class, () -> rdma.send(connection, MemorySegment.NULL), "is closed");
        assertThat(closing).isNotDone();

        assertThat(far.rdma.receive(far.slice(0, 8)).await(SOON).length()).isEqualTo(8);
        Threads.resultOf(closing);
        assertThat(send).isCompleted();
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("doca4j-rdma"));
    }

    @Test
    void atItsDeadlineACloseCancelsWhatIsLeftAndSaysHowMuch() {
        connect();
        Transfer<Void> send = rdma.send(connection, near.slice(0, 8));
        rdma.send(connection, near.slice(8, 8));
        assertRefused(CloseException.class, () -> rdma.close(BRIEFLY), "is closed", "cancelled 2 operations");
        assertRefused(DocaException.class, () -> send.await(SOON), "cancelled");
        assertThat(device.tree()).doesNotContain(Internals.name(rdma));
    }

    @Test
    void closingMemoryWaitsForItsOperationsAndStopsNothing() {
        connect();
        RdmaMemory source = rdma.allocate(BYTES);
        source.segment().copyFrom(MemorySegment.ofArray(DATA));
        for (int offset = 0; offset < BYTES; offset += 64) {
            rdma.write(connection, source.segment().asSlice(offset, 64), remote, offset);
        }
        source.close();
        assertThat(far.bytes()).isEqualTo(DATA);
        rdma.write(connection, near.slice(0, 8), remote, 0).await(SOON);
    }

    @Test
    void operationsOnOtherBytesUseOldTasksAndTouchOnlyTheirOwnBytes() {
        connect(builder -> builder.sendQueueSize(1));
        rdma.write(connection, near.slice(0, 64), remote, 0).await(SOON);
        emulator().startTrace();
        rdma.write(connection, near.slice(200, 3), remote, 100).await(SOON);
        assertThat(emulator().trace())
                .map(NativeCall::function)
                .filteredOn(function -> !function.matches("doca_pe_progress|doca_task_get_status"))
                .containsExactly("doca_buf_set_data", "doca_buf_set_data", "doca_task_submit");
        byte[] expected = Arrays.copyOf(Arrays.copyOf(DATA, 64), BYTES);
        System.arraycopy(DATA, 200, expected, 100, 3);
        assertThat(far.bytes()).isEqualTo(expected);

        // The queue holds one task, so each of these takes the place of another's.
        near.memory.segment().fill((byte) 0);
        rdma.read(connection, remote, 100, near.slice(0, 2)).await(SOON);
        rdma.read(connection, remote, 1, near.slice(8, 1)).await(SOON);
        assertThat(near.slice(0, 10).toArray(JAVA_BYTE))
                .containsExactly(DATA[200], DATA[201], 0, 0, 0, 0, 0, 0, DATA[1], 0);
    }

    @Test
    void memoryThatTimedOutIsFreedOnlyOnceTheDeviceHasLetGo() {
        connect();
        far.rdma.allocate(8).close();
        Scope scope = doca.nested();
        Transfer<Received> receive =
                far.rdma.receive(far.rdma.register(scope.allocate(8)).segment());
        assertRefused(DocaTimeoutException.class, () -> receive.await(BRIEFLY), "peer is alive");
        scope.close();
        assertRefused(DocaException.class, () -> receive.await(SOON), "closed while an operation was using it");
        assertRefused(
                DocaCallException.class,
                () -> rdma.send(connection, near.slice(0, 8)).await(SOON),
                "may be gone");
    }

    @Test
    void anInterruptEndsAWaitAndNotTheTransfer() {
        connect();
        Transfer<Received> receive = far.rdma.receive(far.slice(0, 8));
        Thread.currentThread().interrupt();
        assertRefused(DocaInterruptedException.class, () -> receive.await(SOON), "receive");
        assertThat(Thread.interrupted()).isTrue();
        rdma.send(connection, near.slice(0, 5));
        assertThat(receive.await(SOON).length()).isEqualTo(5);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "doca_buf_inventory_buf_get_by_args",
                "doca_rdma_task_atomic_fetch_add_allocate_init",
                "doca_task_submit"
            })
    void aRefusedOperationKeepsNoPlaceInTheQueue(String function) {
        connect(builder -> builder.sendQueueSize(1));
        emulator().failCall(function, 1, DocaError.DRIVER);
        assertRefused(DocaCallException.class, () -> rdma.fetchAndAdd(connection, remote, 0, 1), function);
        assertThat(rdma.fetchAndAdd(connection, remote, 0, 1).await(SOON)).isZero();
    }

    @Test
    void aRepeatedOperationMovesNewBytesWithItsOldTask() {
        connect();
        MemorySegment word = near.slice(0, 8);
        MemorySegment readBack = near.slice(8, 8);
        MemorySegment inbox = far.slice(64, 8);
        for (long round = 1; round <= 3; round++) {
            if (round == 2) {
                emulator().startTrace();
            }
            word.set(JAVA_LONG, 0, round);
            Transfer<Received> arrival = far.rdma.receive(inbox);
            rdma.write(connection, word, remote, 0).await(SOON);
            rdma.read(connection, remote, 0, readBack).await(SOON);
            rdma.send(connection, word).await(SOON);
            assertThat(arrival.await(SOON).length()).isEqualTo(8);
            assertThat(List.of(readBack.get(JAVA_LONG, 0), inbox.get(JAVA_LONG, 0)))
                    .containsOnly(round);
        }
        assertThat(emulator().trace())
                .extracting(NativeCall::function)
                .contains("doca_task_submit")
                .noneMatch(function -> function.matches(".*(allocate_init|free|get_by_args)"));

        remote.close();
        rdma.send(connection, near.slice(16, 4));
        assertThat(far.rdma.receive(inbox).await(SOON).length()).isEqualTo(4);
    }

    @Test
    void badArgumentsAreRefusedAndStopNothing() {
        connect(builder -> builder.maxConnections(2));
        MemorySegment word = near.slice(0, 8);
        Class<IllegalArgumentException> bad = IllegalArgumentException.class;
        assertRefused(bad, () -> rdma.send(connection, MemorySegment.ofArray(DATA)), "registered with");
        assertRefused(bad, () -> rdma.send(connection, far.slice(0, 8)), "registered with");
        assertRefused(bad, () -> rdma.send(far.connection, word), "newConnection");
        assertRefused(bad, () -> rdma.receive(word.asReadOnly()), "read-only");
        assertRefused(bad, () -> rdma.receive(rdma.allocate(8, Access.READ_ONLY).segment()), "read-only");
        assertRefused(bad, () -> rdma.fetchAndAdd(connection, remote, 4, 1), "aligned");
        assertRefused(bad, () -> rdma.allocate(0), "0 bytes");
        assertRefused(bad, () -> rdma.allocate(8).descriptor(), "REMOTE_READ");
        assertRefused(bad, () -> rdma.register(word), "overlaps");
        assertRefused(bad, () -> rdma.register(Arena.ofAuto().allocate(8)), "Scope");
        assertRefused(
                IndexOutOfBoundsException.class, () -> rdma.write(connection, word, remote, BYTES - 7), "do not fit");
        assertRefused(IndexOutOfBoundsException.class, () -> rdma.read(connection, remote, -1, word), "do not fit");
        assertRefused(IllegalStateException.class, () -> rdma.send(rdma.newConnection(), word), "not connected");
        assertRefused(IllegalStateException.class, rdma::newConnection, "maxConnections");
        RdmaMemory closed = rdma.allocate(8);
        closed.close();
        assertRefused(IllegalStateException.class, () -> rdma.send(connection, closed.segment()), "closed");

        rdma.write(connection, near.memory.segment(), remote, 0).await(SOON);
        assertThat(far.bytes()).isEqualTo(DATA);
    }
}
