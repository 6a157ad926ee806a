package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_d2h_memcpy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_h2d_memcpy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_alloc;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_free;

import io.github.doca4j.internal.base.Span;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;

/** Allocation in the DPA heap and copies to and from it, for every resource that lives there. */
public final class Heap {
    private Heap() {}

    /** Gives a node that is being built its memory. DOCA refuses an empty allocation, so that takes one byte. */
    public static long allocate(Setup setup, long byteSize) {
        Context context = Context.of(setup.node());
        MemorySegment dpa = context.base().pointer();
        long address = setup.out("doca_dpa_mem_alloc", out -> doca_dpa_mem_alloc(dpa, Math.max(1, byteSize), out));
        // What device code may still reach goes with the context.
        setup.onCloseUnlessFaulted(
                "doca_dpa_mem_free", () -> context.isEndingUnderWork() ? 0 : doca_dpa_mem_free(dpa, address));
        return address;
    }

    public static void write(Node node, long address, MemorySegment source) {
        copy(node, address, source, true);
    }

    public static void read(Node node, long address, MemorySegment target) {
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("The target segment is read-only.");
        }
        copy(node, address, target, false);
    }

    private static void copy(Node node, long address, MemorySegment host, boolean toDevice) {
        Span span = Span.ofCopy(node, host.byteSize(), toDevice);
        boolean copied = false;
        try {
            copyLocked(node, address, host, toDevice);
            copied = true;
        } finally {
            Span.end(span, copied);
        }
    }

    /** Java's heap goes in pieces through native memory: pinning it would hold up the collector while DOCA blocks. */
    private static void copyLocked(Node node, long address, MemorySegment host, boolean toDevice) {
        node.enter();
        try {
            long size = host.byteSize();
            if (host.isNative() && !host.isMapped()) {
                transfer(node, address, host, size, toDevice);
                return;
            }
            MemorySegment staging = Context.of(node).staging();
            for (long done = 0; done < size; done += staging.byteSize()) {
                long piece = Math.min(staging.byteSize(), size - done);
                if (toDevice) {
                    MemorySegment.copy(host, done, staging, 0, piece);
                }
                transfer(node, address + done, staging, piece, toDevice);
                if (!toDevice) {
                    MemorySegment.copy(staging, 0, host, done, piece);
                }
            }
        } finally {
            node.exit();
        }
    }

    private static void transfer(Node node, long address, MemorySegment host, long size, boolean toDevice) {
        MemorySegment dpa = Context.of(node).base().pointer();
        if (size > 0 && toDevice) {
            node.check("doca_dpa_h2d_memcpy", doca_dpa_h2d_memcpy(dpa, address, host, size));
        } else if (size > 0) {
            node.check("doca_dpa_d2h_memcpy", doca_dpa_d2h_memcpy(dpa, host, address, size));
        }
    }
}
