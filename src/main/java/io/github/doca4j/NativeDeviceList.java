package io.github.doca4j;

import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_create_list;
import static io.github.doca4j.raw.doca_dev_h.doca_devinfo_destroy_list;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** DOCA's list of devices, whose entries are valid only until it is closed. */
final class NativeDeviceList implements AutoCloseable {
    private static final String DESTROY = "doca_devinfo_destroy_list";

    /** Listing concerns all devices at once. Nothing else is waited for under this. */
    private static final Lock LOCK = new ReentrantLock();

    private final Node scope;
    private final MemorySegment entries;

    NativeDeviceList(Node scope) {
        this.scope = scope;
        scope.requireUsable();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment list = Out.cell(arena);
            MemorySegment count = Out.cell(arena);
            int code = Locks.get(LOCK, () -> doca_devinfo_create_list(list, count));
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
            listed.put(Locks.get(LOCK, () -> DeviceInfo.read(entry)), entry);
        }
        return listed;
    }

    /** A list that DOCA will not destroy goes to the scope, which tries again when it closes. */
    @Override
    public void close() {
        int code = entries.address() == 0 ? 0 : destroy(entries);
        if (code != 0) {
            new NodeSpec("DeviceList", List.of(scope))
                    .withOwnLock()
                    .create(setup -> setup.adopt(entries, DESTROY, NativeDeviceList::destroy));
            throw Status.failure(DESTROY, code);
        }
    }

    private static int destroy(MemorySegment list) {
        return Locks.get(LOCK, () -> doca_devinfo_destroy_list(list));
    }
}
