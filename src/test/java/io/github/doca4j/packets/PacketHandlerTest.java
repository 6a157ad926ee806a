package io.github.doca4j.packets;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.packets.Errand.State;
import io.github.doca4j.packets.Errand.Task;
import io.github.doca4j.packets.PacketHandler.Statistics;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PacketHandlerTest extends DpaTest {
    private static final int DEPTH = 8;
    private static final int CAPACITY = 200;
    private static final int HOST_BYTES = 64 << 10;
    private static final Traffic TRAFFIC = Traffic.udpPort(Errand.PORT);

    private final FrameBatch batch = new FrameBatch();
    private EthernetPort port;
    private Wire wire;
    private SyncEvent gate;
    private DeviceBuffer waiting;

    @BeforeEach
    void openThePort() {
        wire = emulator().wire(doca.dpaDevice());
        port = EthernetPort.open(doca.dpaDevice(), Apps.get("packets"));
        gate = port.dpa().newEvent(SyncEvent.Direction.HOST_TO_DPA);
        waiting = port.dpa().upload(new long[1]);
    }

    private PacketHandler.Builder obeying() {
        return PacketHandler.builder(port, "obey", TRAFFIC)
                .localStorage("state", new State(gate, waiting))
                .depth(DEPTH)
                .frameCapacity(CAPACITY)
                .hostBytes(HOST_BYTES);
    }

    private void feed(Errand errand) {
        wire.feed(errand.frame(), SOON);
    }

    private List<byte[]> receive(PacketHandler handler, long count) {
        List<byte[]> frames = new ArrayList<>();
        while (frames.size() < count) {
            assertThat(handler.receive(batch, SOON)).isPositive();
            IntStream.range(0, batch.size()).mapToObj(batch::toArray).forEach(frames::add);
        }
        return frames;
    }

    private static List<Long> sixCounts(PacketHandler handler) {
        Statistics now = handler.statistics();
        return List.of(now.sent(), now.dropped(), now.toHost(), now.noRoom(), now.tooLong(), now.tooShort());
    }

    /** Returns once the thread waits at the gate, with one buffer used. */
    private void holdTheThread() {
        feed(new Errand(Task.WAIT, 0));
        eventually(() -> waiting.toLongArray()[0] > 0);
    }

    @Test
    void eachVerdictSendsItsFrameWhereItSaysWithTheLengthThatTheHandlerLeft() {
        PacketHandler handler = obeying().start();
        Errand grown = new Errand(Task.SEND, 0, 1, 70, CAPACITY);
        Errand shrunk = new Errand(Task.TO_HOST, 0, 2, CAPACITY, 14);
        Errand odd = new Errand(Task.TO_HOST, 0, 3, 101, 0);
        List.of(
                        grown,
                        shrunk,
                        odd,
                        new Errand(Task.DROP, 4),
                        new Errand(Task.NO_VERDICT, 5),
                        new Errand(Task.SEND, 0, 6, 70, CAPACITY + 1),
                        new Errand(Task.TO_HOST, 0, 7, 70, 13))
                .forEach(this::feed);
        eventually(() -> handler.statistics().received() == 7);

        assertThat(wire.takeSent()).containsExactly(grown.handled());
        assertThat(handler.receive(batch, Duration.ZERO)).isEqualTo(2);
        assertThat(batch.toArray(0)).isEqualTo(shrunk.handled());
        assertThat(batch.memory().asSlice(batch.offset(1), batch.length(1)).toArray(JAVA_BYTE))
                .isEqualTo(odd.handled());
        assertThat(handler.receive(batch, Duration.ZERO)).isZero();
        assertRefused(IndexOutOfBoundsException.class, () -> batch.length(0), "0");
        assertThat(sixCounts(handler)).containsExactly(1L, 2L, 2L, 0L, 1L, 1L);
        Statistics counts = handler.statistics();
        assertThat(List.of(counts.accepted(), counts.finished(), counts.failed()))
                .containsExactly(7L, 5L, 2L);
        assertThat(counts.cycles().total()).isPositive();
        assertThat(counts.cycles().isEmulated()).isTrue();
    }

    @Test
    void aFrameThatIsLongerThanItsBufferIsCountedAndTheServiceGoesOn() {
        PacketHandler handler = obeying().start();
        for (int round = 1; round <= 3; round++) {
            long soFar = round;
            // The first fits its buffer, which is a multiple of 64 bytes. The second stops the queue.
            feed(new Errand(Task.SEND, 0, 0, CAPACITY + 1, 0));
            feed(new Errand(Task.SEND, 0, 0, 1000, 0));
            eventually(() -> handler.statistics().tooLong() == 2 * soFar);
            LongStream.range(0, 2 * DEPTH).forEach(number -> feed(new Errand(Task.SEND, number)));
            assertThat(wire.awaitSent(2 * DEPTH, SOON))
                    .map(Errand::numberOf)
                    .isEqualTo(LongStream.range(0, 2 * DEPTH).boxed().toList());
        }
    }

    @Test
    void aSendThatTheNicFailsIsThrownByTheCloseIfNoCallHasThrownIt() {
        PacketHandler handler = obeying().start();
        wire.mtu(100);
        handler.send(new byte[CAPACITY], SOON);
        assertRefused(CloseException.class, handler::close, "is closed, but", "failed a send", "MTU");
        assertThat(handler.statistics().failed()).isOne();
    }

    @Test
    void aFrameWakesAnIdleThreadWithNoCallAndNeitherIdlingNorEndlessLoadMeetsTheWatchdog() {
        port.close();
        emulator().watchdog(Duration.ofMillis(400));
        openThePort();
        PacketHandler handler = obeying().depth(64).linger(Duration.ZERO).start();
        Threads.sleep(Duration.ofMillis(500));
        emulator().startTrace();
        LongStream.range(0, 600).forEach(number -> feed(new Errand(Task.WORK, number)));
        eventually(() -> handler.statistics().dropped() == 600);
        assertThat(emulator().trace()).map(NativeCall::function).doesNotContain("doca_dpa_rpc");

        // Java notifies only a thread that has ended its run, or that is stalled.
        eventually(() -> {
            handler.write("torn", 0, SOON);
            return emulator().trace().stream().anyMatch(call -> call.function().equals("doca_dpa_rpc"));
        });
    }

    private static List<RecordedEvent> record(Path file) {
        try (Recording recording = new Recording()) {
            recording.enable("doca4j.PacketStatistics").with("period", "endChunk");
            recording.start();
            recording.stop();
            recording.dump(file);
            return RecordingFile.readAllEvents(file).stream()
                    .filter(event -> event.hasField("noRoom"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void aFlightRecordingHasTheCountsOfAnOpenHandler(@TempDir Path directory) {
        Path file = directory.resolve("run.jfr");
        PacketHandler handler = obeying().start();
        List.of(Task.SEND, Task.DROP, Task.DROP).forEach(task -> feed(new Errand(task, 0)));
        eventually(() -> handler.statistics().received() == 3 && !record(file).isEmpty());
        assertThat(record(file))
                .map(event -> List.of(event.getLong("received"), event.getLong("sent"), event.getLong("dropped")))
                .containsExactly(List.of(3L, 1L, 2L));
    }

    /** A thread that opens a port holds that lock while it waits for the locks that a starting handler holds. */
    @Test
    void startingAHandlerDoesNotWaitForTheLockOfItsDevicesNode() {
        PacketHandler.Builder builder = obeying();
        Lock ofDevice = Internals.node(port.domain.device()).lock();

        assertThat(Locks.get(ofDevice, () -> Threads.resultOf(Threads.start(builder::start)))
                        .isOpen())
                .isTrue();
    }

    @Test
    void aQueueThatCannotBeRecoveredFailsTheHandler() {
        PacketHandler handler = obeying().start();
        emulator().failCall("doca_verbs_eth_rq_recover_from_error", 1, DocaError.DRIVER);
        feed(new Errand(Task.SEND, 0, 0, 1000, 0));
        assertRefused(DocaCallException.class, () -> handler.receive(batch, SOON), "recover_from_error");
        assertRefused(DocaCallException.class, () -> handler.send(new byte[60], SOON), "recover_from_error");
    }

    @Test
    void framesThatFindNoRoomOnTheHostAreCountedAndDoNotHoldUpTheOthers() {
        PacketHandler handler = obeying().depth(64).start();
        int fitting = HOST_BYTES / (Long.BYTES + CAPACITY);
        for (int lap = 1; lap <= 2; lap++) {
            List<Errand> errands = IntStream.range(0, fitting + 5)
                    .mapToObj(number -> new Errand(Task.TO_HOST, 0, number, CAPACITY, 0))
                    .toList();
            errands.forEach(this::feed);
            feed(new Errand(Task.SEND, 0));
            assertThat(wire.awaitSent(1, SOON)).hasSize(1);
            assertThat(handler.statistics().noRoom()).isEqualTo(5L * lap);
            assertThat(receive(handler, fitting))
                    .containsExactlyElementsOf(
                            errands.stream().limit(fitting).map(Errand::handled).toList());
        }
    }

    @Test
    void javaReadsAndWritesTheStateOfSeveralThreadsUnderLoadWithoutTearing() {
        PacketHandler handler = obeying().threads(2).depth(64).start();
        AtomicBoolean isOver = new AtomicBoolean();
        Future<Long> fed = Threads.start(() -> {
            long number = 0;
            for (; !isOver.get() || number < 64; number++) {
                feed(new Errand(Task.DROP, (int) (number % 64), number, Errand.SHORTEST, 0));
            }
            return number;
        });
        long[] stamps = new long[State.WORDS];
        for (int stamp = 1; stamp <= 40; stamp++) {
            Arrays.fill(stamps, stamp);
            handler.write("stamps", stamps, SOON);
            assertThat(handler.read("", State.class, SOON)).hasSize(2).allSatisfy(state -> {
                assertThat(state.frames()).containsOnly(state.frames()[0]);
                assertThat(state.stamps()).isEqualTo(stamps);
                assertThat(state.torn()).isZero();
                assertThat(state.gate()).isSameAs(gate);
            });
        }
        isOver.set(true);
        long frames = Threads.resultOf(fed);
        eventually(() -> handler.statistics().dropped() == frames);

        List<Long> ofEachThread = handler.read("frames[31]", long.class, SOON);
        assertThat(ofEachThread).allMatch(count -> count > 0);
        assertThat(ofEachThread.get(0) + ofEachThread.get(1)).isEqualTo(frames);
        handler.write("stamps[0]", 41, SOON);
        feed(new Errand(Task.SEND, 0));
        assertThat(Errand.stampOf(wire.awaitSent(1, SOON).getFirst())).isEqualTo(41);
    }

    @Test
    void aBusyThreadMakesCallersWaitAndCatchesUpAfterTheirTimeouts() {
        PacketHandler handler = obeying().start();
        holdTheThread();
        List<byte[]> frames = LongStream.range(0, DEPTH)
                .mapToObj(number -> new Errand(Task.SEND, number).frame())
                .toList();
        frames.forEach(frame -> handler.send(frame, Duration.ZERO));

        assertRefused(DocaTimeoutException.class, () -> handler.send(new byte[60], BRIEFLY), "was not sent");
        assertRefused(DocaTimeoutException.class, () -> handler.flush(BRIEFLY), "still sent later");
        assertRefused(DocaTimeoutException.class, () -> handler.write("torn", 7, BRIEFLY), "still written");
        assertRefused(DocaTimeoutException.class, () -> handler.write("torn", 8, BRIEFLY), "no effect");
        assertThat(handler.statistics().waitsForRoom()).isOne();
        assertThat(handler.statistics().inFlight()).isEqualTo(DEPTH);
        gate.set(1);

        handler.flush(SOON);
        assertThat(wire.takeSent()).containsExactlyElementsOf(frames);
        assertThat(handler.read("torn", Long.class, SOON)).containsExactly(7L);
    }

    @Test
    void theNicDropsWhatFindsNoBufferAndClosingHandlesTheRest() {
        String before = port.dpa().tree();
        PacketHandler handler = obeying().start();
        holdTheThread();
        LongStream.range(0, DEPTH + 2).forEach(number -> wire.put(new Errand(Task.TO_HOST, number).frame()));
        assertThat(wire.dropped()).isEqualTo(3);

        CloseException late = catchThrowableOfType(CloseException.class, () -> handler.close(BRIEFLY));
        assertThat(late).hasMessageContaining("had not finished the frames of 1 of its 1 threads");
        wire.put(new Errand(Task.SEND, 0).frame());
        assertThat(wire.leftToLinux()).isOne();
        gate.set(1);
        handler.close();

        assertThat(sixCounts(handler)).containsExactly(0L, 1L, DEPTH - 1L, 0L, 0L, 0L);
        assertThat(receive(handler, DEPTH - 1)).map(Errand::numberOf).isSorted();
        assertRefused(IllegalStateException.class, () -> handler.receive(batch, SOON), "is closed");
        assertRefused(IllegalStateException.class, () -> handler.read("torn", long.class, SOON), "is closed");
        assertThat(port.dpa().tree()).isEqualTo(before);
    }

    @Test
    void closingWhatTheStateNamesEndsAWaitingReceiverAndGivesTheTrafficBack() {
        PacketHandler handler = obeying().start();
        Future<?> receiver = Threads.start(
                () -> catchThrowableOfType(IllegalStateException.class, () -> handler.receive(batch, SOON)));
        feed(new Errand(Task.SEND, 0));
        gate.close();
        assertThat(Threads.resultOf(receiver)).asString().contains("refers to SyncEvent");
        wire.put(new Errand(Task.SEND, 1).frame());
        assertThat(List.of(wire.sent(), wire.leftToLinux())).containsExactly(1L, 1L);
    }

    @Test
    void framesThatReachedTheHostAreReceivedBeforeAFaultIsThrown() {
        PacketHandler handler = obeying().start();
        feed(new Errand(Task.TO_HOST, 1));
        eventually(() -> handler.statistics().toHost() == 1);
        feed(new Errand(Task.CRASH, 2));
        eventually(port.dpa()::hasFaulted);
        assertThat(receive(handler, 1)).map(Errand::numberOf).containsExactly(1L);
        assertRefused(DeviceFaultException.class, () -> handler.receive(batch, SOON), "fatal error");
        assertRefused(DeviceFaultException.class, () -> handler.read("torn", long.class, SOON), "fatal error");
        Directories.delete(port.dpa().outputDirectory().toFile());
    }

    @Test
    void theCheckerNamesAHandlersReadPastTheEndOfItsFrame() {
        PacketHandler handler = obeying().start();
        feed(new Errand(Task.READ_PAST_THE_END, 0));
        eventually(() -> handler.statistics().dropped() == 1);
        assertRefused(
                DocaCallException.class, () -> port.dpa().upload(new long[1]), Apps.line("packets", "past the end"));
        assertHazard("byte 61 of a frame of 61 bytes");
    }

    @Test
    void aWrongNameSettingOrMemberGetsItsReason() {
        assertThat(port.dpa().app().packetHandlers()).containsExactly("from_the_future", "obey", "send");
        assertThat(port.dpa().app().functions()).isEmpty();
        Class<IllegalArgumentException> wrong = IllegalArgumentException.class;
        assertRefused(
                wrong, () -> PacketHandler.builder(port, "obay", TRAFFIC), "it has [from_the_future, obey, send]");
        assertRefused(wrong, () -> PacketHandler.builder(port, "from_the_future", TRAFFIC), "version 2", "Upgrade");
        assertRefused(wrong, () -> obeying().threads(0), "be 1 to 128");
        assertRefused(wrong, () -> obeying().depth(100), "power of two");
        assertRefused(wrong, () -> obeying().frameCapacity(1 << 16), "to " + port.maxFrameBytes());
        assertRefused(wrong, () -> obeying().hostBytes(1024), "be 65536 to");
        assertRefused(wrong, () -> obeying().localStorage("stat"), "no struct stat");
        assertRefused(wrong, obeying().localStorage("state", new Errand(Task.DROP, 0))::start, "struct state");

        PacketHandler handler = obeying().start();
        String before = port.tree();
        assertRefused(IllegalStateException.class, obeying()::start, "already");
        assertThat(port.tree()).isEqualTo(before);
        assertRefused(wrong, () -> handler.send(new byte[13], SOON), "14 to 200 bytes");
        assertRefused(wrong, () -> handler.send(MemorySegment.ofArray(new byte[201]), SOON), "has 201");
        assertRefused(wrong, () -> handler.read("tron", long.class, SOON), "no member tron", "uint64_t torn;");
        assertRefused(wrong, () -> handler.read("frames[32]", long.class, SOON), "no element 32");
        assertRefused(wrong, () -> handler.read("frames[1]torn", long.class, SOON), "as in C");
        assertRefused(wrong, () -> handler.read("frames", long.class, SOON), "cannot stand for");
        assertRefused(wrong, () -> handler.write("frames", new long[3], SOON), "32 elements");
        assertRefused(wrong, () -> handler.write("gate", gate, SOON), "localStorage");

        PacketHandler stateless =
                PacketHandler.builder(port, "send", Traffic.udpPort(1)).start();
        assertRefused(IllegalStateException.class, () -> stateless.read("", State.class, SOON), "no local storage");
    }
}
