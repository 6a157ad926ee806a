package io.github.doca4j.internal.call;

import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;

/** Tells the bits of a C type that some field has from those that are padding. */
final class ValueBits {
    private ValueBits() {}

    /** {@return as many bytes as the type has, with a 0 in each bit of padding} */
    static MemorySegment of(CType type) {
        MemorySegment mask = Codec.zeros(type.size());
        mark(mask, 0, type);
        return mask;
    }

    private static void mark(MemorySegment mask, long offset, CType type) {
        CType element = type.element();
        CType.BitField bits = type.bitField();
        if (element != null) {
            for (int i = 0; i < type.length(); i++) {
                mark(mask, offset + i * element.size(), element);
            }
        } else if (type.isAggregate() && !type.hasHiddenFields()) {
            type.fields().forEach(field -> mark(mask, offset + field.offset(), field.type()));
        } else if (bits != null) {
            BitFields.store(mask, offset, bits, -1);
        } else {
            mask.asSlice(offset, type.size()).fill((byte) -1);
        }
    }
}
