package io.github.doca4j.internal.capture;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.function.LongConsumer;

/**
 * A capture that has been read once from end to end. So a bad one is refused before any frame is replayed, and the port's MTU
 * and the output's precision can be chosen to fit.
 */
public final class Capture implements Closeable {
    /** The emulator's wire carries no more. Only frames that a host has merged come near it. */
    public static final int MAX_FRAME_BYTES = 65_535;

    private static final int FRAMES_BETWEEN_REPORTS = 1 << 14;

    private final Path name;
    private final boolean padsTruncated;

    /** A pipe can be read only once, so for that it is a temporary copy. */
    private Path file;

    private long frames;
    private long truncatedFrames;
    private int longest;
    private long longestNumber;
    private boolean hasNanoseconds;

    private Capture(Path name, boolean padsTruncated) {
        this.name = name;
        this.padsTruncated = padsTruncated;
        file = name;
    }

    /** Reads the whole file, and tells now and then how many frames it has read. */
    public static Capture survey(Path file, boolean padsTruncated, LongConsumer progress) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("Cannot read " + file + ": it is a directory. Name a pcap or pcapng file.");
        }
        Capture capture = new Capture(file, padsTruncated);
        try {
            if (!Files.isRegularFile(file)) {
                capture.copyAside();
            }
            capture.readAll(progress);
            return capture;
        } catch (IOException | RuntimeException failure) {
            capture.close();
            throw failure;
        }
    }

    private void copyAside() throws IOException {
        try (InputStream pipe = open()) {
            file = Files.createTempFile("doca4j-", ".capture");
            file.toFile().deleteOnExit();
            try (OutputStream copy = Files.newOutputStream(file)) {
                pipe.transferTo(copy);
            }
        }
    }

    private InputStream open() throws IOException {
        try {
            return Files.newInputStream(file);
        } catch (NoSuchFileException e) {
            throw new IOException("Cannot read " + name + ": there is no such file.", e);
        } catch (AccessDeniedException e) {
            throw new IOException("Cannot read " + name + ": permission denied.", e);
        }
    }

    private void readAll(LongConsumer progress) throws IOException {
        try (CaptureReader reader = reader()) {
            while (reader.next()) {
                int length = replayedLength(reader);
                frames++;
                if (length > longest) {
                    longest = length;
                    longestNumber = frames;
                }
                truncatedFrames += reader.missingBytes() > 0 ? 1 : 0;
                hasNanoseconds |= reader.stamp() % 1000 != 0;
                if (frames % FRAMES_BETWEEN_REPORTS == 0) {
                    progress.accept(frames);
                }
            }
        }
    }

    /** {@return a reader at the start of the file} */
    public CaptureReader reader() throws IOException {
        return new CaptureReader(open(), name.toString());
    }

    /** {@return the length that the reader's frame had on the wire}, unless it cannot be replayed. */
    public int replayedLength(CaptureReader frame) throws IOException {
        long length = frame.length() + frame.missingBytes();
        if (length > MAX_FRAME_BYTES) {
            throw new IOException(
                    frame.describeFrame() + " has " + length + " bytes, and a replay takes up to " + MAX_FRAME_BYTES
                            + ". Capture with the merging of frames off: ethtool -K eth0 gro off gso off tso off");
        }
        if (frame.missingBytes() > 0 && !padsTruncated) {
            throw new IOException(frame.describeFrame() + " has only " + frame.length() + " of its " + length
                    + " bytes, because of the capture's snap length. Capture with tcpdump -s 0, or have zeros stand for"
                    + " the rest: --pad-truncated, or Replay's padTruncated().");
        }
        if (frame.stamp() < 0 || frame.stamp() > PcapWriter.MAX_STAMP) {
            throw new IOException(
                    frame.describeFrame() + " has a time before 1970 or after 2106, which pcap cannot hold."
                            + " Shift the times with editcap -t.");
        }
        return (int) length;
    }

    public long frames() {
        return frames;
    }

    public long truncatedFrames() {
        return truncatedFrames;
    }

    /** {@return the length of the longest frame} */
    public int longest() {
        return longest;
    }

    /** {@return which frame is the longest, counting from 1} */
    public long longestNumber() {
        return longestNumber;
    }

    /** {@return whether microseconds would lose a part of some frame's time} */
    public boolean hasNanoseconds() {
        return hasNanoseconds;
    }

    @Override
    public void close() throws IOException {
        if (!file.equals(name)) {
            Files.deleteIfExists(file);
        }
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
