package io.github.doca4j.packets;

import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.eventually;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.Resource;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.Wire;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.packets.Errand.Task;
import io.github.doca4j.packets.PacketHandler.Statistics;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.NeedsEmulator;
import io.github.doca4j.testing.Threads;
import io.github.doca4j.testing.TraceJudge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** Random lives of a handler: bursts, idle gaps, full rings, long frames and faults, and then a close under load. */
class PacketHandlerProperties {
    private static final int STEPS = 30;
    private static final int FLOWS = 8;
    private static final int CAPACITY = 1024;

    /** Java's own frames are a flow apart. */
    private static final int OWN_FLOW = FLOWS;

    @NeedsEmulator
    @Property(tries = 30, seed = "23", shrinking = ShrinkingMode.OFF)
    void everyFrameIsAccountedForAndComesOutWholeAndInTheOrderOfItsFlow(@ForAll long seed) {
        try (Emulator emulator = Emulator.open().startTrace()) {
            try (Doca doca = Doca.open()) {
                new Life(doca, emulator, new Random(seed)).play();
            }
            TraceJudge.assertClean(emulator);
        }
    }

    private static final class Life {
        private final Random random;
        private final Wire wire;
        private final EthernetPort port;
        private final PacketHandler handler;
        private final List<Resource> closables;
        private final FrameBatch batch = new FrameBatch();

        private final Map<Long, Errand> errands = new HashMap<>();
        private final List<byte[]> atHost = new ArrayList<>();

        // What must have happened to the frames that the NIC has not dropped.
        private final List<Long> toSend = new ArrayList<>();
        private long toDrop;
        private long forHost;
        private long tooLong;
        private long tooShort;
        private long own;

        Life(Doca doca, Emulator emulator, Random random) {
            this.random = random;
            Device device = doca.dpaDevice();
            wire = emulator.wire(device);
            port = EthernetPort.open(device, Apps.get("packets"));
            handler = PacketHandler.builder(port, "obey", Traffic.udpPort(Errand.PORT))
                    .localStorage("state")
                    .threads(1 + random.nextInt(3))
                    .depth(1 << random.nextInt(8))
                    .frameCapacity(CAPACITY)
                    .hostBytes(64 << 10)
                    .linger(Duration.ofNanos(random.nextInt(2) * 200_000L))
                    .start();
            closables = List.of(handler, port.dpa(), port, device);
        }

        void play() {
            for (int step = 0; step < STEPS; step++) {
                switch (random.nextInt(12)) {
                    case 0, 1 -> Threads.sleep(Duration.ofMillis(1));
                    case 2 -> receive();
                    case 3, 4 -> sendOwnFrames();
                    case 5 -> checkState();
                    case 6 -> stopAQueue();
                    default -> burst();
                }
                Statistics now = handler.statistics();
                assertThat(now.received()).isLessThanOrEqualTo(wire.received());
                assertThat(now.inFlight()).isNotNegative();
            }
            burst();
            sendOwnFrames();
            boolean faults = random.nextInt(4) == 0;
            if (faults) {
                awaitAll();
                wire.feed(new Errand(Task.CRASH, 0).frame(), SOON);
            }
            Throwable thrown = catchThrowable(closables.get(random.nextInt(closables.size()))::close);
            if (faults) {
                Directories.delete(port.dpa().outputDirectory().toFile());
                assertThat(thrown).isInstanceOf(CloseException.class).hasMessageContaining("fatal error");
                assertThat(((CloseException) thrown).survivors()).isEmpty();
            } else {
                assertThat(thrown).isNull();
            }
            settle(faults ? 1 : 0);
        }

        private Errand errand(Task task, int flow, int length, int newLength) {
            Errand errand = new Errand(task, flow, errands.size(), length, newLength);
            errands.put(errand.number(), errand);
            return errand;
        }

        /** A burst that does not wait for buffers overruns a small queue, and the NIC then drops some of it. */
        private void burst() {
            boolean waits = random.nextBoolean();
            boolean isAllForHost = random.nextInt(3) == 0;
            for (int left = random.nextInt(1, 120); left > 0; left--) {
                Errand errand = errand(
                        isAllForHost
                                ? Task.TO_HOST
                                : List.of(Task.SEND, Task.DROP, Task.TO_HOST).get(random.nextInt(3)),
                        random.nextInt(FLOWS),
                        random.nextInt(Errand.SHORTEST, CAPACITY + 1),
                        List.of(0, 0, 0, 0, 13, Errand.SHORTEST, CAPACITY, CAPACITY + 1)
                                .get(random.nextInt(8)));
                long dropped = wire.dropped();
                var _ = waits ? wire.feed(errand.frame(), SOON) : wire.put(errand.frame());
                if (wire.dropped() == dropped) {
                    expect(errand);
                }
            }
        }

        private void expect(Errand errand) {
            if (errand.task() == Task.DROP) {
                toDrop++;
            } else if (errand.newLength() == 13) {
                tooShort++;
            } else if (errand.newLength() > CAPACITY) {
                tooLong++;
            } else if (errand.task() == Task.TO_HOST) {
                forHost++;
            } else {
                toSend.add(errand.number());
            }
        }

        /** Later bursts meet the stopped queue, and are dropped or wait for its recovery. */
        private void stopAQueue() {
            wire.feed(
                    errand(Task.SEND, random.nextInt(FLOWS), CAPACITY + 100, 0).frame(), SOON);
            tooLong++;
        }

        private void sendOwnFrames() {
            for (int left = random.nextInt(1, 20); left > 0; left--, own++) {
                Errand errand = errand(Task.SEND, OWN_FLOW, random.nextInt(Errand.SHORTEST, CAPACITY + 1), 0);
                handler.send(errand.frame(), SOON);
                toSend.add(errand.number());
            }
        }

        private void receive() {
            int count = handler.receive(batch, Duration.ZERO);
            for (int i = 0; i < count; i++) {
                atHost.add(batch.toArray(i));
            }
        }

        private void checkState() {
            assertThat(handler.read("frames", long[].class, SOON))
                    .allSatisfy(frames -> assertThat(frames).containsOnly(frames[0]));
        }

        private void awaitAll() {
            handler.flush(SOON);
            eventually(() -> handler.statistics().received() == wire.received());
        }

        private void settle(int crashingFrames) {
            Statistics last = handler.statistics();
            assertThat(last.received()).isEqualTo(wire.received() - crashingFrames);
            assertThat(List.of(
                            last.sent() + last.sentByHost(),
                            last.sentByHost(),
                            last.dropped(),
                            last.toHost() + last.noRoom(),
                            last.tooLong(),
                            last.tooShort(),
                            last.inFlight()))
                    .containsExactly((long) toSend.size(), own, toDrop, forHost, tooLong, tooShort, 0L);
            List<byte[]> sent = wire.takeSent();
            assertThat(sent.stream().map(Errand::numberOf).sorted()).containsExactlyElementsOf(toSend);
            assertWholeAndInOrder(sent);
            while (atHost.size() < last.toHost()) {
                receive();
            }
            assertThat(catchThrowable(this::receive)).hasMessageContaining("is closed");
            assertThat(atHost).hasSize((int) last.toHost());
            assertWholeAndInOrder(atHost);
        }

        private void assertWholeAndInOrder(List<byte[]> frames) {
            assertThat(frames)
                    .allMatch(frame -> Arrays.equals(
                            frame, errands.get(Errand.numberOf(frame)).handled()));
            for (List<byte[]> flow :
                    frames.stream().collect(groupingBy(Errand::flowOf)).values()) {
                assertThat(flow).map(Errand::numberOf).isSorted().doesNotHaveDuplicates();
            }
        }
    }
}
