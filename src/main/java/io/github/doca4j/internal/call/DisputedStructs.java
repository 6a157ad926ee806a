package io.github.doca4j.internal.call;

import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;

/** Finds the structs of up to 16 bytes whose bit-fields make gcc and clang for x86 pass them in different places. */
final class DisputedStructs {
    private DisputedStructs() {}

    static boolean isDisputed(CType type) {
        return hasMisalignedBitField(type, 0) || hasWordOfPadding(type);
    }

    /** Only gcc gives a register to a word that holds nothing but unnamed bit-fields. */
    private static boolean hasWordOfPadding(CType type) {
        MemorySegment used = ValueBits.of(type);
        for (long at = 0; at < type.size(); at += Long.BYTES) {
            long bytes = Math.min(Long.BYTES, type.size() - at);
            if (used.asSlice(at, bytes).mismatch(Codec.zeros(bytes)) < 0) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasMisalignedBitField(CType type, long offset) {
        CType element = type.element();
        for (int i = 0; element != null && i < type.length(); i++) {
            if (hasMisalignedBitField(element, offset + i * element.size())) {
                return true;
            }
        }
        return type.fields().stream()
                .anyMatch(field -> field.type().bitField() == null
                        ? hasMisalignedBitField(field.type(), offset + field.offset())
                        : offset % field.type().size() != 0);
    }
}
