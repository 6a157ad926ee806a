package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.DpaTest;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeviceBufferTest extends DpaTest {
    private Dpa dpa;

    @BeforeEach
    void startDpa() {
        dpa = start("basics");
    }

    @Test
    void everyArrayTypeMakesTheRoundTrip() {
        assertThat(dpa.upload(new byte[] {1, -2, 3}).toByteArray()).containsExactly(1, -2, 3);
        assertThat(dpa.upload(new short[] {1, -300}).toShortArray()).containsExactly((short) 1, (short) -300);
        assertThat(dpa.upload(new int[] {1, -70_000}).toIntArray()).containsExactly(1, -70_000);
        assertThat(dpa.upload(new long[] {Long.MIN_VALUE}).toLongArray()).containsExactly(Long.MIN_VALUE);
        assertThat(dpa.upload(new long[0]).fill((byte) 1).toLongArray()).isEmpty();
    }

    @Test
    void largeHeapAndNativeSegmentsAreCopiedWhole() {
        byte[] data = new byte[(3 << 20) + 17];
        new Random(1).nextBytes(data);
        DeviceBuffer buffer = dpa.upload(data);
        MemorySegment copy = doca.allocate(data.length);
        buffer.read(0, copy);
        assertThat(copy.mismatch(MemorySegment.ofArray(data))).isEqualTo(-1);
        assertThat(dpa.upload(copy).toByteArray()).isEqualTo(data);
    }

    @Test
    void aSliceIsAViewThatKernelsCanTake() {
        DeviceBuffer buffer = dpa.upload(new long[] {1, 2, 3, 4});
        DeviceBuffer middle = buffer.slice(8, 16);
        assertThat(dpa.call("total", middle, 2)).isEqualTo(5);
        middle.slice(8).fill((byte) -1);
        middle.write(0, new int[] {9});
        middle.close();
        assertThat(buffer.toLongArray()).containsExactly(1, 9, -1, 4);
        assertRefused(IllegalStateException.class, () -> dpa.call("total", middle, 2), "slice", "closed");
        assertRefused(IllegalArgumentException.class, () -> doca.own(buffer.slice(0)), "whole buffer");
    }

    @ParameterizedTest
    @CsvSource({"-1, 1", "0, 17", "9, 8", "16, 1", "9223372036854775807, 2"})
    void copiesOutOfRangeChangeNothing(long offset, int length) {
        DeviceBuffer whole = dpa.upload(new long[] {1, 2, 3});
        DeviceBuffer buffer = whole.slice(0, 16);
        assertRefused(
                IndexOutOfBoundsException.class,
                () -> buffer.write(offset, new byte[length]),
                "offset " + offset,
                "16 bytes");
        assertRefused(IndexOutOfBoundsException.class, () -> buffer.read(offset, new byte[length]), "do not fit");
        assertRefused(IndexOutOfBoundsException.class, () -> buffer.slice(offset, length), "do not fit");
        assertThat(whole.toLongArray()).containsExactly(1, 2, 3);
    }

    @Test
    void unusableSegmentsAndBuffersAreRefused() {
        DeviceBuffer buffer = dpa.allocate(12);
        assertRefused(
                IllegalArgumentException.class,
                () -> buffer.read(0, doca.allocate(8).asReadOnly()),
                "read-only");
        assertRefused(IllegalStateException.class, buffer::toLongArray, "8-byte elements");
        assertRefused(IllegalArgumentException.class, () -> dpa.allocate(-1), "-1 bytes");
        Scope gone = doca.nested();
        MemorySegment freed = gone.allocate(8);
        gone.close();
        assertRefused(IllegalStateException.class, () -> dpa.upload(freed), "closed");
        DeviceBuffer slice = buffer.slice(4);
        buffer.close();
        assertRefused(IllegalStateException.class, slice::toByteArray, "DeviceBuffer#", "closed");
        assertRefused(IllegalStateException.class, () -> dpa.call("total", buffer, 1), "DeviceBuffer#", "closed");
    }

    @Test
    void aFullHeapIsAnErrorThatTheContextSurvives() {
        assertRefused(
                DocaCallException.class, () -> dpa.allocate(1L << 40), "doca_dpa_mem_alloc", "heap is probably full");
        assertThat(dpa.call("echo", 1)).isEqualTo(1);
    }

    @Test
    void theEmulatorsFreshHeapIsNotZeroAndBlocksNeverOverlap() {
        emulator();
        assertThat(dpa.allocate(64).toLongArray()).doesNotContain(0);
        Random random = new Random(2);
        List<DeviceBuffer> live = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            if (live.isEmpty() || random.nextInt(5) < 3) {
                long size = 1L + random.nextInt(1 << random.nextInt(14));
                live.add(dpa.allocate(size).fill((byte) size));
            } else {
                live.remove(random.nextInt(live.size())).close();
            }
        }
        live.forEach(buffer -> assertThat(buffer.toByteArray()).containsOnly((byte) buffer.byteSize()));
    }
}
