package io.github.doca4j.internal;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_permissions;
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
     * @param describe names the mmap's device and range
     */
    public static MemorySegment start(Node node, int permissions, Consumer<MemorySegment> describe) {
        MemorySegment mmap = node.acquire(
                "doca_mmap_create", doca_mmap_h::doca_mmap_create, "doca_mmap_destroy", doca_mmap_h::doca_mmap_destroy);
        node.check("doca_mmap_set_permissions", doca_mmap_set_permissions(mmap, permissions));
        describe.accept(mmap);
        node.check("doca_mmap_start", doca_mmap_start(mmap));
        return mmap;
    }
}
