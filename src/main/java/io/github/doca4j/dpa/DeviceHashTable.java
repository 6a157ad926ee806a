package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_hash_table_create;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_dpa_h;
import java.util.List;

/** A table from 32-bit keys to 64-bit values. Only kernels can add, remove and find, and they must not overfill it. */
@PassedAs("doca_dpa_dev_hash_table_t")
public final class DeviceHashTable extends Resource {
    private final int capacity;

    private DeviceHashTable(Node node, int capacity) {
        super(node, node.query("doca_dpa_hash_table_get_dpa_handle", doca_dpa_h::doca_dpa_hash_table_get_dpa_handle));
        this.capacity = capacity;
    }

    /** Creates an empty table for at least that many entries. */
    public static DeviceHashTable create(Dpa dpa, int entries) {
        Sizes.requireCount("The size of a hash table", entries);
        Node context = Internals.node(dpa);
        return Setup.create("DeviceHashTable", List.of(context), setup -> {
            setup.acquire(
                    "doca_dpa_hash_table_create",
                    out -> doca_dpa_hash_table_create(context.pointer(), entries, out),
                    "doca_dpa_hash_table_destroy",
                    doca_dpa_h::doca_dpa_hash_table_destroy);
            return new DeviceHashTable(setup.node(), Integer.highestOneBit(2 * entries - 1));
        });
    }

    /** {@return how many entries it holds: the size asked for, rounded up to a power of two} */
    public int capacity() {
        return capacity;
    }

    @Override
    protected String details() {
        return capacity + " entries";
    }
}
