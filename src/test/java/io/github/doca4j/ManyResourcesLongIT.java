package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.testing.InOwnJvm;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The cost of closing must not grow faster than the number of resources. */
class ManyResourcesLongIT {
    private static final String SMALL_HEAP = "-Xmx512m";
    /** In strict mode, each allocation and each copy also waits for the checker. */
    private static final String LENIENT = "-Ddoca4j.emulator.strict=false";

    private static final int LINKS = 60_000;

    record Link(DeviceStruct<?> next, long weight) {}

    /** Each names the one before it. */
    private static List<DeviceStruct<Link>> linkedList(Dpa dpa) {
        List<DeviceStruct<Link>> links = new ArrayList<>();
        while (links.size() < LINKS) {
            links.add(DeviceStruct.upload(dpa, "link", new Link(links.isEmpty() ? null : links.getLast(), 1)));
        }
        assertThat(dpa.call("weigh_list", links.getLast())).isEqualTo(LINKS);
        return links;
    }

    @Test
    @InOwnJvm({SMALL_HEAP, LENIENT})
    void linkedStructsCloseAllAtOnce() {
        try (Doca doca = Doca.open()) {
            Dpa dpa = CoreApp.start(doca);
            List<DeviceStruct<Link>> links = linkedList(dpa);
            dpa.close();
            assertThat(links).noneMatch(Resource::isOpen);
            assertThat(doca.tree()).doesNotContain("Dpa");
        }
    }

    private static void closeOneByOne(boolean newestFirst) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = CoreApp.start(doca);
            List<DeviceStruct<Link>> links = linkedList(dpa);
            (newestFirst ? links.reversed() : links).forEach(Resource::close);
            assertThat(dpa.tree()).doesNotContain("DeviceStruct");
        }
    }

    @Test
    @InOwnJvm({SMALL_HEAP, LENIENT})
    void linkedStructsCloseOneByOneFromTheHead() {
        closeOneByOne(true);
    }

    @Test
    @InOwnJvm({SMALL_HEAP, LENIENT})
    void linkedStructsCloseOneByOneFromTheTail() {
        closeOneByOne(false);
    }

    private static List<HostMemory> allocate(Dpa dpa, int count, int bytes) {
        return Stream.generate(() -> HostMemory.allocate(dpa, bytes))
                .limit(count)
                .toList();
    }

    @Test
    @InOwnJvm
    void touchingClosedHostMemoryHarmsNothing() {
        try (Doca doca = Doca.open()) {
            Dpa dpa = CoreApp.start(doca);
            // These are large enough for the C library to unmap them, so that a store to a freed one would crash.
            int bytes = 256 << 10;
            List<HostMemory> closed = allocate(dpa, 100, bytes);
            List<MemorySegment> stale = closed.stream().map(HostMemory::segment).toList();
            closed.forEach(Resource::close);
            List<HostMemory> open = allocate(dpa, 8, bytes);

            assertThat(stale)
                    .allSatisfy(segment -> assertThatIllegalStateException().isThrownBy(() -> segment.fill((byte) 1)));
            assertThat(open)
                    .allSatisfy(memory ->
                            assertThat(memory.segment().toArray(JAVA_BYTE)).isEqualTo(new byte[bytes]));
        }
    }
}
