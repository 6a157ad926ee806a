package io.github.doca4j.packets;

import io.github.doca4j.Device;
import io.github.doca4j.DocaError;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.net.LinuxInterface;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_dev_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Tells whether Linux uses a port, so that taking all its traffic could end a remote login. In doubt, it does. */
final class HostUse {
    private interface AddressGetter {
        int get(MemorySegment info, MemorySegment address, int size);
    }

    /** DOCA lists no NOT_FOUND for IPv6, so another of its errors must stand for that. */
    private record Family(String name, int bytes, AddressGetter getter, DocaError otherWordForNone) {}

    private static final Family IPV4 =
            new Family("IPv4", 4, doca_dev_h::doca_devinfo_get_ipv4_addr, DocaError.NOT_FOUND);
    private static final Family IPV6 =
            new Family("IPv6", 16, doca_dev_h::doca_devinfo_get_ipv6_addr, DocaError.OPERATING_SYSTEM);

    private HostUse() {}

    /** {@return the sign of its use, as the end of a sentence} */
    static Optional<String> of(Device device) {
        return address(device, IPV4)
                .or(() -> address(device, IPV6))
                .or(() -> LinuxInterface.of(device.info())
                        .upperInterface()
                        .map(upper -> "carries the interface " + upper));
    }

    private static Optional<String> address(Device device, Family family) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment address = arena.allocate(family.bytes);
            int code = Devices.withInfo(device, info -> family.getter.get(info, address, family.bytes));
            if (code == 0) {
                boolean isZero = address.mismatch(arena.allocate(family.bytes)) < 0;
                return isZero ? Optional.empty() : Optional.of("has an " + family.name + " address");
            }
            return code == DocaError.NOT_FOUND.code() || code == family.otherWordForNone.code()
                    ? Optional.empty()
                    : Optional.of("may have an %s address, which DOCA cannot read (%s)"
                            .formatted(family.name, Status.description(code)));
        }
    }
}
