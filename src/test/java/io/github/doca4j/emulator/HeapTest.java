package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.testing.DpaTest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The emulator's allocator, among holes. */
class HeapTest extends DpaTest {
    private Dpa dpa;

    @BeforeEach
    void startDpa() {
        // Strict mode leaves gaps, and does not use a hole again at once.
        emulator().strict(false);
        dpa = start("basics");
    }

    @Test
    void theSmallestHoleThatFitsIsTaken() {
        List<DeviceBuffer> holes = new ArrayList<>();
        for (long size : new long[] {1900, 1100, 1500, 1300}) {
            holes.add(dpa.allocate(size));
            dpa.allocate(1);
        }
        List<Long> addresses = holes.stream().map(DeviceBuffer::address).toList();
        holes.forEach(DeviceBuffer::close);

        assertThat(dpa.allocate(1200).address()).isEqualTo(addresses.get(3));
        assertThat(dpa.allocate(1200).address()).isEqualTo(addresses.get(2));
        assertThat(dpa.allocate(2000).address()).isGreaterThan(addresses.get(3));
    }

    @Test
    void buffersNeverOverlapAndHolesMergeAgain() {
        Random random = new Random(1);
        List<DeviceBuffer> live = new ArrayList<>(List.of(dpa.allocate(1)));
        long bottom = live.getFirst().address();
        for (int step = 0; step < 3000; step++) {
            live.add(dpa.allocate(1 + random.nextInt(1 << random.nextInt(14))));
            if (random.nextInt(3) > 0) {
                live.remove(random.nextInt(live.size())).close();
            }
        }
        live.sort(Comparator.comparingLong(DeviceBuffer::address));
        for (int i = 1; i < live.size(); i++) {
            DeviceBuffer before = live.get(i - 1);
            assertThat(live.get(i).address()).isGreaterThan(before.address() + before.byteSize());
        }
        live.forEach(DeviceBuffer::close);

        assertThat(dpa.allocate(4 << 20).address()).isEqualTo(bottom);
    }
}
