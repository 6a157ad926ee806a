package io.github.doca4j.internal.capture;

import java.io.IOException;

/** Parses one kind of capture file, and describes the frame at the start of its window. */
abstract sealed class Format permits Pcap, Pcapng {
    /** The most that libpcap captures of a frame. */
    static final int MAX_CAPTURED_BYTES = 262_144;

    static final long NANOS_PER_SECOND = 1_000_000_000;

    /** The file's content contradicts its format. */
    static final class Damage extends IOException {
        private static final long serialVersionUID = 1;

        Damage(String what) {
            super(what);
        }
    }

    final Window window;

    int linkType;
    int dataOffset;
    int capturedBytes;
    long wireBytes;

    /** How much of the frame's end is its check sequence. */
    int checkBytes;

    /** Nanoseconds since 1970. */
    long stamp;

    /** The bytes of the record that holds the frame. */
    int recordBytes;

    Format(Window window) {
        this.window = window;
    }

    /** Reads on to a frame, and returns false at the end of the file. */
    abstract boolean findFrame() throws IOException;

    static int requireCapturedLength(long bytes, long room) throws Damage {
        if (bytes > Math.min(room, MAX_CAPTURED_BYTES)) {
            throw new Damage("it claims to hold " + bytes + " bytes");
        }
        return (int) bytes;
    }
}
