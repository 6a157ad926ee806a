package io.github.doca4j.dpa;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.Handle;
import io.github.doca4j.internal.Heap;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.app.Codec;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/**
 * A C array of handles or addresses in the DPA heap, each at its own width: 32 bits for an mmap and 64 for the rest.
 * Nothing that it names is destroyed before it.
 *
 * @param <T> the kind of resource
 */
public final class DeviceTable<T extends Resource> extends Resource {
    static {
        Handle.declare(DeviceTable.class, Handle.ADDRESS_TYPE);
    }

    private final List<T> entries;
    private final Handle handle;

    private DeviceTable(Node node, long address, List<T> entries, Handle handle) {
        super(node, address);
        this.entries = entries;
        this.handle = handle;
    }

    /**
     * Allocates a table of resources that are all one C type to a kernel.
     *
     * @throws IllegalArgumentException if they are not, or there are none
     */
    public static <T extends Resource> DeviceTable<T> upload(Dpa dpa, List<? extends T> resources) {
        List<T> entries = List.copyOf(resources);
        List<Handle> kinds = entries.stream()
                .map(entry -> Handle.of(entry.getClass()))
                .distinct()
                .toList();
        if (kinds.size() != 1 || kinds.getFirst() == null) {
            throw new IllegalArgumentException(
                    "A table holds one or more handles or addresses of one C type, and these are "
                            + entries.stream()
                                    .map(entry -> entry.getClass().getSimpleName())
                                    .distinct()
                                    .toList() + ".");
        }
        Handle handle = kinds.getFirst();
        List<Node> needs = Stream.concat(Stream.of(dpa), entries.stream())
                .map(Internals::node)
                .toList();
        return Node.create("DeviceTable", needs, node -> {
            MemorySegment bytes = MemorySegment.ofArray(new byte[Math.multiplyExact(entries.size(), handle.bytes())]);
            for (int i = 0; i < entries.size(); i++) {
                Codec.store(
                        bytes,
                        (long) i * handle.bytes(),
                        handle.bytes(),
                        node.family().admit(entries.get(i)));
            }
            long address = Heap.allocate(node, bytes.byteSize());
            Heap.write(node, address, bytes);
            node.name(needs.subList(1, needs.size()));
            return new DeviceTable<>(node, address, entries, handle);
        });
    }

    /** {@return the resources, in order} */
    public List<T> entries() {
        return entries;
    }

    @Override
    protected String details() {
        return handle.type() + "[" + entries.size() + "]";
    }
}
