package io.github.doca4j.verbs;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_alloc;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_mem_free;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_memset;
import static io.github.doca4j.raw.doca_umem_h.doca_umem_dpa_create;

import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.context.HeapInUse;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_umem_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** The DPA heap in which a queue pair's rings and doorbell record lie. The sizes are those of rdma-core's mlx5dv.h. */
final class QueueMemory {
    /** The record takes 8 bytes, but with 64, one user saw a device fault at the first receive of a deeper queue. */
    static final int DOORBELL_BYTES = 4096;

    /** Each of mlx5_wqe_ctrl_seg, _raddr_seg, _atomic_seg and _data_seg. */
    private static final int SEGMENT_BYTES = 16;

    private static final int SEGMENTS_BEFORE_DATA = 3;
    /** MLX5_SEND_WQE_BB, which is also a cache line. */
    private static final int BLOCK_BYTES = 64;

    private QueueMemory() {}

    static long ringBytes(int sends, int sendSegments, int receives, int receiveSegments) {
        long send = powerOfTwo(sends) * powerOfTwo((long) (SEGMENTS_BEFORE_DATA + sendSegments) * SEGMENT_BYTES);
        long receive = powerOfTwo(receives) * powerOfTwo(receiveSegments) * SEGMENT_BYTES;
        return send + Math.ceilDiv(receive, BLOCK_BYTES) * BLOCK_BYTES;
    }

    private static long powerOfTwo(long atLeast) {
        return Long.highestOneBit(2 * atLeast - 1);
    }

    /** {@return a umem over new, zeroed heap; both go with the node} */
    static MemorySegment create(Setup setup, MemorySegment dpa, long bytes) {
        long address = setup.out("doca_dpa_mem_alloc", out -> doca_dpa_mem_alloc(dpa, bytes, out));
        HeapInUse heap = Context.of(setup.node()).heapInUse();
        heap.count(bytes);
        setup.onCloseRun(() -> heap.count(-bytes));
        setup.onCloseUnlessFaulted("doca_dpa_mem_free", () -> doca_dpa_mem_free(dpa, address));
        setup.check("doca_dpa_memset", doca_dpa_memset(dpa, address, 0, bytes));
        int access = Permissions.mask(List.of(Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC));
        return setup.acquire(
                "doca_umem_dpa_create",
                out -> doca_umem_dpa_create(dpa, address, bytes, access, out),
                "doca_umem_destroy",
                doca_umem_h::doca_umem_destroy);
    }
}
