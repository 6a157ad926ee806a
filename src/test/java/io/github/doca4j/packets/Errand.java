package io.github.doca4j.packets;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.SyncEvent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A frame that tells {@code obey} of kernels/packets.c what to do with it.
 *
 * @param newLength what the handler makes its length, or 0 to leave that
 */
public record Errand(Task task, int flow, long number, int length, int newLength) {
    public enum Task {
        SEND,
        DROP,
        TO_HOST,
        NO_VERDICT,
        WAIT,
        WORK,
        CRASH,
        READ_PAST_THE_END
    }

    /** {@code struct state} */
    @SuppressWarnings("ArrayRecordComponent")
    public record State(SyncEvent gate, DeviceBuffer waiting, long[] stamps, long torn, long[] frames) {
        public static final int WORDS = 32;

        public State(SyncEvent gate, DeviceBuffer waiting) {
            this(gate, waiting, new long[WORDS], 0, new long[WORDS]);
        }
    }

    public static final int PORT = 9000;
    public static final int SHORTEST = 61;

    private static final int SOURCE_PORT = 34;
    private static final int NUMBER = 45;
    private static final int STAMP = 53;

    public Errand(Task task, long number) {
        this(task, 0, number, SHORTEST, 0);
    }

    @SuppressWarnings("EnumOrdinal")
    public byte[] frame() {
        ByteBuffer frame = ByteBuffer.allocate(length);
        frame.putShort((short) 0x0200).putInt(1).putShort((short) 0x0200).putInt(2);
        frame.putShort((short) 0x0800).putShort((short) 0x4500).putShort((short) (length - 14));
        frame.putInt(0).putInt(0x4011_0000).putInt(0xc633_6401).putInt(0xc000_0201);
        frame.putShort((short) (40_000 + flow)).putShort((short) PORT).putShort((short) (length - SOURCE_PORT));
        frame.putShort((short) 0).order(ByteOrder.LITTLE_ENDIAN);
        frame.put((byte) task.ordinal()).putShort((short) newLength).putLong(number);
        for (int i = SHORTEST; i < length; i++) {
            frame.put(i, (byte) (number + i));
        }
        return frame.array();
    }

    /** {@return the frame as the handler leaves it, while its stamps are 0} */
    public byte[] handled() {
        return Arrays.copyOf(frame(), newLength == 0 ? length : newLength);
    }

    public static int flowOf(byte[] frame) {
        return Short.toUnsignedInt(ByteBuffer.wrap(frame).getShort(SOURCE_PORT)) - 40_000;
    }

    public static long numberOf(byte[] frame) {
        return ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).getLong(NUMBER);
    }

    public static long stampOf(byte[] frame) {
        return ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN).getLong(STAMP);
    }
}
