package io.github.doca4j;

import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_create_list;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_destroy_list;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Out;
import io.github.doca4j.internal.Status;
import io.github.doca4j.raw.doca_dev_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** DOCA's list of devices, whose entries are valid only until it is closed. */
final class DeviceListing implements AutoCloseable {
    private static final String DESTROY = "doca_devinfo_destroy_list";

    private final Node scope;
    private final MemorySegment entries;

    DeviceListing(Node scope) {
        this.scope = scope;
        scope.requireUsable();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment list = Out.cell(arena);
            MemorySegment count = Out.cell(arena);
            int code = doca_devinfo_create_list(list, count);
            // That is DOCA's answer on a machine without devices.
            if (code == DocaError.NOT_FOUND.code()) {
                entries = MemorySegment.NULL;
            } else {
                Status.check("doca_devinfo_create_list", code);
                entries = MemorySegment.ofAddress(Out.read(list)).reinterpret(Out.read(count) * Long.BYTES);
            }
        }
    }

    Map<DeviceInfo, MemorySegment> read() {
        Map<DeviceInfo, MemorySegment> listed = new LinkedHashMap<>();
        for (long at = 0; at < entries.byteSize(); at += Long.BYTES) {
            MemorySegment entry = MemorySegment.ofAddress(entries.get(JAVA_LONG, at));
            listed.put(DeviceInfo.read(entry), entry);
        }
        return listed;
    }

    /** A list that DOCA will not destroy goes to the scope, which tries again when it closes. */
    @Override
    public void close() {
        int code = entries.address() == 0 ? 0 : doca_devinfo_destroy_list(entries);
        if (code != 0) {
            Node.create(
                    "DeviceList",
                    null,
                    new CallLock(),
                    List.of(scope),
                    node -> node.adopt(entries, DESTROY, doca_dev_h::doca_devinfo_destroy_list));
            throw Status.failure(DESTROY, code);
        }
    }
}
