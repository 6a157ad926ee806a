package io.github.doca4j.emulator;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Windows of many pages in the default mode, where fences visit only the pages that kernels touch. */
class WindowsTest extends DpaTest {
    private static final int PAGE = 64 << 10;
    private static final int WHOLE_PAGES = 16 * PAGE;
    private static final int FENCES_THAT_COOL = 1100;
    private static final VarHandle INT = JAVA_INT.varHandle();
    private static final VarHandle LONG = JAVA_LONG.varHandle();

    /** Whole pages are shared with the DPA process, and the host moves the bytes of any other memory. */
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0} bytes")
    @ValueSource(ints = {WHOLE_PAGES, WHOLE_PAGES + 3})
    @interface SharedAndNot {}

    private Dpa dpa;

    @BeforeEach
    void startByDefault() {
        emulator().strict(false);
        dpa = doca.dpaDevice().startDpa(Apps.get("windows"));
    }

    private HostMemory open(int size, Access... access) {
        HostMemory memory = HostMemory.allocate(dpa, size, access);
        dpa.call("open_window", memory, memory.address());
        return memory;
    }

    @SharedAndNot
    void onlyItsOwnFenceMovesDataEvenWhenPagesCool(int size) {
        MemorySegment host = open(size).segment();
        host.set(JAVA_BYTE, PAGE, (byte) 1);
        assertThat(dpa.call("load", PAGE)).isZero();
        dpa.call("write_back", FENCES_THAT_COOL);
        assertThat(dpa.call("load", PAGE)).isZero();

        dpa.call("store", 3 * PAGE, 2);
        dpa.call("invalidate", FENCES_THAT_COOL);
        assertThat(dpa.call("load", PAGE)).isEqualTo(1);
        assertThat(host.get(JAVA_BYTE, 3 * PAGE)).isZero();
        dpa.call("write_back", 1);
        assertThat(host.get(JAVA_BYTE, 3 * PAGE)).isEqualTo((byte) 2);
    }

    @SharedAndNot
    void bothSidesAgreeAfterRandomStoresAndFences(int size) {
        MemorySegment host = open(size).segment();
        byte[] expected = new byte[size];
        Random random = new Random(size);
        for (int round = 0; round < 300; round++) {
            int kernels = round == 0 ? size - 1 : random.nextInt(size / 2) * 2 + 1;
            int hosts = random.nextBoolean() ? kernels - 1 : random.nextInt(size / 2 - 1) * 2;
            expected[kernels] = (byte) random.nextInt(128);
            expected[hosts] = (byte) random.nextInt(128);
            dpa.call("store", kernels, expected[kernels]);
            host.set(JAVA_BYTE, hosts, expected[hosts]);
            dpa.call("write_back", 1);
            dpa.call("invalidate", 1 + random.nextInt(8));
            assertThat(dpa.call("load", hosts)).isEqualTo(expected[hosts]);
            if (round % 50 == 0) {
                assertThat(dpa.call("sum", size))
                        .isEqualTo(
                                IntStream.range(0, size).map(i -> expected[i]).sum());
            }
        }
        assertThat(host.mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
    }

    @SharedAndNot
    void aWriteBackSparesTheHostsRacingStoresToTheSameWord(int size) {
        HostMemory memory = HostMemory.allocate(dpa, size);
        MemorySegment host = memory.segment();
        int count = 100;
        long stride = size / count / 8 * 8L;
        Launched echo = dpa.launch("echo_halves", Launch.threads(3), memory, memory.address(), stride, count);
        long deadline = System.nanoTime() + SOON.toNanos();
        for (int i = 0; i < count; i++) {
            for (int stores = 1; (int) INT.getVolatile(host, i * stride + 4) != ~i; stores++) {
                assertThat((int) INT.getAndSet(host, i * stride, stores)).isEqualTo(stores - 1);
                assertThat(System.nanoTime() - deadline).isNegative();
                Thread.onSpinWait();
            }
        }
        echo.await(SOON);
    }

    @SharedAndNot
    void noWordIsTorn(int size) {
        HostMemory memory = HostMemory.allocate(dpa, size);
        DeviceBuffer stop = dpa.upload(new long[1]);
        Launched counting = dpa.launch("count_until_stopped", Launch.threads(1), memory, memory.address(), PAGE, stop);
        eventually(() -> (long) LONG.getVolatile(memory.segment(), (long) PAGE) != 0);
        assertThat(IntStream.range(0, 1_000_000)
                        .mapToLong(_ -> (long) LONG.getVolatile(memory.segment(), (long) PAGE))
                        .filter(word -> word != Long.rotateLeft(word, Byte.SIZE)))
                .isEmpty();
        stop.write(0, new long[] {1});
        counting.await(SOON);
    }

    @SharedAndNot
    void aFunctionOfDocaMayStoreToAColdPage(int size) {
        MemorySegment host = open(size).segment();
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        event.set(7);
        dpa.call("invalidate", 1);
        dpa.call("get_into", event, PAGE);
        assertThat(host.get(JAVA_LONG, PAGE)).isEqualTo(7);
    }

    @SharedAndNot
    void lostAndForbiddenStoresAreFound(int size) {
        HostMemory memory = open(size);
        dpa.call("store", PAGE, 1);
        dpa.call("invalidate", FENCES_THAT_COOL);
        memory.close();
        assertViolation("__dpa_thread_window_writeback");

        open(size, Access.READ_ONLY);
        dpa.call("store", PAGE, 1);
        assertKernelMisuse("read-only mmap", () -> dpa.call("write_back", 1));
    }

    @SharedAndNot
    void pagesThatAreNoLongerTouchedLeaveTheFences(int size) throws IOException {
        HostMemory memory = open(size);
        dpa.call("sum", size);
        assertThat(coldBytes()).isZero();
        dpa.call("invalidate", FENCES_THAT_COOL);
        dpa.call("load", PAGE);
        assertThat(coldBytes()).isBetween(size - 3L * PAGE, (long) size);
        memory.close();
        assertThat(coldBytes()).isZero();
    }

    @Test
    void wholeZeroPagesAreSharedOnlyWhileTheyAreRegistered() throws IOException {
        try (Arena arena = Arena.ofShared()) {
            MemorySegment pages = arena.allocate(WHOLE_PAGES, PAGE);
            HostMemory first = HostMemory.registerUnchecked(dpa, pages);
            HostMemory second = HostMemory.registerUnchecked(dpa, pages);
            assertThat(isShared(pages)).isTrue();
            pages.fill((byte) 1);
            first.close();
            assertThat(isShared(pages)).isFalse();
            dpa.call("open_window", second, second.address());
            assertThat(dpa.call("sum", WHOLE_PAGES)).isEqualTo(WHOLE_PAGES);
            second.close();

            HostMemory filled = HostMemory.registerUnchecked(dpa, pages);
            assertThat(isShared(pages)).isFalse();
            filled.close();
            HostMemory again = HostMemory.registerUnchecked(dpa, pages.fill((byte) 0));
            assertThat(isShared(pages)).isTrue();
            again.close();
        }
    }

    @Test
    void sharingLosesNoStoreOfAnotherThread() {
        for (int round = 0; round < 20; round++) {
            try (Arena arena = Arena.ofShared()) {
                MemorySegment pages = arena.allocate(4 * WHOLE_PAGES, PAGE);
                long start = System.nanoTime() + round * 200_000L;
                CompletableFuture<?> fill = CompletableFuture.runAsync(
                        () -> {
                            while (System.nanoTime() - start < 0) {
                                Thread.onSpinWait();
                            }
                            pages.fill((byte) 1);
                        },
                        task -> new Thread(task).start());
                HostMemory.registerUnchecked(dpa, pages).close();
                fill.join();
                assertThat(pages.mismatch(arena.allocate(pages.byteSize()).fill((byte) 1)))
                        .isEqualTo(-1);
            }
        }
    }

    private static boolean isShared(MemorySegment pages) throws IOException {
        return Mapping.of(ProcessHandle.current()).stream()
                .anyMatch(mapping -> mapping.start() <= pages.address()
                        && pages.address() < mapping.end()
                        && mapping.permissions().equals("rw-s"));
    }

    private static long coldBytes() throws IOException {
        return Mapping.ofDpaProcesses().stream()
                .filter(mapping -> mapping.permissions().equals("---s"))
                .mapToLong(Mapping::bytes)
                .sum();
    }
}
