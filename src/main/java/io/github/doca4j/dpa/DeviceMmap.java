package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_dpa_memrange;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Setup;
import java.util.List;
import java.util.Set;

/** DPA heap that is registered, so that async ops and RDMA can reach it. It is closed before its buffer. */
public final class DeviceMmap extends Mmap {
    private final DeviceBuffer buffer;

    private DeviceMmap(Setup setup, Dpa dpa, DeviceBuffer buffer, Set<Access> access) {
        super(
                setup,
                dpa,
                buffer.byteSize(),
                access,
                mmap -> setup.check(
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
        return Setup.create(
                "DeviceMmap",
                List.of(Internals.node(dpa), Internals.node(buffer)),
                setup -> new DeviceMmap(setup, dpa, buffer, Permissions.setOf(access)));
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
