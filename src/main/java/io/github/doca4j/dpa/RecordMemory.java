package io.github.doca4j.dpa;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.context.Heap;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.StoredHandles.Handle;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;

/** The memory behind a {@link StructArray}. Each copy is one step with the change to the handles that it holds. */
sealed interface RecordMemory {
    Resource resource();

    /** {@return what {@link #write} and {@link #read} call its first byte} */
    long start();

    void write(long position, MemorySegment bytes, Map<Long, Handle> handles);

    /** {@return the resources that the bytes can stand for} */
    Map<Long, List<Resource>> read(long position, MemorySegment bytes);

    /** Positions are addresses, so that a buffer and its slices agree on them. */
    record InHeap(Resource resource) implements RecordMemory {
        @Override
        public long start() {
            return Internals.deviceValue(resource);
        }

        @Override
        public void write(long position, MemorySegment bytes, Map<Long, Handle> handles) {
            Node node = Internals.node(resource);
            node.run(() -> node.storedHandles()
                    .write(position, position + bytes.byteSize(), handles, () -> Heap.write(node, position, bytes)));
        }

        @Override
        public Map<Long, List<Resource>> read(long position, MemorySegment bytes) {
            Node node = Internals.node(resource);
            return node.get(() -> node.storedHandles().read(() -> Heap.read(node, position, bytes)));
        }
    }

    /** It does without the context's lock, so that the host can answer an RPC that polls this memory. */
    record OnHost(HostMemory resource) implements RecordMemory {
        @Override
        public long start() {
            return 0;
        }

        @Override
        public void write(long position, MemorySegment bytes, Map<Long, Handle> handles) {
            if (resource.segment().isReadOnly()) {
                throw new IllegalStateException("The segment of " + resource + " is read-only.");
            }
            MemorySegment target = resource.segment().asSlice(position, bytes.byteSize());
            Internals.node(resource)
                    .storedHandles()
                    .write(position, position + bytes.byteSize(), handles, () -> target.copyFrom(bytes));
        }

        @Override
        public Map<Long, List<Resource>> read(long position, MemorySegment bytes) {
            MemorySegment source = resource.segment().asSlice(position, bytes.byteSize());
            return Internals.node(resource).storedHandles().read(() -> bytes.copyFrom(source));
        }
    }
}
