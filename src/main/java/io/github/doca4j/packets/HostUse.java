package io.github.doca4j.packets;

import io.github.doca4j.Device;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.net.LinuxInterface;
import io.github.doca4j.raw.doca_dev_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Tells whether Linux uses a port, so that taking all its traffic could end a remote login. */
final class HostUse {
    private static final int IPV4_BYTES = 4;
    private static final int IPV6_BYTES = 16;

    private interface AddressGetter {
        int get(MemorySegment info, MemorySegment address, int size);
    }

    private HostUse() {}

    /** {@return the sign of its use, as the end of a sentence} */
    static Optional<String> of(Device device) {
        if (hasAddress(device, doca_dev_h::doca_devinfo_get_ipv4_addr, IPV4_BYTES)) {
            return Optional.of("has an IPv4 address");
        }
        if (hasAddress(device, doca_dev_h::doca_devinfo_get_ipv6_addr, IPV6_BYTES)) {
            return Optional.of("has an IPv6 address, if only a link-local one");
        }
        return LinuxInterface.of(device.info()).upperInterface().map(upper -> "carries the interface " + upper);
    }

    /** DOCA states no one way to say that there is none, so both an error and an address of zeros count as that. */
    private static boolean hasAddress(Device device, AddressGetter getter, int bytes) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(bytes);
            return Devices.withInfo(device, info -> getter.get(info, address, bytes)) == 0
                    && address.mismatch(arena.allocate(bytes)) >= 0;
        }
    }
}
