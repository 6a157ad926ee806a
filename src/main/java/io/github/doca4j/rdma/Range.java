package io.github.doca4j.rdma;

import io.github.doca4j.internal.own.Node;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Bytes in an mmap.
 *
 * @param owner the resource whose mmap it is, unless that is the context's own
 * @param enclosing all of that mmap, unless this is it
 */
record Range(
        @Nullable Node owner,
        MemorySegment mmap,
        long address,
        long length,
        @Nullable Range enclosing) {
    static final Range EMPTY = new Range(null, MemorySegment.NULL, 0, 0, null);

    /** {@return all of the resource's mmap} */
    static Range of(Node memory, long address, long length) {
        return new Range(memory, memory.pointer(), address, length, null);
    }

    Range part(long start, long bytes) {
        return bytes == 0 ? EMPTY : new Range(owner, mmap, start, bytes, whole());
    }

    Range whole() {
        return enclosing == null ? this : enclosing;
    }

    void requireUsable() {
        if (owner != null) {
            owner.requireUsable();
        }
    }
}
