package io.github.doca4j.rdma;

import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;

/** The memory that is registered with one {@link HostRdma}. It finds the mmap of a segment by its address. */
final class Registrations {
    private static final int ALIGNMENT = 64;

    private final Node rdma;
    private final Node device;
    private final TaskQueue queue;
    private final NavigableMap<Long, RdmaMemory> byAddress = new ConcurrentSkipListMap<>();

    Registrations(Node rdma, Node device, TaskQueue queue) {
        this.rdma = rdma;
        this.device = device;
        this.queue = queue;
    }

    RdmaMemory allocate(long byteSize, Set<Access> access) {
        requireBytes(byteSize);
        return Setup.create(
                "RdmaMemory",
                List.of(rdma),
                setup -> add(setup, new ScopeMemory(setup).arena().allocate(byteSize, ALIGNMENT), access));
    }

    RdmaMemory register(MemorySegment segment, Set<Access> access) {
        requireBytes(segment.byteSize());
        if (segment.isReadOnly() && !access.contains(Access.READ_ONLY)) {
            throw new IllegalArgumentException("The segment is read-only, so register it with Access.READ_ONLY.");
        }
        return Setup.create(
                "RdmaMemory", List.of(rdma, ScopeMemory.owner(segment)), setup -> add(setup, segment, access));
    }

    private static void requireBytes(long byteSize) {
        if (byteSize < 1) {
            throw new IllegalArgumentException("DOCA cannot register " + byteSize + " bytes.");
        }
    }

    private RdmaMemory add(Setup setup, MemorySegment segment, Set<Access> access) {
        long address = segment.address();
        Map.Entry<Long, RdmaMemory> before = byAddress.lowerEntry(end(segment));
        if (before != null && end(before.getValue().segment()) > address) {
            throw new IllegalArgumentException(
                    "The segment overlaps " + before.getValue() + ". Use that, or close it first.");
        }
        RdmaMemory memory = new RdmaMemory(setup, device, segment, access);
        byAddress.put(address, memory);
        setup.onCloseRun(() -> byAddress.remove(address));
        queue.releaseOnClose(setup);
        return memory;
    }

    private static long end(MemorySegment segment) {
        return segment.address() + segment.byteSize();
    }

    /** {@return the segment as something that the device reads} */
    Range source(MemorySegment segment) {
        return segment.byteSize() == 0 ? Range.EMPTY : range(holder(segment), segment);
    }

    /** {@return the segment as something that the device writes} */
    Range target(MemorySegment segment) {
        if (segment.byteSize() == 0) {
            return Range.EMPTY;
        }
        RdmaMemory memory = holder(segment);
        if (segment.isReadOnly() || memory.isReadOnly()) {
            throw new IllegalArgumentException("The segment of " + memory + " is read-only. Take data into another.");
        }
        return range(memory, segment);
    }

    private static Range range(RdmaMemory memory, MemorySegment segment) {
        return memory.range.part(segment.address(), segment.byteSize());
    }

    private RdmaMemory holder(MemorySegment segment) {
        rdma.requireUsable();
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("The segment's memory is closed.");
        }
        Map.Entry<Long, RdmaMemory> entry = segment.isNative() ? byAddress.floorEntry(segment.address()) : null;
        if (entry == null || end(segment) > end(entry.getValue().segment())) {
            throw new IllegalArgumentException("The segment is not within memory that is registered with " + rdma
                    + ". Take it from that one's allocate or register.");
        }
        return entry.getValue();
    }
}
