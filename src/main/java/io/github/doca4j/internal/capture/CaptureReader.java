package io.github.doca4j.internal.capture;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The Ethernet frames of a pcap or pcapng file, which may be compressed with gzip, one at a time and in fixed memory. Each
 * exception names the file, the frame and the cause.
 */
public final class CaptureReader implements Closeable {
    static final int ETHERNET = 1;

    private static final int GZIP_BUFFER_BYTES = 1 << 16;

    private final String name;
    private InputStream stream;
    private @Nullable Format format;
    private long number;
    private int length;
    private long missingBytes;

    /** The name is for messages. */
    public CaptureReader(InputStream stream, String name) {
        this.stream = stream;
        this.name = name;
    }

    /** Goes to the next frame, and returns false at the end of the file. */
    public boolean next() throws IOException {
        Format frame;
        try {
            frame = format == null ? recognise() : format;
            format = frame;
            frame.window.skip(frame.recordBytes);
            frame.recordBytes = 0;
            if (!frame.findFrame()) {
                return false;
            }
        } catch (EOFException e) {
            throw new IOException(
                    name + " is cut off " + place() + ", as when a capture is killed or a copy is" + " incomplete."
                            + howToKeepTheRest(),
                    e);
        } catch (ZipException e) {
            throw new IOException(
                    name + " is damaged: gzip finds that " + place() + " (" + e.getMessage() + "). Copy it again.", e);
        } catch (Format.Damage e) {
            throw new IOException(
                    name + " is damaged " + place() + ": " + e.getMessage() + "." + howToKeepTheRest(), e);
        }
        number++;
        if (frame.linkType != ETHERNET) {
            throw notEthernet(frame.linkType);
        }
        // An adapter removes the check sequence before a frame reaches its buffer.
        long wholeLength = Math.max(Math.max(frame.wireBytes, frame.capturedBytes) - frame.checkBytes, 0);
        length = (int) Math.min(frame.capturedBytes, wholeLength);
        missingBytes = wholeLength - length;
        return true;
    }

    private Format recognise() throws IOException {
        PushbackInputStream start = new PushbackInputStream(stream, 2);
        byte[] magic = start.readNBytes(2);
        start.unread(magic);
        boolean isGzip = magic.length == 2 && magic[0] == 0x1f && magic[1] == (byte) 0x8b;
        stream = isGzip ? new GZIPInputStream(start, GZIP_BUFFER_BYTES) : start;
        Window window = new Window(stream);
        if (!window.has(1)) {
            throw new IOException(name + " is empty. A capture has a header, even if it has no frames.");
        }
        int word = window.has(Integer.BYTES) ? window.magic(0) : 0;
        if (word == Pcapng.SECTION) {
            return new Pcapng(window);
        }
        if (Pcap.startsWith(word)) {
            return new Pcap(window);
        }
        String packer = packerOf(word);
        throw new IOException(
                packer.isEmpty()
                        ? name + " is neither pcap nor pcapng. Save it as one of those, with tcpdump -w or Wireshark."
                        : name + " is compressed with " + packer + ". Unpack it first; only gzip is read directly.");
    }

    private static String packerOf(int magic) {
        return switch (magic) {
            case 0x28b52ffd -> "zstd";
            case 0x04224d18 -> "lz4";
            case 0xfd377a58 -> "xz";
            case 0x504b0304 -> "zip";
            default -> magic >>> 8 == 0x425a68 ? "bzip2" : "";
        };
    }

    private String place() {
        return format == null ? "in its header" : "at frame " + (number + 1);
    }

    private String howToKeepTheRest() {
        return number == 0
                ? " Capture or copy it again."
                : " To keep the frames before that one: tcpdump -r FILE -c " + number + " -w whole.pcap";
    }

    private IOException notEthernet(int linkType) {
        String kind = switch (linkType) {
            case 0, 108 -> " (loopback)";
            case 12, 14, 101, 228, 229 -> " (raw IP)";
            case 105, 127 -> " (Wi-Fi)";
            case 113, 276 -> " (Linux cooked, as tcpdump -i any writes)";
            default -> "";
        };
        return new IOException(describeFrame() + " has link type " + linkType + kind
                + ", and only Ethernet can be replayed. Capture on one Ethernet interface, as in tcpdump -i eth0.");
    }

    /** {@return the start of a sentence about this frame} */
    public String describeFrame() {
        return "Frame " + number + " of " + name;
    }

    /** {@return how many of the frame's bytes the file has} */
    public int length() {
        return length;
    }

    /** {@return how many more it had on the wire, which the capture's snap length has cut off} */
    public long missingBytes() {
        return missingBytes;
    }

    /** {@return its time in nanoseconds since 1970} */
    public long stamp() {
        return current().stamp;
    }

    public void copyTo(ByteBuffer into) {
        current().window.copy(current().dataOffset, length, into);
    }

    private Format current() {
        return requireNonNull(format);
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }
}
