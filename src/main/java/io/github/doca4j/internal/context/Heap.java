package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_d2h_memcpy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_h2d_memcpy;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_alloc;

import io.github.doca4j.internal.base.Span;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import java.lang.foreign.MemorySegment;

/** Allocation in the DPA heap and copies to and from it, for every resource that lives there. */
public final class Heap {
    private Heap() {}

    /** Gives a node that is being built its memory. DOCA refuses an empty allocation, so that takes one byte. */
    public static long allocate(Setup setup, long byteSize) {
        Node node = setup.node();
        Context context = Context.of(node);
        HeapInUse inUse = context.heapInUse();
        var _ = inUse.freeUnused();
        long address = Out.value(
                "doca_dpa_mem_alloc",
                out -> doca_dpa_mem_alloc(context.base().pointer(), Math.max(1, byteSize), out),
                (function, code) -> {
                    if (code != 0
                            && !inUse.explain().isEmpty()
                            && !context.faults().poll()) {
                        throw Status.failure(function, code, inUse.explain());
                    }
                    context.check(function, code);
                });
        inUse.count(byteSize);
        setup.onCloseUnlessFaulted("doca_dpa_mem_free", () -> inUse.free(node, address, byteSize));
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
