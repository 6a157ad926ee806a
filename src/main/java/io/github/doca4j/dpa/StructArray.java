package io.github.doca4j.dpa;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.Heap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.StoredHandles.Handle;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A {@link DeviceBuffer} or {@link HostMemory} seen as a C array of structs, which are written and read as records. It
 * is a view and needs no closing; kernels get the memory itself. {@link DpaApp#sizeOf} tells how much to allocate.
 *
 * <p>The records follow the rules of {@link DeviceStruct}. A resource that one of them names counts as named by the
 * memory until another record replaces it. Writing plain bytes does not end that, and copying them does not pass it on.
 *
 * @param <R> the record
 */
public final class StructArray<R extends Record> {
    private final StructType<R> type;

    /** {@link HostMemory}, or a resource in the DPA heap. */
    private final Resource memory;

    private final int length;

    StructArray(StructType<R> type, Resource memory, int length) {
        this.type = type;
        this.memory = memory;
        this.length = length;
    }

    /**
     * Views a buffer, or a slice of one. Each read or write is one copy.
     *
     * @param struct the tag or typedef name in C
     * @throws IllegalArgumentException if the app's manifest has no such struct, the record does not match it, or the
     *     memory is not a whole number of them
     */
    public static <R extends Record> StructArray<R> of(DeviceBuffer buffer, String struct, Class<R> record) {
        return filling(buffer, buffer.byteSize(), struct, record);
    }

    /** Views host memory in the same way. Reads and writes make no DOCA call, and do not wait for an RPC. */
    public static <R extends Record> StructArray<R> of(HostMemory memory, String struct, Class<R> record) {
        return filling(memory, memory.byteSize(), struct, record);
    }

    private static <R extends Record> StructArray<R> filling(
            Resource memory, long byteSize, String struct, Class<R> record) {
        StructType<R> type = new StructType<>(memory, struct, record);
        long stride = type.byteSize();
        if (stride == 0 || byteSize % stride != 0 || byteSize / stride > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "%s is not an array of %s, which has %s bytes. Size it with DpaApp.sizeOf, or take a slice."
                            .formatted(memory, type, stride));
        }
        return new StructArray<>(type, memory, (int) (byteSize / stride));
    }

    /** {@return the number of structs} */
    public int length() {
        return length;
    }

    /** {@return what one struct holds now} */
    public R get(int index) {
        return read(index, 1).getFirst();
    }

    /** Replaces one struct, as {@link DeviceStruct#write} does. */
    public void set(int index, R value) {
        write(index, Collections.singletonList(value));
    }

    /** {@return a copy of all the structs} */
    public List<R> toList() {
        return read(0, length);
    }

    private List<R> read(int index, int count) {
        long position = position(index, count);
        MemorySegment bytes = type.zeros(count);
        Node node = Internals.node(memory);
        Map<Long, List<Resource>> named = memory instanceof HostMemory host
                ? node.storedHandles().read(() -> bytes.copyFrom(host.segment().asSlice(position, bytes.byteSize())))
                : node.get(() -> node.storedHandles().read(() -> Heap.read(node, position, bytes)));
        return type.decode(bytes, count, named);
    }

    /** Replaces the structs from the index on, or none if a record is refused. */
    public void write(int index, List<? extends R> values) {
        Object[] records = values.toArray();
        long position = position(index, records.length);
        Context context = Context.of(memory);
        Map<Long, Handle> handles = new HashMap<>();
        MemorySegment bytes = type.encode(records, (resource, offset) -> {
            handles.put(position + offset, new Handle(resource, Internals.node(resource)));
            return context.admit(resource);
        });
        Node node = Internals.node(memory);
        long end = position + bytes.byteSize();
        if (!(memory instanceof HostMemory host)) {
            node.run(() -> node.storedHandles().write(position, end, handles, () -> Heap.write(node, position, bytes)));
        } else if (host.segment().isReadOnly()) {
            throw new IllegalStateException("The segment of " + host + " is read-only.");
        } else {
            // This does without the context's lock, so that the host can answer an RPC that polls this memory.
            MemorySegment target = host.segment().asSlice(position, bytes.byteSize());
            node.storedHandles().write(position, end, handles, () -> target.copyFrom(bytes));
        }
    }

    /** In the DPA heap a position is an address, so that a buffer and its slices agree on it. */
    private long position(int index, int count) {
        if (index < 0 || count > length - index) {
            throw new IndexOutOfBoundsException(
                    (count == 1 ? "Index " + index + " does" : count + " structs from index " + index + " do")
                            + " not fit in " + this + ".");
        }
        return (memory instanceof HostMemory ? 0 : Internals.deviceValue(memory)) + index * type.byteSize();
    }

    @Override
    public String toString() {
        return type + "[" + length + "] in " + Internals.name(memory);
    }
}
