package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_buf_h.doca_buf_dec_refcount;
import static io.github.doca4j.raw.doca_buf_h.doca_buf_set_data;
import static io.github.doca4j.raw.doca_buf_inventory_h.doca_buf_inventory_buf_get_by_args;
import static io.github.doca4j.raw.doca_buf_inventory_h.doca_buf_inventory_create;
import static io.github.doca4j.raw.doca_buf_inventory_h.doca_buf_inventory_start;
import static java.lang.foreign.ValueLayout.ADDRESS;

import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Scratch;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_buf_inventory_h;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;

/** The {@code doca_buf} objects of one context's tasks. For the holder of that context's lock. */
final class TaskBuffers {
    private final MemorySegment inventory;
    private final Scratch out = new Scratch(Long.BYTES);

    /** Those that DOCA has not taken back yet. */
    private final Deque<MemorySegment> spent = new ArrayDeque<>();

    TaskBuffers(Setup setup, long count) {
        inventory = setup.acquire(
                "doca_buf_inventory_create",
                out -> doca_buf_inventory_create(count, out),
                "doca_buf_inventory_destroy",
                doca_buf_inventory_h::doca_buf_inventory_destroy);
        setup.check("doca_buf_inventory_start", doca_buf_inventory_start(inventory));
        setup.onClose("doca_buf_dec_refcount", this::returnSpent);
    }

    /**
     * {@return a buffer over the extent, or NULL for an empty range}
     *
     * @param isData whether the range is the buffer's data. Otherwise it has none, and DOCA appends at the range's start
     */
    MemorySegment take(Range extent, Range range, boolean isData) {
        if (range.length() == 0) {
            return MemorySegment.NULL;
        }
        Status.check(
                "doca_buf_inventory_buf_get_by_args",
                doca_buf_inventory_buf_get_by_args(
                        inventory,
                        extent.mmap(),
                        MemorySegment.ofAddress(extent.address()),
                        extent.length(),
                        MemorySegment.ofAddress(range.address()),
                        isData ? range.length() : 0,
                        out.memory()));
        return out.memory().get(ADDRESS, 0);
    }

    /** Gives a buffer from {@link #take} another range within its extent. */
    void move(MemorySegment buffer, Range range, boolean isData) {
        if (range.length() > 0) {
            Status.check(
                    "doca_buf_set_data",
                    doca_buf_set_data(buffer, MemorySegment.ofAddress(range.address()), isData ? range.length() : 0));
        }
    }

    /** If DOCA refuses it, that is tried again with the next, and a close reports it. */
    void giveBack(MemorySegment buffer) {
        if (buffer.address() != 0) {
            spent.push(buffer);
            returnSpent();
        }
    }

    int returnSpent() {
        for (; !spent.isEmpty(); spent.pop()) {
            int code = doca_buf_dec_refcount(spent.getFirst(), MemorySegment.NULL);
            if (code != 0) {
                return code;
            }
        }
        return 0;
    }
}
