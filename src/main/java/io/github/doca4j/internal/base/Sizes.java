package io.github.doca4j.internal.base;

/** Checks of counts and ranges that several resources share. */
public final class Sizes {
    /** The largest power of two in an int, since DOCA rounds counts up to one. */
    private static final int MAX_COUNT = 1 << 30;

    private Sizes() {}

    public static int requireCount(String what, int count) {
        return requireRange(what, count, 1, MAX_COUNT);
    }

    public static int requireRange(String what, int value, int least, int most) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(what + " must be " + least + " to " + most + ", not " + value + ".");
        }
        return value;
    }

    public static void requireLength(String what, byte[] bytes, int length) {
        if (bytes.length != length) {
            throw new IllegalArgumentException(what + " has " + length + " bytes, not " + bytes.length + ".");
        }
    }

    public static void requireWithin(long offset, long length, long size, Object container) {
        if ((offset | length) < 0 || length > size - offset) {
            throw new IndexOutOfBoundsException(
                    length + " bytes at offset " + offset + " do not fit in " + container + ".");
        }
    }
}
