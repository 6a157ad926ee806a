package io.github.doca4j.internal.capture;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The next bytes of a stream, in a buffer of fixed size. Offsets count from the first byte that has not been skipped. */
final class Window {
    static final int CAPACITY = 1 << 20;

    /** A small read leaves the bytes in the CPU's cache for the parser. */
    private static final int READ_BYTES = 1 << 16;

    private final InputStream stream;
    private final byte[] bytes = new byte[CAPACITY];
    private final ByteBuffer numbers = ByteBuffer.wrap(bytes);
    private int start;
    private int end;

    Window(InputStream stream) {
        this.stream = stream;
    }

    /** {@return whether the stream has that many more bytes, which are then in the window} */
    boolean has(int count) throws IOException {
        if (end - start >= count) {
            return true;
        }
        System.arraycopy(bytes, start, bytes, 0, end - start);
        end -= start;
        start = 0;
        while (end < count) {
            int read = stream.read(bytes, end, Math.min(READ_BYTES, CAPACITY - end));
            if (read < 0) {
                return false;
            }
            end += read;
        }
        return true;
    }

    void require(int count) throws IOException {
        if (!has(count)) {
            throw new EOFException();
        }
    }

    void skip(long count) throws IOException {
        long rest = count;
        while (rest > end - start) {
            rest -= end - start;
            start = end;
            require(1);
        }
        start += (int) rest;
    }

    void order(ByteOrder order) {
        numbers.order(order);
    }

    /** {@return four bytes as they lie in the file, whatever its byte order} */
    int magic(int offset) {
        return ByteBuffer.wrap(bytes).getInt(start + offset);
    }

    int u8(int offset) {
        return Byte.toUnsignedInt(bytes[start + offset]);
    }

    int u16(int offset) {
        return Short.toUnsignedInt(numbers.getShort(start + offset));
    }

    long u32(int offset) {
        return Integer.toUnsignedLong(numbers.getInt(start + offset));
    }

    long i64(int offset) {
        return numbers.getLong(start + offset);
    }

    void copy(int offset, int length, ByteBuffer into) {
        into.put(bytes, start + offset, length);
    }
}
