package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.CloseException;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.Threads;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Records, enums and nested arrays in memory. The kernels of typed.c are the judge of the layout. */
class TypedMemoryTest extends DpaTest {
    private static Runnable duringAccess;
    private Dpa dpa;

    /** In another order and spelling than C's. A constant with a body has a class of its own. */
    enum Action {
        Default,
        SendBack {},
        Forward,
        Drop
    }

    @SuppressWarnings("ArrayRecordComponent")
    record Entry(int port, Action action, short[][] grid, long hits) {}

    record Slot(SyncEvent event, DeviceBuffer counter) {}

    interface Kernels {
        long valueOf(Action action);

        long weigh(Entry entry);
    }

    @BeforeEach
    void startContext() {
        dpa = start("typed");
    }

    private static Entry entry(int port, Action action, int corner, long hits) {
        return new Entry(port, action, new short[][] {{1, 2, (short) corner}, {4, 5, 6}}, hits);
    }

    private DeviceBuffer zeroed(String struct, int count) {
        return dpa.allocate(count * dpa.app().sizeOf(struct)).fill((byte) 0);
    }

    private static void assertVisited(StructArray<Entry> entries, Runnable visit) {
        entries.write(0, List.of(entry(1, Action.Forward, 3, 0), entry(2, Action.Drop, 3, 0)));
        entries.set(2, entry(200, Action.SendBack, 3, 0));
        visit.run();
        assertThat(entries.length()).isEqualTo(3);
        assertThat(entries.toList())
                .usingRecursiveComparison()
                .isEqualTo(List.of(
                        entry(1, Action.Drop, -9, 4008),
                        entry(2, Action.Drop, -9, 4001),
                        entry(200, Action.Drop, -9, 4500)));
        assertThat(entries.get(1).hits).isEqualTo(4001);
    }

    @Test
    void anArrayInTheHeapHasCsLayout() {
        DeviceBuffer buffer = zeroed("entry", 3);
        long size = dpa.app().sizeOf("struct entry");
        assertVisited(
                StructArray.of(buffer, "entry", Entry.class),
                () -> assertThat(dpa.call("visit_heap", buffer, 3)).isEqualTo(size));
        assertThat(StructArray.of(buffer.slice(2 * size), "entry", Entry.class).get(0).port)
                .isEqualTo(200);
    }

    @Test
    void anArrayInHostMemoryHasCsLayout() {
        HostMemory memory = HostMemory.allocate(dpa, 3 * dpa.app().sizeOf("entry"));
        StructArray<Entry> entries = StructArray.of(memory, "entry", Entry.class);
        assertVisited(entries, () -> dpa.call("visit_host", memory, memory.address(), 3));
        memory.close();
        assertRefused(IllegalStateException.class, entries::toList, "closed");
        assertRefused(IllegalStateException.class, () -> entries.set(0, entry(1, Action.Drop, 0, 0)), "closed");
    }

    @Test
    void theHostCanAnswerAnRpcThroughItsMemory() {
        HostMemory memory = HostMemory.allocate(dpa, dpa.app().sizeOf("entry"));
        SyncEvent started = dpa.newEvent(Direction.DPA_TO_HOST);
        CompletableFuture<Long> answer =
                CompletableFuture.supplyAsync(() -> dpa.call("await_hits", started, memory, memory.address()));
        started.awaitAtLeast(1, SOON);
        assertThat(dpa.tree()).contains("HostMemory#");
        StructArray.of(memory, "entry", Entry.class).set(0, entry(0, Action.Drop, 0, 42));
        assertThat(answer.join()).isEqualTo(42);
    }

    @Test
    void badSizesIndicesAndRecordsAreRefusedAndChangeNothing() {
        DeviceBuffer buffer = zeroed("entry", 2);
        StructArray<Entry> entries = StructArray.of(buffer, "entry", Entry.class);
        Entry good = entry(1, Action.Drop, 0, 0);
        assertRefused(
                IllegalArgumentException.class,
                () -> StructArray.of(buffer.slice(1), "entry", Entry.class),
                "not an array of struct entry",
                "sizeOf");
        assertRefused(IllegalArgumentException.class, () -> dpa.app().sizeOf("nothing"), "no struct nothing");
        assertRefused(IndexOutOfBoundsException.class, () -> entries.get(2), "Index 2", "struct entry[2]");
        assertRefused(IndexOutOfBoundsException.class, () -> entries.set(-1, good), "Index -1");
        assertRefused(IndexOutOfBoundsException.class, () -> entries.write(1, List.of(good, good)), "2 structs");
        assertRefused(NullPointerException.class, () -> entries.set(0, null), "struct entry is null");
        Entry ragged = new Entry(1, Action.Drop, new short[][] {{1, 2, 3}, {4}}, 0);
        assertRefused(IllegalArgumentException.class, () -> entries.write(0, List.of(good, ragged)), "3 elements in C");
        assertThat(buffer.toByteArray()).containsOnly(0);
    }

    @Test
    @SuppressWarnings("ArrayRecordComponent")
    void anArrayOfSeveralDimensionsMayBeNestedOrFlat() {
        record Nested(byte[][][] pairs) {}
        record Flat(byte[] pairs) {}
        DeviceBuffer cube = dpa.upload(new byte[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
        assertThat(dpa.call("corner", cube)).isEqualTo(7);
        assertThat(StructArray.of(cube, "cube", Nested.class).get(0).pairs[1][0])
                .containsExactly(6, 7);
        assertThat(StructArray.of(cube, "cube", Flat.class).get(0).pairs).isEqualTo(cube.toByteArray());
    }

    @Test
    void anEnumPassesItsValueInC() {
        Kernels kernels = dpa.bind(Kernels.class);
        assertThat(kernels.valueOf(Action.Drop)).isEqualTo(-1);
        assertThat(kernels.valueOf(Action.Default)).isEqualTo(7);
        assertThat(dpa.call("value_of", Action.SendBack)).isEqualTo(300);
        assertThat(dpa.call("value_of", 5)).isEqualTo(5);
        assertRefused(NullPointerException.class, () -> kernels.valueOf(null), "parameter action of value_of");
        assertThat(DeviceStruct.upload(dpa, "entry", entry(0, Action.Default, 0, 0))
                        .read()
                        .action)
                .isEqualTo(Action.Forward);
    }

    @Test
    void memoryThatIsGivenForAWordSaysWhatToPassInstead() {
        HostMemory memory = HostMemory.allocate(dpa, 64);
        assertRefused(
                IllegalArgumentException.class, () -> dpa.call("visit_heap", memory, 0), "handle() or its address()");
    }

    @Test
    void anEnumMustMatchAndAValueMustHaveAConstant() {
        enum Fewer {
            DROP,
            FORWARD,
            SEND_BACK
        }
        enum Misspelt {
            DROP,
            FORWARD,
            SEND_OFF,
            DEFAULT
        }
        assertRefused(
                IllegalArgumentException.class, () -> dpa.call("value_of", Fewer.DROP), "Fewer", "ACTION_DEFAULT");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("value_of", Misspelt.DROP), "SEND_OFF");
        assertRefused(IllegalArgumentException.class, () -> dpa.call("corner", Action.Drop), "lists no constants");
        DeviceBuffer entry = dpa.upload(new int[] {0, 8, 0, 0, 0, 0, 0, 0});
        assertRefused(
                IllegalStateException.class,
                StructArray.of(entry, "entry", Entry.class)::toList,
                "field action of struct entry is 8, for which enum action has no constant");
    }

    @Test
    void aTypedRpcTakesEnumsAndNestedArrays() {
        assertThat(dpa.bind(Kernels.class).weigh(entry(1, Action.Forward, 0, 0)))
                .isEqualTo(4008);
    }

    @Test
    void aStructCanBeAllocatedBeforeItIsFilled() {
        DeviceStruct<Slot> slot = DeviceStruct.allocate(dpa, "slot", Slot.class);
        assertThat(slot.read()).isEqualTo(new Slot(null, null));
        DeviceBuffer counter = dpa.upload(new long[] {4});
        slot.write(new Slot(null, counter));
        dpa.launch("count_in", Launch.threads(1), slot, 0).await(SOON);
        assertThat(counter.toLongArray()).containsExactly(5);
    }

    @Test
    void closingWhatAnElementNamesWaitsForLaunchesOnTheArray() {
        DeviceBuffer buffer = zeroed("slot", 3);
        DeviceBuffer counter = dpa.upload(new long[1]);
        // Another view, and a later write to another element, must not lose track of it.
        StructArray.of(buffer.slice(dpa.app().sizeOf("slot")), "slot", Slot.class)
                .set(1, new Slot(null, counter));
        StructArray<Slot> slots = StructArray.of(buffer, "slot", Slot.class);
        slots.write(0, List.of(new Slot(null, counter), new Slot(null, null)));
        slots.set(0, new Slot(null, null));
        assertThat(slots.get(2).counter).isSameAs(counter);

        SyncEvent gate = dpa.newEvent(Direction.HOST_TO_DPA);
        Launched waiting = dpa.launch("count_in", Launch.threads(1).after(gate, 1), buffer, 2);
        assertRefused(CloseException.class, () -> counter.close(BRIEFLY), "count_in");
        gate.set(1);
        waiting.await(SOON);
        counter.close();
    }

    @Test
    void memoryThatNamesAClosedResourceIsRefusedUntilEachSuchElementIsReplaced() {
        HostMemory memory = HostMemory.allocate(dpa, 2 * dpa.app().sizeOf("slot"));
        StructArray<Slot> slots = StructArray.of(memory, "slot", Slot.class);
        SyncEvent event = dpa.newEvent(Direction.DPA_TO_HOST);
        DeviceBuffer counter = dpa.allocate(8);
        slots.write(0, List.of(new Slot(event, null), new Slot(null, counter)));
        event.close();
        counter.close();
        Runnable use = () -> dpa.call("visit_host", memory, memory.address(), 0);

        assertRefused(IllegalStateException.class, () -> slots.set(0, new Slot(event, null)), "closed");
        slots.set(1, new Slot(null, null));
        assertRefused(IllegalStateException.class, use::run, "refers to SyncEvent#", "closed");
        slots.set(0, new Slot(null, null));
        use.run();
    }

    record Calling(SyncEvent event, DeviceBuffer counter) {
        Calling {
            duringAccess.run();
        }

        @Override
        public SyncEvent event() {
            duringAccess.run();
            return event;
        }
    }

    @Test
    void accessorsAndConstructorsRunUnderNoLock() {
        DeviceBuffer buffer = zeroed("slot", 1);
        StructArray<Slot> other = StructArray.of(buffer, "slot", Slot.class);
        // Another thread asks, since a lock would let its own thread in again.
        duringAccess = () -> Threads.resultOf(Threads.start(() -> other.toList() + dpa.tree()));
        StructArray<Calling> calling = StructArray.of(buffer, "slot", Calling.class);
        calling.set(0, new Calling(null, buffer));
        assertThat(calling.get(0).counter).isSameAs(buffer);
    }

    @Test
    void aDumpIsBoundedAndATreeHasDetails() {
        DeviceBuffer text = dpa.upload("a DPA says\n\u00ff hello".getBytes(StandardCharsets.ISO_8859_1));
        assertThat(text.hexDump()).isEqualTo("""
                0000  61 20 44 50 41 20 73 61 79 73 0a ff 20 68 65 6c  a DPA says.. hel
                0010  6c 6f                                            lo
                """);
        assertThat(dpa.upload(new byte[1000]).hexDump()).hasLineCount(17).endsWith("and 744 more bytes\n");
        assertThat(dpa.allocate(0).hexDump()).isEmpty();

        DeviceStruct<Slot> slot = DeviceStruct.allocate(dpa, "slot", Slot.class);
        assertThat(dpa.tree())
                .startsWith(dpa + "\n  " + text + "\n")
                .endsWith(slot + "\n")
                .contains("[struct slot, 16 bytes]");
    }
}
