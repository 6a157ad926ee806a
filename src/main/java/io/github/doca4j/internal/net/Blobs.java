package io.github.doca4j.internal.net;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_create_from_export;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_export_rdma;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Descriptor;
import io.github.doca4j.DocaException;
import io.github.doca4j.internal.own.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.ToIntBiFunction;

/** Moves descriptors between Java and DOCA. */
public final class Blobs {
    /** DOCA may read a whole struct before it looks at the length of a short blob. */
    private static final int PADDING_BYTES = 4096;

    private Blobs() {}

    /** Calls a function that fills in the address and the size of a blob, which stays DOCA's. */
    public static byte[] export(Node node, String function, ToIntBiFunction<MemorySegment, MemorySegment> call) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(ADDRESS);
            long size = node.out(function, sizeOut -> call.applyAsInt(address, sizeOut));
            return copy(function, address.get(ADDRESS, 0), size);
        }
    }

    public static byte[] copy(String function, MemorySegment address, long size) {
        if (address.address() == 0 || size < 1 || size > Descriptor.MAX_BYTES) {
            throw new DocaException(function + " gave a blob of " + Long.toUnsignedString(size)
                    + " bytes, which cannot be a descriptor. Check the install with doca4j doctor.");
        }
        return address.reinterpret(size).toArray(JAVA_BYTE);
    }

    /** Calls a function that takes the address and the size of a peer's blob. */
    public static int lend(Descriptor descriptor, ToIntBiFunction<MemorySegment, Long> call) {
        byte[] raw = descriptor.toRaw();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment blob =
                    arena.allocate((long) raw.length + PADDING_BYTES, 64).copyFrom(MemorySegment.ofArray(raw));
            return call.applyAsInt(blob, (long) raw.length);
        }
    }

    public static byte[] exportMmap(Node mmap, MemorySegment pointer, Node device) {
        return mmap.setUp(() -> export(
                mmap,
                "doca_mmap_export_rdma",
                (address, size) -> doca_mmap_export_rdma(pointer, device.pointer(), address, size)));
    }

    public static int importMmap(Descriptor descriptor, Node device, MemorySegment out) {
        return lend(
                descriptor,
                (blob, size) -> doca_mmap_create_from_export(MemorySegment.NULL, blob, size, device.pointer(), out));
    }
}
