package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.DpaTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;

@SuppressWarnings("ArrayRecordComponent")
class BindingTest extends DpaTest {
    record Point(short x, short y) {}

    record Shape(byte tag, Point[] corners, DeviceBuffer address, boolean visible, int[] weights) {}

    record Tight(int tag, long value) {}

    record Signal(SyncEvent event, long value) {}

    interface Types {
        long widths(byte a, byte b, short c, char d, int e, int f, long g, long h);

        int scalars(boolean flag, char letter, int colour, long size);

        long area(Shape shape);

        long tightSum(Tight first, int scale, Tight second);

        long flagSum(MemorySegment flags);

        void raiseEvent(SyncEvent event, long value);

        Launched raiseSignal(Launch launch, Signal signal);

        boolean send();

        long sync();

        default long twice() {
            return 2 * sync();
        }

        @Override
        String toString();
    }

    private Dpa dpa;
    private Types types;

    @BeforeEach
    void startDpa() {
        dpa = start("types");
        types = dpa.bind(Types.class);
    }

    @Test
    void threadsThatBindAtOnceShareOneClass() throws Exception {
        Dpa fresh = dpa.device().startDpa(DpaApp.load(dpa.app().path()));
        CyclicBarrier together = new CyclicBarrier(4);
        Callable<Class<?>> bind = () -> {
            together.await();
            return fresh.bind(Types.class).getClass();
        };
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            assertThat(threads.invokeAll(Collections.nCopies(together.getParties(), bind)))
                    .extracting(Future::resultNow)
                    .containsOnly(fresh.bind(Types.class).getClass());
        }
    }

    @Test
    void integersOfEqualWidthPassTheirBits() {
        assertThat(types.widths((byte) -1, (byte) -1, (short) -1, (char) 65535, -1, -1, -1, 0))
                .isEqualTo(-4 + 255 + 65535 + 0xffffffffL);
        assertThat(types.scalars(true, (char) 200, 2, 3)).isEqualTo(322_001);
    }

    @Test
    void integersOfOtherWidthsMustFit() {
        assertThat(dpa.call(
                        "widths",
                        -128,
                        255,
                        -32768,
                        65535,
                        -5L,
                        0xffffffffL,
                        1,
                        new BigInteger("18446744073709551615")))
                .isEqualTo(-128 + 255 - 32768 + 65535 - 5 + 0xffffffffL);
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("widths", 0, 256, 0, 0, 0, 0, 0, 0),
                "256 does not fit parameter b",
                "uint8_t holds 0 to 255");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("widths", 0, 0, 0, 0, 0, 0, 0, -1),
                "-1 does not fit parameter h");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("widths", 0, 0, 0, 0, 0, BigInteger.valueOf(-1), 0, 0),
                "-1 does not fit parameter f");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("scalars", (byte) 2, 0, 0, 0), "0 to 1");
        assertRefused(
                IllegalArgumentException.class,
                () -> types.tightSum(new Tight(300, 0), 0, new Tight(0, 0)),
                "field tag of parameter first");
        assertRefused(ArithmeticException.class, () -> types.scalars(false, 'a', 0, 1L << 40), "return long");
    }

    @Test
    void recordsGoByValue() {
        Point[] corners = {new Point((short) -1, (short) 1), new Point((short) 3, (short) 4)};
        Shape shape = new Shape((byte) 7, corners, dpa.upload(new long[] {1000}), true, new int[] {0, 0, 2});
        assertThat(types.area(shape)).isEqualTo(1031);
        assertThat(dpa.call("area", shape)).isEqualTo(1031);
        assertRefused(
                IllegalArgumentException.class,
                () -> types.area(new Shape((byte) 0, corners, null, false, new int[2])),
                "weights",
                "3 elements",
                "has 2");
    }

    @Test
    void smallPackedStructsArriveIntact() {
        assertThat(types.tightSum(new Tight(1, 1L << 40), 3, new Tight(200, 50)))
                .isEqualTo((3L << 40) + 251);
    }

    @Test
    void aStructWithBitFieldsGoesAsASegment() {
        try (Arena confined = Arena.ofConfined()) {
            MemorySegment flags = confined.allocateFrom(JAVA_INT, 5 | 9 << 3, 100);
            assertThat(types.flagSum(flags)).isEqualTo(114);
            assertThat(dpa.call(SOON, "flag_sum", flags)).isEqualTo(114);
            assertRefused(IllegalArgumentException.class, () -> types.flagSum(flags.asSlice(4)), "8 bytes", "has 4");
        }
    }

    @Test
    void handlesAreCheckedAndHeldAlsoInsideRecords() {
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        types.raiseEvent(event, 4);
        assertThat(event.get()).isEqualTo(4);
        Launched launched = types.raiseSignal(Launch.threads(1).after(gate, 1), new Signal(event, 8));
        assertRefused(CloseException.class, () -> event.close(BRIEFLY), "raise_signal");
        gate.set(1);
        launched.await(SOON);
        assertThat(event.get()).isEqualTo(8);
        assertRefused(
                IllegalStateException.class,
                () -> types.raiseSignal(Launch.threads(1), new Signal(event, 9)),
                "closed");
    }

    @Test
    void functionsNamedLikeTheCLibrarysAreTheAppsOwn() {
        assertThat(types.send()).isTrue();
        assertThat(types.twice()).isEqualTo(16);
    }

    interface Variants {
        int scalars(Duration timeout, boolean flag, char letter, short colour, BigInteger size);

        boolean send(Duration timeout);

        void raiseEvent(Duration timeout, SyncEvent event, byte value);

        void raiseSignal(Launch launch, Signal signal);
    }

    @Test
    void everyResultTypeAlsoWorksThroughTheWorker() {
        Variants variants = dpa.bind(Variants.class);
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        assertThat(variants.scalars(SOON, true, (char) 200, (short) 2, BigInteger.valueOf(3)))
                .isEqualTo(322_001);
        assertThat(variants.send(SOON)).isTrue();
        variants.raiseEvent(SOON, event, (byte) 5);
        assertThat(event.get()).isEqualTo(5);
        assertThat(CompletableFuture.supplyAsync(
                                () -> types.send() ? types.scalars(true, (char) 200, 2, 3) : 0,
                                Thread::startVirtualThread)
                        .join())
                .isEqualTo(322_001);
        assertRefused(
                NullPointerException.class,
                () -> variants.scalars(SOON, true, 'a', (short) 0, null),
                "parameter size of scalars is null");
    }

    @Test
    void aRefusedLaunchOfAnyKindLeavesNoLockHeld() {
        Variants variants = dpa.bind(Variants.class);
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        Launch plain = Launch.threads(1);
        Launch gated = plain.after(gate, 1);
        List<Launch> kinds = List.of(plain, gated, gated.thenAdd(event, 0), plain.in(dpa.newChain()));
        for (Launch launch : kinds) {
            assertRefused(NullPointerException.class, () -> variants.raiseSignal(launch, null), "parameter signal");
        }
        SyncEvent raised = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        assertThat(CompletableFuture.supplyAsync(() -> {
                    gate.set(1);
                    variants.raiseSignal(gated, new Signal(raised, 8));
                    return raised.awaitAtLeast(8, SOON);
                }))
                .succeedsWithin(SOON)
                .isEqualTo(8L);
    }

    @Test
    void theLongestSignatureLinksInEveryWay() {
        int count = 96;
        String parameters =
                IntStream.range(0, count).mapToObj(i -> "uint8_t p" + i).collect(joining(", "));
        String sum = IntStream.range(0, count).mapToObj(i -> i + "u * p" + i).collect(joining(" + "));
        Dpa wide = dpa.device().startDpa(DpaApp.compile("""
                #include <doca_dpa_dev.h>
                static uint64_t total;
                __dpa_global__ void add(%1$s) { total += %2$s; }
                __dpa_rpc__ uint64_t plus_total(%1$s) { return total + %2$s; }
                """.formatted(parameters, sum)));
        Object[] values = LongStream.range(0, count).boxed().toArray();
        long squares = LongStream.range(0, count).map(i -> i * i).sum();

        assertThat(wide.call("plus_total", values)).isEqualTo(squares);
        wide.launch("add", Launch.threads(1), values).await(SOON);
        wide.launch("add", Launch.threads(1).in(wide.newChain()), values).await(SOON);
        assertThat(wide.call(SOON, "plus_total", values)).isEqualTo(3 * squares);
    }

    interface WrongCount {
        long raiseEvent(SyncEvent event);
    }

    interface WrongResult {
        String sync();
    }

    record Misnamed(SyncEvent event, long amount) {}

    record Shorter(SyncEvent event) {}

    @Test
    void mismatchesShowBothSignatures() {
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.bind(WrongCount.class),
                "takes 2 arguments, not 1",
                "C:    __dpa_rpc__ uint64_t raise_event(doca_dpa_dev_sync_event_t event, uint64_t value)",
                "Java: long WrongCount.raiseEvent(SyncEvent)");
        assertRefused(IllegalArgumentException.class, () -> dpa.bind(WrongResult.class), "returns long");
        assertRefused(IllegalArgumentException.class, () -> dpa.bind(String.class), "interface");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("raise_event", 1, 2.5),
                "parameter value",
                "Java: long raise_event(int, double)");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("raise_event", dpa.allocate(8), 1),
                "doca_dpa_dev_sync_event_t in C",
                "DeviceBuffer");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("takes_mmap", dpa.allocate(8)), "64-bit");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.launch("raise_signal", Launch.threads(1), new Misnamed(null, 0)),
                "no field for amount",
                "struct signal { doca_dpa_dev_sync_event_t event; uint64_t value; }");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.launch("raise_signal", Launch.threads(1), new Shorter(null)),
                "no component for value");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("flag_sum", new Shorter(null)), "low : 3");
        assertRefused(NullPointerException.class, () -> dpa.call("raise_event", null, 1), "Argument 1");
    }

    @Test
    void whatDocaCannotPassIsRefused() {
        assertRefused(IllegalArgumentException.class, () -> dpa.call("takes_pointer", 1L), "is a pointer", "uint64_t");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("too_large"), "280 bytes", "256");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("over_aligned", doca.allocate(64)),
                "aligned to more than 8");
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call("raise_signal", new Signal(null, 0)),
                "a kernel, not an RPC");
        assertRefused(
                IllegalArgumentException.class, () -> dpa.launch("sync", Launch.threads(1)), "an RPC, not a kernel");
    }

    @ParameterizedTest
    @ValueSource(strings = {"nope", "printf", "doca4j_relay"})
    void anUnknownFunctionListsTheKnown(String name) {
        assertRefused(
                IllegalArgumentException.class,
                () -> dpa.call(name),
                "no function " + name,
                "uint64_t area(shape s)",
                "void raise_signal(struct signal signal)");
    }

    /** Java cannot spell the name that Kotlin gives to a method with an unsigned type. */
    @Test
    void aKotlinMethodWithAnUnsignedTypeBinds() throws ReflectiveOperationException {
        int publicAbstract = Opcodes.ACC_PUBLIC | Opcodes.ACC_ABSTRACT;
        ClassWriter writer = new ClassWriter(0);
        writer.visit(
                Opcodes.V17,
                publicAbstract | Opcodes.ACC_INTERFACE,
                "io/github/doca4j/Unsigned",
                null,
                "java/lang/Object",
                null);
        writer.visitMethod(publicAbstract, "sync-s-VKNKU", "()J", null, null);
        Class<?> unsigned = MethodHandles.lookup().defineClass(writer.toByteArray());
        assertThat(unsigned.getMethods()[0].invoke(dpa.bind(unsigned))).isEqualTo(8L);
    }

    private static Runnable insideAccessor;

    record Meddling(SyncEvent event, long value) {
        @Override
        public long value() {
            insideAccessor.run();
            return value;
        }
    }

    @Test
    void aRecordsAccessorCannotPullTheCallApart() {
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        SyncEvent other = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        insideAccessor = () -> dpa.launch("raise_signal", Launch.threads(1), new Signal(other, 5));
        dpa.launch("raise_signal", Launch.threads(1), new Meddling(event, 1));
        assertThat(List.of(event.awaitAtLeast(1, SOON), other.awaitAtLeast(1, SOON)))
                .containsExactly(1L, 5L);
        insideAccessor = event::close;
        assertRefused(
                IllegalStateException.class,
                () -> dpa.launch("raise_signal", Launch.threads(1), new Meddling(event, 1)),
                "closed");
        assertThat(types.sync()).isEqualTo(8);
    }
}
