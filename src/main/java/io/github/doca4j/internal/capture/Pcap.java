package io.github.doca4j.internal.capture;

import java.io.IOException;
import java.nio.ByteOrder;

/** The classic format, which tcpdump writes: one header, and a record for each frame. */
final class Pcap extends Format {
    static final int MICROSECOND_MAGIC = 0xa1b2c3d4;
    static final int NANOSECOND_MAGIC = 0xa1b23c4d;
    static final int MAJOR_VERSION = 2;
    static final int RECORD_HEADER_BYTES = 16;

    private static final int HEADER_BYTES = 24;
    private static final long HAS_CHECK_LENGTH = 1 << 26;

    private final long nanosPerTick;

    Pcap(Window window) throws IOException {
        super(window);
        window.require(HEADER_BYTES);
        window.order(isMagic(window.magic(0)) ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        nanosPerTick = (int) window.u32(0) == NANOSECOND_MAGIC ? 1 : 1000;
        if (window.u16(4) != MAJOR_VERSION) {
            throw new Damage("its header names version " + window.u16(4) + " of pcap, which does not exist");
        }
        long link = window.u32(20);
        linkType = (int) (link & 0xffff);
        // The top four bits count words of two bytes.
        checkBytes = (link & HAS_CHECK_LENGTH) == 0 ? 0 : (int) (link >>> 28) * 2;
        dataOffset = RECORD_HEADER_BYTES;
        window.skip(HEADER_BYTES);
    }

    static boolean startsWith(int magic) {
        return isMagic(magic) || isMagic(Integer.reverseBytes(magic));
    }

    private static boolean isMagic(int word) {
        return word == MICROSECOND_MAGIC || word == NANOSECOND_MAGIC;
    }

    @Override
    boolean findFrame() throws IOException {
        if (!window.has(1)) {
            return false;
        }
        window.require(RECORD_HEADER_BYTES);
        stamp = window.u32(0) * NANOS_PER_SECOND + window.u32(4) * nanosPerTick;
        capturedBytes = requireCapturedLength(window.u32(8), MAX_CAPTURED_BYTES);
        wireBytes = window.u32(12);
        recordBytes = RECORD_HEADER_BYTES + capturedBytes;
        window.require(recordBytes);
        return true;
    }
}
