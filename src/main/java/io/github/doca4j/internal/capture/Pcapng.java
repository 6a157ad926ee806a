package io.github.doca4j.internal.capture;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** The format that Wireshark writes: sections of blocks, each section with its own byte order and interfaces. */
final class Pcapng extends Format {
    static final int SECTION = 0x0a0d0d0a;

    private static final int INTERFACE = 1;
    private static final int OLD_PACKET = 2;
    private static final int SIMPLE_PACKET = 3;
    private static final int ENHANCED_PACKET = 6;

    private static final int BYTE_ORDER_MAGIC = 0x1a2b3c4d;

    /** A block starts with its type and its length, and ends with its length again. */
    private static final int HEAD_BYTES = 8;

    private static final int TAIL_BYTES = 4;

    private static final int END_OF_OPTIONS = 0;
    private static final int PACKET_FLAGS = 2;
    private static final int TIME_RESOLUTION = 9;
    private static final int CHECK_LENGTH = 13;
    private static final int TIME_OFFSET = 14;

    private static final int MAX_INTERFACES = 1 << 16;
    private static final BigInteger BILLION = BigInteger.valueOf(NANOS_PER_SECOND);

    /** The nanoseconds of a tick are 0 unless they are a whole number. */
    private record Interface(
            int linkType,
            long snapBytes,
            int checkBytes,
            BigInteger ticksPerSecond,
            long nanosPerTick,
            long offsetSeconds) {

        long toNanos(long ticks) throws Damage {
            try {
                long nanos = nanosPerTick != 0 && ticks >= 0
                        ? Math.multiplyExact(ticks, nanosPerTick)
                        : new BigInteger(Long.toUnsignedString(ticks))
                                .multiply(BILLION)
                                .divide(ticksPerSecond)
                                .longValueExact();
                return Math.addExact(nanos, Math.multiplyExact(offsetSeconds, NANOS_PER_SECOND));
            } catch (ArithmeticException overflow) {
                throw new Damage("its time is centuries away");
            }
        }
    }

    private final List<Interface> interfaces = new ArrayList<>();

    Pcapng(Window window) {
        super(window);
    }

    @Override
    boolean findFrame() throws IOException {
        while (window.has(1)) {
            window.require(HEAD_BYTES + TAIL_BYTES);
            int type = (int) window.u32(0);
            if (type == SECTION) {
                beginSection();
            }
            long length = window.u32(4);
            if (length < HEAD_BYTES + TAIL_BYTES || length % 4 != 0) {
                throw new Damage("a block has a length of " + length);
            }
            switch (type) {
                case ENHANCED_PACKET, OLD_PACKET -> {
                    load(length, 28);
                    readPacket(interfaceOf(type == OLD_PACKET ? window.u16(8) : window.u32(8)));
                    return true;
                }
                case SIMPLE_PACKET -> {
                    load(length, 12);
                    readSimplePacket(interfaceOf(0));
                    return true;
                }
                case INTERFACE -> {
                    load(length, 16);
                    addInterface();
                }
                default -> {}
            }
            window.skip(length - TAIL_BYTES);
            window.require(TAIL_BYTES);
            requireTail(0, length);
            window.skip(TAIL_BYTES);
        }
        return false;
    }

    private void beginSection() throws IOException {
        window.require(16);
        int magic = window.magic(8);
        if (magic != BYTE_ORDER_MAGIC && Integer.reverseBytes(magic) != BYTE_ORDER_MAGIC) {
            throw new Damage("a section does not say which byte order it has");
        }
        window.order(magic == BYTE_ORDER_MAGIC ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        if (window.u16(12) != 1) {
            throw new Damage("a section names version " + window.u16(12) + " of pcapng, and only 1 is known");
        }
        interfaces.clear();
    }

    /** Brings the whole block into the window. */
    private void load(long length, int fixedBytes) throws IOException {
        if (length < fixedBytes + TAIL_BYTES || length > Window.CAPACITY) {
            throw new Damage("a block has a length of " + length);
        }
        recordBytes = (int) length;
        dataOffset = fixedBytes;
        window.require(recordBytes);
        requireTail(recordBytes - TAIL_BYTES, length);
    }

    private void requireTail(int offset, long length) throws Damage {
        if (window.u32(offset) != length) {
            throw new Damage("a block starts with a length of " + length + " and ends with " + window.u32(offset));
        }
    }

    private void addInterface() throws Damage {
        if (interfaces.size() == MAX_INTERFACES) {
            throw new Damage("a section has more than " + MAX_INTERFACES + " interfaces");
        }
        int resolutionAt = findOption(dataOffset, TIME_RESOLUTION, 1);
        int resolution = resolutionAt < 0 ? 6 : window.u8(resolutionAt);
        // The top bit chooses between a power of two and a power of ten.
        BigInteger ticksPerSecond = (resolution < 0x80 ? BigInteger.TEN : BigInteger.TWO).pow(resolution & 0x7f);
        int checkAt = findOption(dataOffset, CHECK_LENGTH, 1);
        int check = checkAt < 0 ? 0 : window.u8(checkAt);
        int offsetAt = findOption(dataOffset, TIME_OFFSET, Long.BYTES);
        interfaces.add(new Interface(
                window.u16(8),
                window.u32(12),
                // Some writers count bytes here, and some count bits.
                check < Byte.SIZE ? check : check / Byte.SIZE,
                ticksPerSecond,
                BILLION.mod(ticksPerSecond).signum() == 0
                        ? BILLION.divide(ticksPerSecond).longValue()
                        : 0,
                offsetAt < 0 ? 0 : window.i64(offsetAt)));
    }

    private Interface interfaceOf(long index) throws Damage {
        if (index >= interfaces.size()) {
            throw new Damage("it is from interface " + index + ", which the file has not described");
        }
        return interfaces.get((int) index);
    }

    private void readPacket(Interface source) throws Damage {
        linkType = source.linkType;
        stamp = source.toNanos(window.u32(12) << 32 | window.u32(16));
        capturedBytes = requireCapturedLength(window.u32(20), room());
        wireBytes = window.u32(24);
        int flagsAt = findOption(dataOffset + padded(capturedBytes), PACKET_FLAGS, Integer.BYTES);
        int ownCheck = flagsAt < 0 ? 0 : (int) (window.u32(flagsAt) >> 5 & 0xf);
        checkBytes = ownCheck == 0 ? source.checkBytes : ownCheck;
    }

    /** Such a block has no time, so its frame keeps that of the one before. */
    private void readSimplePacket(Interface source) throws Damage {
        linkType = source.linkType;
        wireBytes = window.u32(8);
        capturedBytes = requireCapturedLength(
                source.snapBytes == 0 ? wireBytes : Math.min(wireBytes, source.snapBytes), room());
        checkBytes = source.checkBytes;
    }

    private int room() {
        return recordBytes - dataOffset - TAIL_BYTES;
    }

    /** {@return the offset of an option's value in the loaded block, or -1} */
    private int findOption(int first, int code, int valueBytes) throws Damage {
        int end = recordBytes - TAIL_BYTES;
        int at = first;
        while (at < end && window.u16(at) != END_OF_OPTIONS) {
            int length = window.u16(at + 2);
            if (at + 4 + length > end) {
                throw new Damage("an option is longer than its block");
            }
            if (window.u16(at) == code && length >= valueBytes) {
                return at + 4;
            }
            at += 4 + padded(length);
        }
        return -1;
    }

    private static int padded(int bytes) {
        return (bytes + 3) & ~3;
    }
}
