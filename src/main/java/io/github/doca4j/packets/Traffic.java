package io.github.doca4j.packets;

import io.github.doca4j.internal.base.Sizes;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The frames that are taken from Linux and given to the DPA. Where several kinds fit a frame, a port comes first, then a
 * MAC address, then an EtherType, and {@link #everything} last.
 */
public final class Traffic {
    private static final int TCP = 6;
    private static final int UDP = 17;
    private static final int IPV4 = 0x0800;
    private static final int IPV6 = 0x86dd;
    private static final int ARP = 0x0806;
    /** Smaller values in that field are lengths. */
    private static final int FIRST_ETHER_TYPE = 0x0600;

    private static final Set<Integer> VLAN_TAGS = Set.of(0x8100, 0x88a8);

    /** Each has two of a control pipe's eight priorities, of which the lowest wins. */
    private enum Kind {
        UDP_PORT(0),
        TCP_PORT(0),
        DESTINATION_MAC(2),
        ETHER_TYPE(4),
        EVERYTHING(6);

        final int priority;

        Kind(int priority) {
            this.priority = priority;
        }
    }

    /** One entry of a pipe. A field that is 0 matches anything. */
    record Match(int priority, int ipVersion, int protocol, int port, int etherType, long destinationMac) {}

    private final Kind kind;
    private final long value;
    private final boolean insists;

    private Traffic(Kind kind, long value, boolean insists) {
        this.kind = kind;
        this.value = value;
        this.insists = insists;
    }

    /** {@return the UDP datagrams for a destination port, over IPv4 and IPv6} */
    public static Traffic udpPort(int port) {
        return new Traffic(Kind.UDP_PORT, Sizes.requireRange("A UDP port", port, 1, 0xffff), false);
    }

    /** {@return the TCP segments for a destination port, over IPv4 and IPv6} */
    public static Traffic tcpPort(int port) {
        return new Traffic(Kind.TCP_PORT, Sizes.requireRange("A TCP port", port, 1, 0xffff), false);
    }

    /** {@return the frames of an EtherType, such as {@code 0x88b5}} In a tagged frame, it is the one after the tag. */
    public static Traffic etherType(int type) {
        if (type < FIRST_ETHER_TYPE || type > 0xffff) {
            throw new IllegalArgumentException("An EtherType must be 0x0600 to 0xffff, not 0x%04x.".formatted(type));
        }
        if (VLAN_TAGS.contains(type)) {
            throw new IllegalArgumentException(
                    "0x%04x marks a VLAN tag, which steering looks past. Name the EtherType that follows the tag."
                            .formatted(type));
        }
        return new Traffic(Kind.ETHER_TYPE, type, false);
    }

    /** {@return the frames for a MAC address, such as {@code 02:00:00:00:00:01}} */
    public static Traffic destinationMac(String address) {
        String pairs = address.strip();
        if (!pairs.matches("\\p{XDigit}{2}([:-]\\p{XDigit}{2}){5}")) {
            throw new IllegalArgumentException(
                    "'" + address + "' is no MAC address. Write six bytes in hexadecimal, as in 02:00:00:00:00:01.");
        }
        long mac = HexFormat.fromHexDigitsToLong(pairs.replaceAll("[:-]", ""));
        if (mac == 0) {
            throw new IllegalArgumentException(
                    "DOCA Flow reads the MAC address " + pairs + " as any address. Name another.");
        }
        return new Traffic(Kind.DESTINATION_MAC, mac, false);
    }

    /** {@return every frame that reaches the port, <b>ARP and SSH included</b>} Linux gets none. */
    public static Traffic everything() {
        return new Traffic(Kind.EVERYTHING, 0, false);
    }

    /**
     * {@return the same traffic, to be taken even if that cuts the host off} Otherwise {@link #everything}, the EtherTypes
     * of IPv4, IPv6 and ARP, the broadcast address and the port's own are refused where Linux uses the port: if it has an
     * IP address, or carries a bond, a bridge or a VLAN.
     */
    public Traffic evenIfLinuxUsesThePort() {
        return new Traffic(kind, value, true);
    }

    /** {@return whether taking it would cut off a host that uses the port, and the caller has not accepted that} */
    boolean needsUnusedPort(EthernetPort port) {
        return !insists
                && switch (kind) {
                    case UDP_PORT, TCP_PORT -> false;
                    case DESTINATION_MAC ->
                        mac().equals("ff:ff:ff:ff:ff:ff")
                                || mac().equals(HexFormat.ofDelimiter(":").formatHex(port.macAddress()));
                    case ETHER_TYPE -> value == IPV4 || value == IPV6 || value == ARP;
                    case EVERYTHING -> true;
                };
    }

    boolean takesTheSameAs(Traffic other) {
        return kind == other.kind && value == other.value;
    }

    /** RSS hashes one IP version and one protocol for each entry, so spreading takes an entry for each pair. */
    List<Match> matches(boolean spreads) {
        if (kind == Kind.UDP_PORT || kind == Kind.TCP_PORT) {
            int protocol = kind == Kind.UDP_PORT ? UDP : TCP;
            return List.of(
                    new Match(kind.priority, 4, protocol, (int) value, 0, 0),
                    new Match(kind.priority, 6, protocol, (int) value, 0, 0));
        }
        int etherType = kind == Kind.ETHER_TYPE ? (int) value : 0;
        long mac = kind == Kind.DESTINATION_MAC ? value : 0;
        List<Match> matches = new ArrayList<>();
        for (int ipVersion : spreads ? ipVersionsOf(etherType) : List.<Integer>of()) {
            matches.add(new Match(kind.priority, ipVersion, UDP, 0, etherType, mac));
            matches.add(new Match(kind.priority, ipVersion, TCP, 0, etherType, mac));
        }
        matches.add(new Match(kind.priority + 1, 0, 0, 0, etherType, mac));
        return matches;
    }

    private static List<Integer> ipVersionsOf(int etherType) {
        return switch (etherType) {
            case 0 -> List.of(4, 6);
            case IPV4 -> List.of(4);
            case IPV6 -> List.of(6);
            default -> List.of();
        };
    }

    private String mac() {
        return "%012x".formatted(value).replaceAll("(..)(?=.)", "$1:");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Traffic traffic && takesTheSameAs(traffic) && insists == traffic.insists;
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, value, insists);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case UDP_PORT -> "UDP port " + value;
            case TCP_PORT -> "TCP port " + value;
            case DESTINATION_MAC -> "destination MAC " + mac();
            case ETHER_TYPE -> "EtherType 0x%04x".formatted(value);
            case EVERYTHING -> "everything";
        };
    }
}
