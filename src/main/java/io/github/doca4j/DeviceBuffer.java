package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_memset;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.KernelType;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.Heap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;

/**
 * Memory in a context's DPA heap, or a slice of it. The host reaches it only by copying; a kernel gets its address.
 * Copies are checked against its bounds and do not wait for launches. All offsets are in bytes.
 */
@PassedAs(KernelType.ADDRESS)
public final class DeviceBuffer extends Resource {
    private static final int DUMP_BYTES = 256;
    private static final int DUMP_LINE_BYTES = 16;

    private final long byteSize;

    private DeviceBuffer(Node node, long address, long byteSize, boolean isSlice) {
        super(node, address, isSlice);
        this.byteSize = byteSize;
    }

    static DeviceBuffer allocate(Dpa dpa, long byteSize) {
        if (byteSize < 0) {
            throw new IllegalArgumentException("A buffer cannot have " + byteSize + " bytes.");
        }
        return new NodeSpec("DeviceBuffer", List.of(Internals.node(dpa)))
                .touchingNoDevice()
                .create(setup -> new DeviceBuffer(setup.node(), Heap.allocate(setup, byteSize), byteSize, false));
    }

    /** {@return its size in bytes} */
    public long byteSize() {
        return byteSize;
    }

    /**
     * {@return its address on the DPA} Prefer passing the buffer itself. Once the address is out, closing the buffer
     * waits for every launch of the context, and its memory stays taken until the DPA threads of that time have stopped.
     */
    public long address() {
        Node node = Internals.node(this);
        node.expose();
        node.requireUsable();
        return Internals.deviceValue(this);
    }

    /** {@return a view of part of it, which needs no closing and keeps nothing alive} */
    public DeviceBuffer slice(long offset, long length) {
        Node node = Internals.node(this);
        node.requireUsable();
        return new DeviceBuffer(node, at(offset, length), length, true);
    }

    /** {@return a view from the offset to its end} */
    public DeviceBuffer slice(long offset) {
        return slice(offset, byteSize - offset);
    }

    private long at(long offset, long length) {
        Sizes.requireWithin(offset, length, byteSize, this);
        return Internals.deviceValue(this) + offset;
    }

    /** Sets every byte to the value, and returns this buffer. */
    public DeviceBuffer fill(byte value) {
        Node node = Internals.node(this);
        node.run(() -> {
            if (byteSize > 0) {
                node.check(
                        "doca_dpa_memset",
                        doca_dpa_memset(
                                Context.of(node).base().pointer(),
                                at(0, byteSize),
                                Byte.toUnsignedInt(value),
                                byteSize));
            }
        });
        return this;
    }

    /** Copies all of the segment to the offset. */
    public void write(long offset, MemorySegment source) {
        Heap.write(Internals.node(this), at(offset, source.byteSize()), source);
    }

    /** Copies all of the array to the offset. */
    public void write(long offset, byte[] source) {
        write(offset, MemorySegment.ofArray(source));
    }

    /** Copies all of the array to the offset. */
    public void write(long offset, short[] source) {
        write(offset, MemorySegment.ofArray(source));
    }

    /** Copies all of the array to the offset. */
    public void write(long offset, int[] source) {
        write(offset, MemorySegment.ofArray(source));
    }

    /** Copies all of the array to the offset. */
    public void write(long offset, long[] source) {
        write(offset, MemorySegment.ofArray(source));
    }

    /** Fills the segment from the offset. */
    public void read(long offset, MemorySegment target) {
        Heap.read(Internals.node(this), at(offset, target.byteSize()), target);
    }

    /** Fills the array from the offset, and returns it. */
    public byte[] read(long offset, byte[] target) {
        read(offset, MemorySegment.ofArray(target));
        return target;
    }

    /** Fills the array from the offset, and returns it. */
    public short[] read(long offset, short[] target) {
        read(offset, MemorySegment.ofArray(target));
        return target;
    }

    /** Fills the array from the offset, and returns it. */
    public int[] read(long offset, int[] target) {
        read(offset, MemorySegment.ofArray(target));
        return target;
    }

    /** Fills the array from the offset, and returns it. */
    public long[] read(long offset, long[] target) {
        read(offset, MemorySegment.ofArray(target));
        return target;
    }

    /** {@return a copy of its contents} */
    public byte[] toByteArray() {
        return read(0, new byte[count(Byte.BYTES)]);
    }

    /** {@return a copy of its contents} */
    public short[] toShortArray() {
        return read(0, new short[count(Short.BYTES)]);
    }

    /** {@return a copy of its contents} */
    public int[] toIntArray() {
        return read(0, new int[count(Integer.BYTES)]);
    }

    /** {@return a copy of its contents} */
    public long[] toLongArray() {
        return read(0, new long[count(Long.BYTES)]);
    }

    /** {@return its first 256 bytes in hexadecimal and as text, 16 to a line} A slice shows another part. */
    public String hexDump() {
        byte[] bytes = read(0, new byte[(int) Math.min(byteSize, DUMP_BYTES)]);
        StringBuilder dump = new StringBuilder();
        for (int start = 0; start < bytes.length; start += DUMP_LINE_BYTES) {
            int end = Math.min(start + DUMP_LINE_BYTES, bytes.length);
            dump.append("%04x  %-47s  %s\n"
                    .formatted(
                            start,
                            HexFormat.ofDelimiter(" ").formatHex(bytes, start, end),
                            new String(bytes, start, end - start, ISO_8859_1).replaceAll("[^ -~]", ".")));
        }
        return dump + (byteSize > DUMP_BYTES ? "and " + (byteSize - DUMP_BYTES) + " more bytes\n" : "");
    }

    private int count(int elementBytes) {
        if (byteSize % elementBytes != 0 || byteSize / elementBytes > Integer.MAX_VALUE) {
            throw new IllegalStateException(
                    this + " is not an array of " + elementBytes + "-byte elements. Take a slice.");
        }
        return (int) (byteSize / elementBytes);
    }

    @Override
    protected String details() {
        return (Internals.isView(this) ? "slice of " : "") + byteSize + " bytes";
    }
}
