package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_dpa_memrange;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Permissions;
import java.util.List;
import java.util.Set;

/** DPA heap that is registered, so that async ops and RDMA can reach it. It is closed before its buffer. */
public final class DeviceMmap extends Mmap {
    private final DeviceBuffer buffer;

    private DeviceMmap(Node node, Dpa dpa, DeviceBuffer buffer, Set<Access> access) {
        super(
                node,
                dpa,
                buffer.byteSize(),
                access,
                mmap -> node.check(
                        "doca_mmap_set_dpa_memrange",
                        doca_mmap_set_dpa_memrange(
                                mmap,
                                Internals.node(dpa).pointer(),
                                Internals.deviceValue(buffer),
                                buffer.byteSize())));
        this.buffer = buffer;
    }

    /** Registers a buffer, or a slice of one, with the context's device. */
    public static DeviceMmap register(Dpa dpa, DeviceBuffer buffer, Access... access) {
        return Node.create(
                "DeviceMmap",
                List.of(Internals.node(dpa), Internals.node(buffer)),
                node -> new DeviceMmap(node, dpa, buffer, Permissions.setOf(access)));
    }

    /** {@return the memory itself} */
    public DeviceBuffer buffer() {
        return buffer;
    }

    @Override
    public long address() {
        return buffer.address();
    }
}
