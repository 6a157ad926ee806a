package io.github.doca4j.demo;

import java.nio.ByteBuffer;

/** Makes the Ethernet frames of UDP datagrams, as a client's network stack would. */
final class UdpFrames {
    /** An end of a flow. Its MAC and its IPv6 address are made from its IPv4 address. */
    record End(int address, int port) {}

    private static final int ETHERNET_BYTES = 14;
    private static final int IPV4_BYTES = 20;
    private static final int IPV6_BYTES = 40;
    private static final int UDP_BYTES = 8;
    private static final byte UDP = 17;
    private static final byte HOPS = 64;

    private UdpFrames() {}

    static byte[] overIpv4(End from, End to, int payloadBytes) {
        ByteBuffer frame = ethernet(from, to, 0x0800, IPV4_BYTES + UDP_BYTES + payloadBytes);
        frame.putShort((short) 0x4500).putShort((short) (IPV4_BYTES + UDP_BYTES + payloadBytes));
        frame.putInt(0).put(HOPS).put(UDP).putShort((short) 0);
        frame.putInt(from.address).putInt(to.address);
        frame.putShort(ETHERNET_BYTES + 10, checksum(frame, ETHERNET_BYTES, IPV4_BYTES, 0));
        return udp(frame, from, to, 2 * Integer.BYTES);
    }

    static byte[] overIpv6(End from, End to, int payloadBytes) {
        ByteBuffer frame = ethernet(from, to, 0x86dd, IPV6_BYTES + UDP_BYTES + payloadBytes);
        frame.putInt(0x6000_0000).putShort((short) (UDP_BYTES + payloadBytes));
        frame.put(UDP).put(HOPS);
        frame.putLong(0x2001_0db8_0000_0000L).putLong(Integer.toUnsignedLong(from.address));
        frame.putLong(0x2001_0db8_0000_0000L).putLong(Integer.toUnsignedLong(to.address));
        return udp(frame, from, to, 4 * Long.BYTES);
    }

    private static ByteBuffer ethernet(End from, End to, int etherType, int bytesAfter) {
        ByteBuffer frame = ByteBuffer.allocate(ETHERNET_BYTES + bytesAfter);
        frame.putShort((short) 0x0200).putInt(to.address);
        frame.putShort((short) 0x0200).putInt(from.address);
        return frame.putShort((short) etherType);
    }

    /** The checksum also covers the two addresses, which come just before. The payload is zeros, and adds nothing. */
    @SuppressWarnings("ByteBufferBackingArray") // The buffer has an array of its own.
    private static byte[] udp(ByteBuffer frame, End from, End to, int addressBytes) {
        int start = frame.position();
        int length = frame.remaining();
        frame.putShort((short) from.port).putShort((short) to.port).putShort((short) length);
        frame.putShort(checksum(frame, start - addressBytes, addressBytes + UDP_BYTES, UDP + length));
        return frame.array();
    }

    private static short checksum(ByteBuffer frame, int start, int bytes, int initial) {
        int sum = initial;
        for (int i = start; i < start + bytes; i += Short.BYTES) {
            sum += Short.toUnsignedInt(frame.getShort(i));
        }
        return (short) (0xffff - sum % 0xffff);
    }
}
