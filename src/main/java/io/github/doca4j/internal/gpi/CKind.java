package io.github.doca4j.internal.gpi;

import java.lang.foreign.AddressLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.Locale;

/** As much of a C type as decides how it is passed. An integer has the greatest value that it can hold. */
record CKind(Sort sort, long most) {
    static final CKind POINTER = new CKind(Sort.POINTER, 0);
    static final CKind VOID = new CKind(Sort.VOID, 0);
    static final CKind OTHER = new CKind(Sort.OTHER, 0);

    enum Sort {
        INTEGER,
        POINTER,
        VOID,
        OTHER
    }

    /** Java's long ends at 63 bits, and no GPI value is negative. */
    static CKind integer(int valueBits) {
        return new CKind(Sort.INTEGER, valueBits >= Long.SIZE - 1 ? Long.MAX_VALUE : (1L << valueBits) - 1);
    }

    static CKind of(MemoryLayout layout) {
        return switch (layout) {
            case AddressLayout _ -> POINTER;
            case ValueLayout.OfBoolean _ -> integer(1);
            case ValueLayout.OfFloat _, ValueLayout.OfDouble _ -> OTHER;
            case ValueLayout value -> integer((int) value.byteSize() * Byte.SIZE);
            default -> OTHER;
        };
    }

    @Override
    public String toString() {
        return sort == Sort.OTHER ? "struct or float" : sort.name().toLowerCase(Locale.ROOT);
    }
}
