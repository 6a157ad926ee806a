package io.github.doca4j;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Locale;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * What a peer needs to connect, or to reach memory or an event. <b>It is a credential</b>: carry it over an
 * authenticated, encrypted channel. Its {@link #toString} shows no contents.
 */
public abstract class Descriptor {
    /** The most bytes that a descriptor has, in either form. */
    public static final int MAX_BYTES = 64 * 1024;

    private static final int MAGIC = 0x44344a44;
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 10;
    private static final int WRAPPING_BYTES = HEADER_BYTES + Integer.BYTES;

    /** For doca4j's own descriptors only. The tag of each kind is part of the stored format. */
    protected enum Kind {
        CONNECTION('C'),
        MEMORY('M'),
        EVENT('E'),
        QUEUE_PAIR('Q'),
        REGION('R'),
        ENDPOINT('G');

        private final byte tag;

        Kind(char tag) {
            this.tag = (byte) tag;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', ' ');
        }
    }

    private final Kind kind;
    private final byte[] raw;

    /** For doca4j's own descriptors only. */
    protected Descriptor(Kind kind, byte[] raw) {
        requireSize(kind, raw.length, MAX_BYTES - WRAPPING_BYTES);
        this.kind = kind;
        this.raw = raw.clone();
    }

    private static void requireSize(Kind kind, int length, int most) {
        if (length == 0) {
            throw refusal(kind, "it is empty");
        }
        if (length > most) {
            throw refusal(kind, "it has " + length + " bytes, and a descriptor must stay within 64 KiB");
        }
    }

    /** {@return the raw form of what {@link #toBytes} gave} For doca4j's own descriptors only. */
    protected static byte[] unwrap(Kind kind, byte[] bytes) {
        requireSize(kind, bytes.length, MAX_BYTES);
        ByteBuffer buffer = ByteBuffer.wrap(bytes.clone());
        if (bytes.length < WRAPPING_BYTES) {
            throw refusal(kind, "it is truncated");
        }
        if (buffer.getInt() != MAGIC) {
            throw refusal(kind, "it does not come from toBytes(); a C peer's blob goes to fromRaw()");
        }
        int version = Byte.toUnsignedInt(buffer.get());
        if (version != VERSION) {
            throw refusal(kind, "it has format version " + version + ", so it is corrupt or needs a newer doca4j");
        }
        byte tag = buffer.get();
        int length = buffer.getInt();
        if (length != bytes.length - WRAPPING_BYTES) {
            throw refusal(kind, "it is truncated, or has bytes added");
        }
        if (buffer.getInt(HEADER_BYTES + length) != checksum(buffer)) {
            throw refusal(kind, "it is corrupt");
        }
        if (tag != kind.tag) {
            throw refusal(kind, "it is another kind of descriptor");
        }
        byte[] raw = new byte[length];
        buffer.get(raw);
        return raw;
    }

    private static int checksum(ByteBuffer wrapped) {
        CRC32C crc = new CRC32C();
        crc.update(wrapped.slice(0, wrapped.capacity() - Integer.BYTES));
        return (int) crc.getValue();
    }

    private static IllegalArgumentException refusal(Kind kind, String reason) {
        return new IllegalArgumentException(
                "This is no valid " + kind + " descriptor: " + reason + ". Have the peer send it again, whole.");
    }

    /** {@return the form for doca4j peers and for storage, which has a version, a kind and a checksum} */
    public final byte[] toBytes() {
        ByteBuffer buffer = ByteBuffer.allocate(raw.length + WRAPPING_BYTES);
        buffer.putInt(MAGIC).put(VERSION).put(kind.tag).putInt(raw.length).put(raw);
        return buffer.putInt(checksum(buffer)).array();
    }

    /** {@return the bare blob, as a C peer has it} */
    public final byte[] toRaw() {
        return raw.clone();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Descriptor that && kind == that.kind && MessageDigest.isEqual(raw, that.raw);
    }

    /** It leaves out the contents, since hash codes end up in logs. */
    @Override
    public final int hashCode() {
        return 31 * kind.tag + raw.length;
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + "[" + raw.length + " bytes]";
    }
}
