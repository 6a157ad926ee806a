package io.github.doca4j.internal;

/** Checks of counts and ranges that several resources share. */
public final class Sizes {
    /** The largest power of two in an int, since DOCA rounds counts up to one. */
    private static final int MAX_COUNT = 1 << 30;

    private Sizes() {}

    public static int requireCount(String what, int count) {
        if (count < 1 || count > MAX_COUNT) {
            throw new IllegalArgumentException(what + " must be 1 to " + MAX_COUNT + ", not " + count + ".");
        }
        return count;
    }

    public static void requireWithin(long offset, long length, long size, Object container) {
        if ((offset | length) < 0 || length > size - offset) {
            throw new IndexOutOfBoundsException(
                    length + " bytes at offset " + offset + " do not fit in " + container + ".");
        }
    }
}
