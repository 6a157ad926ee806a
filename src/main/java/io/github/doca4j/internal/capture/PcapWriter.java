package io.github.doca4j.internal.capture;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Writes Ethernet frames as classic pcap, which every tool reads. */
public final class PcapWriter {
    /** The format counts seconds since 1970 in 32 bits. */
    public static final long MAX_STAMP = (1L << 32) * Format.NANOS_PER_SECOND - 1;

    private static final int MINOR_VERSION = 4;

    private final OutputStream stream;
    private final long nanosPerTick;
    private final ByteBuffer buffer =
            ByteBuffer.allocate(2 * Format.MAX_CAPTURED_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    public PcapWriter(OutputStream stream, boolean keepsNanoseconds) {
        this.stream = stream;
        nanosPerTick = keepsNanoseconds ? 1 : 1000;
        buffer.putInt(keepsNanoseconds ? Pcap.NANOSECOND_MAGIC : Pcap.MICROSECOND_MAGIC)
                .putShort((short) Pcap.MAJOR_VERSION)
                .putShort((short) MINOR_VERSION)
                .putLong(0)
                .putInt(Format.MAX_CAPTURED_BYTES)
                .putInt(CaptureReader.ETHERNET);
    }

    /** Takes the frame from the buffer's position, and moves that. The stamp is in nanoseconds since 1970. */
    public void write(long stamp, ByteBuffer frame, int length) throws IOException {
        if (buffer.remaining() < Pcap.RECORD_HEADER_BYTES + length) {
            flush();
        }
        buffer.putInt((int) (stamp / Format.NANOS_PER_SECOND))
                .putInt((int) (stamp % Format.NANOS_PER_SECOND / nanosPerTick))
                .putInt(length)
                .putInt(length);
        frame.get(buffer.array(), buffer.position(), length);
        buffer.position(buffer.position() + length);
    }

    public void flush() throws IOException {
        stream.write(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
