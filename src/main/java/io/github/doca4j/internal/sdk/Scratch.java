package io.github.doca4j.internal.sdk;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Native memory that lives as long as this object. Its segment has the global scope, so a downcall does not count
 * references to it; the owner must therefore be used again after each call, as unlocking does.
 */
public final class Scratch {

    @SuppressWarnings("UnusedVariable") // The collector frees the memory once this is unreachable.
    private final MemorySegment owned;

    private final MemorySegment memory;

    public Scratch(long bytes) {
        owned = Arena.ofAuto().allocate(bytes, 64);
        memory = MemorySegment.ofAddress(owned.address()).reinterpret(bytes);
    }

    public MemorySegment memory() {
        return memory;
    }
}
