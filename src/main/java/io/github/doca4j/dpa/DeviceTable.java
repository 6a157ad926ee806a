package io.github.doca4j.dpa;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.call.KernelType;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.Heap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.Stream;

/**
 * A C array of handles or addresses in the DPA heap, each at its own width: 32 bits for an mmap and 64 for the rest.
 * Nothing that it names is destroyed before it.
 *
 * @param <T> the kind of resource
 */
@PassedAs(KernelType.ADDRESS)
public final class DeviceTable<T extends Resource> extends Resource {
    private final List<T> entries;
    private final KernelType handle;

    private DeviceTable(Node node, long address, List<T> entries, KernelType handle) {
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
        List<KernelType> kinds = entries.stream()
                .map(entry -> KernelType.of(entry.getClass()))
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
        KernelType handle = kinds.getFirst();
        List<Node> needs = Stream.concat(Stream.of(dpa), entries.stream())
                .map(Internals::node)
                .toList();
        return new NodeSpec("DeviceTable", needs).touchingNoDevice().create(setup -> {
            MemorySegment bytes = MemorySegment.ofArray(new byte[Math.multiplyExact(entries.size(), handle.bytes())]);
            for (int i = 0; i < entries.size(); i++) {
                Codec.store(
                        bytes,
                        (long) i * handle.bytes(),
                        handle.bytes(),
                        Context.of(setup.node()).admit(entries.get(i)));
            }
            long address = Heap.allocate(setup, bytes.byteSize());
            Heap.write(setup.node(), address, bytes);
            setup.node().name(needs.subList(1, needs.size()));
            return new DeviceTable<>(setup.node(), address, entries, handle);
        });
    }

    /** {@return the resources, in order} */
    public List<T> entries() {
        return entries;
    }

    @Override
    protected String details() {
        return handle.name() + "[" + entries.size() + "]";
    }
}
