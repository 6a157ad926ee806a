package io.github.doca4j.testing;

import io.github.doca4j.internal.capture.CaptureReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/** Makes the bytes of pcap and pcapng files, with no help from doca4j's own writer. */
public final class CaptureFile {
    /** A frame in hexadecimal, with its nanoseconds since 1970. */
    public record Frame(long stamp, String hex) {
        public Frame(long stamp, byte[] bytes) {
            this(stamp, HexFormat.of().formatHex(bytes));
        }

        public byte[] bytes() {
            return HexFormat.of().parseHex(hex);
        }
    }

    private static final long BILLION = 1_000_000_000;

    private final ByteArrayOutputStream file = new ByteArrayOutputStream();
    private ByteOrder order;
    private long nanosPerTick;

    private CaptureFile(ByteOrder order) {
        this.order = order;
    }

    public static CaptureFile pcap(ByteOrder order, boolean nanoseconds, int linkType) {
        CaptureFile capture = new CaptureFile(order);
        capture.nanosPerTick = nanoseconds ? 1 : 1000;
        return capture.append(capture.bytes(
                24,
                header -> header.putInt(nanoseconds ? 0xa1b23c4d : 0xa1b2c3d4)
                        .putShort((short) 2)
                        .putShort((short) 4)
                        .putLong(0)
                        .putInt(262_144)
                        .putInt(linkType)));
    }

    /** {@return what tcpdump writes on a little-endian machine} */
    public static byte[] pcap(List<Frame> frames) {
        CaptureFile capture =
                pcap(ByteOrder.LITTLE_ENDIAN, frames.stream().anyMatch(frame -> frame.stamp % 1000 != 0), 1);
        frames.forEach(frame -> capture.record(frame, 0));
        return capture.bytes();
    }

    /** Adds a frame to a pcap file, and says that the wire had that many bytes more. */
    public CaptureFile record(Frame frame, int missing) {
        byte[] data = frame.bytes();
        return append(bytes(
                16 + data.length,
                record -> record.putInt((int) (frame.stamp / BILLION))
                        .putInt((int) (frame.stamp % BILLION / nanosPerTick))
                        .putInt(data.length)
                        .putInt(data.length + missing)
                        .put(data)));
    }

    public static CaptureFile pcapng(ByteOrder order) {
        return new CaptureFile(order).section(order);
    }

    public CaptureFile section(ByteOrder newOrder) {
        order = newOrder;
        return block(
                0x0a0d0d0a,
                bytes(
                        16,
                        body -> body.putInt(0x1a2b3c4d)
                                .putShort((short) 1)
                                .putShort((short) 0)
                                .putLong(-1)),
                option(4, new byte[] {'t', 'e', 's', 't', 's'}));
    }

    public CaptureFile describeInterface(int linkType, byte[]... options) {
        return block(1, bytes(8, body -> body.putShort((short) linkType)), concat(options));
    }

    public CaptureFile packet(int source, long ticks, byte[] data, byte[]... options) {
        return block(
                6,
                bytes(
                        20,
                        body -> body.putInt(source)
                                .putInt((int) (ticks >>> 32))
                                .putInt((int) ticks)
                                .putInt(data.length)
                                .putInt(data.length)),
                data,
                concat(options));
    }

    public byte[] option(int code, byte[] value) {
        return concat(bytes(4, head -> head.putShort((short) code).putShort((short) value.length)), value);
    }

    public CaptureFile block(int type, byte[]... parts) {
        byte[] body = concat(parts);
        int length = body.length + 12;
        return append(bytes(
                length, block -> block.putInt(type).putInt(length).put(body).putInt(length)));
    }

    /** Each part is padded to four bytes. */
    private static byte[] concat(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            all.writeBytes(Arrays.copyOf(part, (part.length + 3) / 4 * 4));
        }
        return all.toByteArray();
    }

    /** {@return numbers in the file's byte order} */
    public byte[] bytes(int length, Consumer<ByteBuffer> fill) {
        ByteBuffer buffer = ByteBuffer.allocate(length).order(order);
        fill.accept(buffer);
        return buffer.array();
    }

    public byte[] bytes() {
        return file.toByteArray();
    }

    private CaptureFile append(byte[] bytes) {
        file.writeBytes(bytes);
        return this;
    }

    public static byte[] gzip(byte[] plain) throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream packer = new GZIPOutputStream(packed)) {
            packer.write(plain);
        }
        return packed.toByteArray();
    }

    public static List<Frame> read(byte[] file) throws IOException {
        List<Frame> frames = new ArrayList<>();
        readInto(frames, file);
        return frames;
    }

    /** Reads with doca4j's reader, under the name "test.pcap". The list keeps the frames that came before a failure. */
    public static void readInto(List<Frame> frames, byte[] file) throws IOException {
        try (CaptureReader reader = new CaptureReader(new ByteArrayInputStream(file), "test.pcap")) {
            while (reader.next()) {
                ByteBuffer data = ByteBuffer.allocate(reader.length());
                reader.copyTo(data);
                frames.add(new Frame(reader.stamp(), data.array()));
            }
        }
    }
}
