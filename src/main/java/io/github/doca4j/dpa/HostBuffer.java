package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_buf_h.doca_buf_dec_refcount;
import static io.github.doca4j.raw.doca_buf_inventory_h.doca_buf_inventory_buf_get_by_args;
import static io.github.doca4j.raw.doca_buf_inventory_h.doca_buf_inventory_create;
import static io.github.doca4j.raw.doca_buf_inventory_h.doca_buf_inventory_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_d2h_buf_memcpy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_h2d_buf_memcpy;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_buf_inventory_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A range of {@link HostMemory} that the device copies to or from directly. Copies block until they are done. */
public final class HostBuffer extends Resource {
    private final HostMemory memory;
    private final MemorySegment segment;

    private HostBuffer(Node node, HostMemory memory, MemorySegment segment) {
        super(node, 0);
        this.memory = memory;
        this.segment = segment;
    }

    static HostBuffer create(HostMemory memory, long offset, long length) {
        if (length == 0) {
            throw new IllegalArgumentException("A buffer cannot have 0 bytes.");
        }
        Node mmap = Internals.node(memory);
        MemorySegment start = MemorySegment.ofAddress(memory.address() + offset);
        return Setup.create("HostBuffer", List.of(mmap), setup -> {
            MemorySegment inventory = setup.acquire(
                    "doca_buf_inventory_create",
                    out -> doca_buf_inventory_create(1, out),
                    "doca_buf_inventory_destroy",
                    doca_buf_inventory_h::doca_buf_inventory_destroy);
            setup.check("doca_buf_inventory_start", doca_buf_inventory_start(inventory));
            setup.acquire(
                    "doca_buf_inventory_buf_get_by_args",
                    out -> doca_buf_inventory_buf_get_by_args(
                            inventory, mmap.pointer(), start, length, start, length, out),
                    "doca_buf_dec_refcount",
                    buf -> doca_buf_dec_refcount(buf, MemorySegment.NULL));
            return new HostBuffer(setup.node(), memory, memory.segment().asSlice(offset, length));
        });
    }

    /** {@return its bytes} */
    public MemorySegment segment() {
        return segment;
    }

    /** Copies all of it to the start of the device buffer. */
    public void copyTo(DeviceBuffer target) {
        Node node = Internals.node(this);
        node.run(() -> node.check(
                "doca_dpa_h2d_buf_memcpy",
                doca_dpa_h2d_buf_memcpy(
                        Internals.node(memory.dpa()).pointer(),
                        addressIn(target),
                        node.pointer(),
                        segment.byteSize())));
    }

    /** Fills it from the start of the device buffer. */
    public void copyFrom(DeviceBuffer source) {
        if (memory.access().contains(Access.READ_ONLY)) {
            throw new IllegalStateException(memory + " is read-only to the device.");
        }
        Node node = Internals.node(this);
        node.run(() -> node.check(
                "doca_dpa_d2h_buf_memcpy",
                doca_dpa_d2h_buf_memcpy(
                        Internals.node(memory.dpa()).pointer(),
                        node.pointer(),
                        addressIn(source),
                        segment.byteSize())));
    }

    private long addressIn(DeviceBuffer buffer) {
        Sizes.requireWithin(0, segment.byteSize(), buffer.byteSize(), buffer);
        return Context.of(this).admit(buffer);
    }

    @Override
    protected String details() {
        return segment.byteSize() + " bytes of " + Internals.name(memory);
    }
}
