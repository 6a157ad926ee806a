package io.github.doca4j.internal.net;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_start;

import io.github.doca4j.internal.own.Setup;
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
    public static MemorySegment start(Setup setup, Consumer<MemorySegment> configure) {
        MemorySegment mmap = setup.acquire(
                "doca_mmap_create", doca_mmap_h::doca_mmap_create, "doca_mmap_destroy", doca_mmap_h::doca_mmap_destroy);
        configure.accept(mmap);
        setup.check("doca_mmap_start", doca_mmap_start(mmap));
        return mmap;
    }
}
