package io.github.doca4j.dpa;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.Scope;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.testing.DpaTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryTest extends DpaTest {
    private Dpa dpa;

    @BeforeEach
    void startDpa() {
        dpa = start("threads");
    }

    @Test
    void aWindowsStoresArriveWithTheirFenceAndSpareTheHostsOwn() {
        HostMemory memory = HostMemory.allocate(dpa, 67);
        dpa.call("window_store", memory, memory.address(), 0, 7, true);
        memory.segment().set(JAVA_BYTE, 0, (byte) 1);
        dpa.call("window_store", memory, memory.address() + 64, 2, 9, true);
        dpa.call("window_store", memory, memory.address(), 1, 8, true);
        assertThat(memory.segment().toArray(JAVA_BYTE)).startsWith(1, 8, 0).endsWith(0, 0, 9);
    }

    @Test
    void withoutTheFenceTheEmulatorLosesThemAndSaysSo() {
        emulator();
        HostMemory memory = HostMemory.allocate(dpa, 64);
        dpa.call("window_store", memory, memory.address(), 0, 7, false);
        assertThat(memory.segment().get(JAVA_BYTE, 0)).isZero();
        memory.close();
        assertViolation("__dpa_thread_window_writeback");
    }

    @Test
    void readsThroughAWindowAreStaleUntilInvalidated() {
        emulator();
        HostMemory memory = HostMemory.allocate(dpa, 128);
        memory.segment().set(JAVA_LONG, 64, 1);
        SyncEvent changed = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        BufferArray array = memory.newBufferArray(0, 2, 64);
        Launched reads = dpa.launch("window_reads", Launch.threads(1), array, changed);
        eventually(() -> memory.segment().get(JAVA_LONG, 72) == 1);
        memory.segment().set(JAVA_LONG, 64, 2);
        changed.set(1);
        reads.await(SOON);
        assertThat(memory.segment().get(JAVA_LONG, 80)).isEqualTo(112);
    }

    @Test
    void windowRulesAreEnforced() {
        HostMemory memory = HostMemory.allocate(dpa, 128);
        assertKernelMisuse(
                "aligned to 64 bytes", () -> dpa.call("window_store", memory, memory.address() + 8, 0, 1, true));
        Dpa other = start("threads");
        HostMemory readOnly = HostMemory.allocate(other, 64, Access.READ_ONLY);
        assertKernelMisuse(
                "read-only mmap", () -> other.call("window_store", readOnly, readOnly.address(), 0, 1, true));
        assertThat(readOnly.segment().get(JAVA_BYTE, 0)).isZero();
    }

    @Test
    void aTableOfMmapsHas32BitEntriesAndGoesBeforeThem() {
        List<HostMemory> memories = IntStream.rangeClosed(1, 3)
                .mapToObj(digit -> {
                    HostMemory memory = HostMemory.allocate(dpa, 64);
                    memory.segment().fill((byte) digit);
                    return memory;
                })
                .toList();
        DeviceTable<Mmap> table = DeviceTable.upload(dpa, memories);
        assertThat(dpa.call(
                        "first_bytes",
                        table,
                        dpa.upload(memories.stream().mapToLong(Mmap::address).toArray()),
                        3))
                .isEqualTo(123);

        SyncEvent gate = dpa.newEvent(SyncEvent.Direction.HOST_TO_DPA);
        dpa.launch("touch", Launch.threads(1).after(gate, 1), table);
        assertRefused(
                CloseException.class, () -> memories.get(1).close(BRIEFLY), "touch", "DeviceTable#", "HostMemory#");
        gate.set(1);
        assertRefused(
                IllegalArgumentException.class,
                () -> DeviceTable.upload(dpa, List.of(gate, memories.getFirst())),
                "one C type",
                "SyncEvent",
                "HostMemory");
    }

    @Test
    void onlyAScopesMemoryIsRegisteredAndItOutlivesTheRegistration() {
        try (Arena foreign = Arena.ofShared()) {
            MemorySegment segment = foreign.allocate(64, 64);
            assertRefused(
                    IllegalArgumentException.class,
                    () -> HostMemory.register(dpa, segment),
                    "not from an open doca4j Scope");
            assertRefused(
                    IllegalArgumentException.class,
                    () -> HostMemory.registerUnchecked(dpa, MemorySegment.ofArray(new byte[8])),
                    "native");
            HostMemory.registerUnchecked(dpa, segment).close();
        }
        Scope scope = doca.nested();
        MemorySegment segment = scope.allocate(64);
        assertRefused(
                IllegalArgumentException.class, () -> HostMemory.register(dpa, segment.asReadOnly()), "READ_ONLY");
        assertRefused(
                IllegalArgumentException.class,
                () -> HostMemory.register(dpa, segment, Access.READ_ONLY, Access.REMOTE_WRITE),
                "cannot be READ_ONLY");
        HostMemory memory = HostMemory.register(dpa, segment.asSlice(8), Access.REMOTE_READ);
        emulator().failCall("doca_mmap_destroy", 1, DocaError.DRIVER);
        assertRefused(CloseException.class, scope::close, "doca_mmap_destroy");
        assertThat(segment.scope().isAlive()).isTrue();
        scope.close();
        assertThat(List.of(memory.isOpen(), segment.scope().isAlive())).containsOnly(false);
    }

    @Test
    void hostBuffersCopyBothWays() {
        HostMemory memory = HostMemory.allocate(dpa, 32);
        memory.segment().copyFrom(MemorySegment.ofArray(new long[] {1, 2, 3, 4}));
        DeviceBuffer buffer = dpa.upload(new long[] {7, 8, 9});
        memory.newBuffer(8, 16).copyTo(buffer);
        memory.newBuffer(0, 8).copyFrom(buffer.slice(16));
        assertThat(buffer.toLongArray()).containsExactly(2, 3, 9);
        assertThat(memory.segment().toArray(JAVA_LONG)).containsExactly(9, 2, 3, 4);
        assertRefused(
                IndexOutOfBoundsException.class, () -> memory.newBuffer(0, 32).copyTo(buffer), "24 bytes");
        assertRefused(IndexOutOfBoundsException.class, () -> memory.newBuffer(8, 32), "32 bytes at offset 8");
        assertRefused(
                IndexOutOfBoundsException.class, () -> memory.newBufferArray(0, 4, Long.MAX_VALUE / 2), "do not fit");
    }

    @Test
    void aHashTableHoldsItsCapacity() {
        DeviceHashTable table = DeviceHashTable.create(dpa, 3);
        assertThat(table.capacity()).isEqualTo(4);
        IntStream.range(0, 4).forEach(key -> dpa.call("table_put", table, -key, key * 10L));
        assertThat(List.of(dpa.call("table_take", table, -3), dpa.call("table_take", table, -3)))
                .containsExactly(30L, -1L);
        dpa.call("table_put", table, 5, 0);
        assertKernelMisuse("table of 4 entries is full", () -> dpa.call("table_put", table, 6, 0));
    }
}
