package io.github.doca4j.internal.call;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;

/** Reads and writes a bit-field byte by byte, since a packed one may span nine bytes or end with its struct. */
final class BitFields {
    private BitFields() {}

    static long load(MemorySegment source, long offset, CType.BitField field) {
        long bits = Byte.toUnsignedLong(source.get(JAVA_BYTE, offset)) >>> field.shift();
        long next = offset + 1;
        for (int done = Byte.SIZE - field.shift(); done < field.width(); done += Byte.SIZE) {
            bits |= Byte.toUnsignedLong(source.get(JAVA_BYTE, next++)) << done;
        }
        return bits & mask(field);
    }

    static void store(MemorySegment target, long offset, CType.BitField field, long bits) {
        long mask = mask(field);
        replace(target, offset, mask << field.shift(), bits << field.shift());
        long next = offset + 1;
        for (int done = Byte.SIZE - field.shift(); done < field.width(); done += Byte.SIZE) {
            replace(target, next++, mask >>> done, bits >>> done);
        }
    }

    private static long mask(CType.BitField field) {
        return -1L >>> (Long.SIZE - field.width());
    }

    private static void replace(MemorySegment target, long offset, long mask, long bits) {
        target.set(JAVA_BYTE, offset, (byte) ((target.get(JAVA_BYTE, offset) & ~mask) | (bits & mask)));
    }
}
