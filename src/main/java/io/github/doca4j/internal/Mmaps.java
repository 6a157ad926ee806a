package io.github.doca4j.internal;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_start;

import io.github.doca4j.raw.doca_mmap_h;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;

/** Registers local memory with a device. */
public final class Mmaps {
    private Mmaps() {}

    /**
     * Gives a node that is being built a started mmap.
     *
     * @param configure sets its device, range and permissions
     */
    public static MemorySegment start(Node node, Consumer<MemorySegment> configure) {
        MemorySegment mmap = node.acquire(
                "doca_mmap_create", doca_mmap_h::doca_mmap_create, "doca_mmap_destroy", doca_mmap_h::doca_mmap_destroy);
        configure.accept(mmap);
        node.check("doca_mmap_start", doca_mmap_start(mmap));
        return mmap;
    }
}
