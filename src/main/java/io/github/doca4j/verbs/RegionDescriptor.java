package io.github.doca4j.verbs;

import io.github.doca4j.Descriptor;
import io.github.doca4j.internal.base.Sizes;
import java.nio.ByteBuffer;

/**
 * A peer's memory, as work requests name it. Verbs define no blob for this, so the raw form is doca4j's: the address
 * and the size as 8 big-endian bytes each, then the key as 4.
 */
public final class RegionDescriptor extends Descriptor {
    private static final int RAW_BYTES = 2 * Long.BYTES + Integer.BYTES;

    private RegionDescriptor(byte[] raw) {
        super(Kind.REGION, raw);
        Sizes.requireLength("A region descriptor", raw, RAW_BYTES);
    }

    /** {@return the descriptor of that memory} */
    public static RegionDescriptor of(long address, long byteSize, int key) {
        return fromRaw(ByteBuffer.allocate(RAW_BYTES)
                .putLong(address)
                .putLong(byteSize)
                .putInt(key)
                .array());
    }

    /** {@return the descriptor whose {@link #toBytes} gave these} Anything else is refused. */
    public static RegionDescriptor fromBytes(byte[] bytes) {
        return fromRaw(unwrap(Kind.REGION, bytes));
    }

    /** {@return the descriptor with this raw form, which has no checksum} */
    public static RegionDescriptor fromRaw(byte[] raw) {
        return new RegionDescriptor(raw);
    }

    /** {@return the address of its first byte at the peer} */
    public long address() {
        return ByteBuffer.wrap(toRaw()).getLong();
    }

    /** {@return its size in bytes} */
    public long byteSize() {
        return ByteBuffer.wrap(toRaw()).getLong(Long.BYTES);
    }

    /** {@return the {@code rkey} of work requests} */
    public int key() {
        return ByteBuffer.wrap(toRaw()).getInt(2 * Long.BYTES);
    }
}
