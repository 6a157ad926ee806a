package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_cap_get_gid;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_cap_get_gid_table_size;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Device;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An address of a device's port. Two peers can talk only if their GIDs can reach each other. */
public final class Gid {
    /** The size of a GID. */
    public static final int BYTES = 16;

    private final int index;
    private final byte[] bytes;

    private Gid(int index, byte[] bytes) {
        this.index = index;
        this.bytes = bytes;
    }

    /** {@return the entries of the device's GID table that are in use} */
    public static List<Gid> list(Device device) {
        return Devices.withInfo(device, info -> {
            int count = (int)
                    Out.value("doca_rdma_cap_get_gid_table_size", out -> doca_rdma_cap_get_gid_table_size(info, out));
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment table = arena.allocate((long) count * BYTES, Long.BYTES);
                readTable(info, count, table);
                return IntStream.range(0, count)
                        .mapToObj(index -> new Gid(
                                index,
                                table.asSlice((long) index * BYTES, BYTES).toArray(JAVA_BYTE)))
                        .filter(gid -> !Arrays.equals(gid.bytes, new byte[BYTES]))
                        .toList();
            }
        });
    }

    /** No source says how DOCA answers for an unused entry, so a refusal of the whole table is not final. */
    private static void readTable(MemorySegment info, int count, MemorySegment table) {
        int code = doca_rdma_cap_get_gid(info, 0, count, table);
        if (code != 0) {
            boolean anyRead = false;
            table.fill((byte) 0);
            for (int index = 0; index < count; index++) {
                anyRead |= doca_rdma_cap_get_gid(info, index, 1, table.asSlice((long) index * BYTES)) == 0;
            }
            Status.check("doca_rdma_cap_get_gid", anyRead ? 0 : code);
        }
    }

    /**
     * {@return the entry of the device's GID table}
     *
     * @throws IllegalArgumentException listing the entries, if that one is not in use
     */
    public static Gid at(Device device, int index) {
        List<Gid> all = list(device);
        return all.stream()
                .filter(gid -> gid.index == index)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        device.info().ibName() + " has no GID " + index + ". Choose one of " + all + "."));
    }

    /** {@return its place in the table} */
    public int index() {
        return index;
    }

    /** {@return its 16 bytes} */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** {@return the IPv6 address that it is, or the IPv4 address that it maps} */
    public InetAddress address() {
        try {
            return InetAddress.getByAddress(bytes);
        } catch (UnknownHostException wrongLength) {
            throw new IllegalStateException(wrongLength);
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Gid gid && index == gid.index && Arrays.equals(bytes, gid.bytes);
    }

    @Override
    public int hashCode() {
        return 31 * index + Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return index + " (" + address().getHostAddress() + ")";
    }
}
