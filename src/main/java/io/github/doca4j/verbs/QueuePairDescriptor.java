package io.github.doca4j.verbs;

import io.github.doca4j.Descriptor;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.rdma.Gid;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * What a queue pair's peer connects to. Verbs define no blob for this, so the raw form is doca4j's: the number as 4
 * big-endian bytes, then the GID. A C peer that sends the two apart is met with {@link #of}.
 */
public final class QueuePairDescriptor extends Descriptor {
    private static final int MAX_NUMBER = 0xffffff;

    private QueuePairDescriptor(byte[] raw) {
        super(Kind.QUEUE_PAIR, raw);
        Sizes.requireLength("A queue pair descriptor", raw, Integer.BYTES + Gid.BYTES);
        Sizes.requireRange("A queue pair's number", number(), 0, MAX_NUMBER);
    }

    /** {@return the descriptor of the queue pair with that number, at that GID} */
    public static QueuePairDescriptor of(int number, byte[] gid) {
        Sizes.requireLength("A GID", gid, Gid.BYTES);
        return fromRaw(ByteBuffer.allocate(Integer.BYTES + Gid.BYTES)
                .putInt(number)
                .put(gid)
                .array());
    }

    /** {@return the descriptor whose {@link #toBytes} gave these} Anything else is refused. */
    public static QueuePairDescriptor fromBytes(byte[] bytes) {
        return fromRaw(unwrap(Kind.QUEUE_PAIR, bytes));
    }

    /** {@return the descriptor with this raw form, which has no checksum} */
    public static QueuePairDescriptor fromRaw(byte[] raw) {
        return new QueuePairDescriptor(raw);
    }

    /** {@return the queue pair's number} */
    public int number() {
        return ByteBuffer.wrap(toRaw()).getInt();
    }

    /** {@return the 16 bytes of its GID} */
    public byte[] gid() {
        return Arrays.copyOfRange(toRaw(), Integer.BYTES, Integer.BYTES + Gid.BYTES);
    }
}
