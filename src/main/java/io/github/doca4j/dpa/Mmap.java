package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_dev_get_dpa_handle;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_permissions;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.net.Mmaps;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Memory that is registered with a context's device. A kernel gets it as a 32-bit {@code doca_dpa_dev_mmap_t}, and
 * names bytes in it by that handle and an {@link #address}.
 */
@PassedAs(value = "doca_dpa_dev_mmap_t", bytes = Integer.BYTES)
public abstract sealed class Mmap extends Resource permits HostMemory, DeviceMmap {
    private final Dpa dpa;
    private final long byteSize;
    private final Set<Access> access;

    Mmap(Setup setup, Dpa dpa, long byteSize, Set<Access> access, Consumer<MemorySegment> setRange) {
        super(setup.node(), register(setup, dpa, byteSize, Permissions.mask(access), setRange));
        this.dpa = dpa;
        this.byteSize = byteSize;
        this.access = access;
    }

    private static long register(
            Setup setup, Dpa dpa, long byteSize, int permissions, Consumer<MemorySegment> setRange) {
        if (byteSize == 0) {
            throw new IllegalArgumentException("DOCA cannot register 0 bytes.");
        }
        MemorySegment mmap = Mmaps.start(setup, created -> {
            setup.check("doca_mmap_set_permissions", doca_mmap_set_permissions(created, permissions));
            setRange.accept(created);
        });
        return setup.out(
                "doca_mmap_dev_get_dpa_handle",
                out -> doca_mmap_dev_get_dpa_handle(
                        mmap, Internals.node(dpa.device()).pointer(), out));
    }

    /** {@return the address of its first byte, as kernels name it beside the handle} */
    public abstract long address();

    /**
     * {@return its {@code doca_dpa_dev_mmap_t}, for a kernel that declares that as a {@code uint64_t}} This is no
     * address. A number does not keep the memory open, as passing the {@code Mmap} itself does.
     */
    public final long handle() {
        Internals.node(this).requireUsable();
        return Internals.forKernel(this);
    }

    /** {@return its size in bytes} */
    public final long byteSize() {
        return byteSize;
    }

    /** {@return who may reach it} */
    public final Set<Access> access() {
        return access;
    }

    /** {@return the context that it was registered for} */
    public final Dpa dpa() {
        return dpa;
    }

    /** Describes equal, adjacent parts of it, from the offset on, as an array that kernels can index. */
    public final BufferArray newBufferArray(long offset, int count, long elementBytes) {
        Sizes.requireCount("The length of a buffer array", count);
        if (elementBytes < 1 || elementBytes > byteSize / count) {
            throw new IndexOutOfBoundsException(
                    count + " elements of " + elementBytes + " bytes do not fit in " + this + ".");
        }
        Sizes.requireWithin(offset, count * elementBytes, byteSize, this);
        return BufferArray.create(this, offset, count, elementBytes);
    }

    @Override
    protected final String details() {
        return byteSize + " bytes"
                + access.stream().sorted().map(one -> ", " + one).collect(joining());
    }
}
