package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_buf_array_h.doca_buf_arr_create;
import static io.github.doca4j.raw.doca_buf_array_h.doca_buf_arr_set_params;
import static io.github.doca4j.raw.doca_buf_array_h.doca_buf_arr_set_target_dpa;
import static io.github.doca4j.raw.doca_buf_array_h.doca_buf_arr_start;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_buf_array_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Equal parts of an {@link Mmap}, which a kernel indexes with {@code doca_dpa_dev_buf_array_get_buf}. */
@PassedAs("doca_dpa_dev_buf_arr_t")
public final class BufferArray extends Resource {
    private final int count;
    private final long elementBytes;

    private BufferArray(Node node, int count, long elementBytes) {
        super(node, node.query("doca_buf_arr_get_dpa_handle", doca_buf_array_h::doca_buf_arr_get_dpa_handle));
        this.count = count;
        this.elementBytes = elementBytes;
    }

    static BufferArray create(Mmap mmap, long offset, int count, long elementBytes) {
        Node parent = Internals.node(mmap);
        return Setup.create("BufferArray", List.of(parent), setup -> {
            MemorySegment array = setup.acquire(
                    "doca_buf_arr_create",
                    out -> doca_buf_arr_create(count, out),
                    "doca_buf_arr_destroy",
                    doca_buf_array_h::doca_buf_arr_destroy);
            setup.check(
                    "doca_buf_arr_set_params", doca_buf_arr_set_params(array, parent.pointer(), elementBytes, offset));
            setup.check(
                    "doca_buf_arr_set_target_dpa",
                    doca_buf_arr_set_target_dpa(
                            array, Internals.node(mmap.dpa()).pointer()));
            setup.check("doca_buf_arr_start", doca_buf_arr_start(array));
            return new BufferArray(setup.node(), count, elementBytes);
        });
    }

    /** {@return the number of buffers} */
    public int count() {
        return count;
    }

    /** {@return the size of each} */
    public long elementBytes() {
        return elementBytes;
    }

    @Override
    protected String details() {
        return count + " of " + elementBytes + " bytes";
    }
}
