package io.github.doca4j.internal.call;

import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints a value as C sees it: an array with its elements, and an unsigned number without a sign. */
final class ValueText {
    private ValueText() {}

    static String ofJava(@Nullable Object value, Class<?> javaType, CType type) {
        if (value != null && javaType.isArray()) {
            CType element = elementOf(type);
            StringJoiner text = new StringJoiner(", ", "[", "]");
            for (int i = 0; element != null && i < Array.getLength(value); i++) {
                text.add(ofJava(Array.get(value, i), javaType.getComponentType(), element));
            }
            return text.toString();
        }
        return value instanceof Number number && Integers.haveOneWidth(javaType, type)
                ? Integers.show(type, Integers.widen(type, number.longValue()))
                : String.valueOf(value);
    }

    /** It takes any bits, since most members of a union hold nonsense at any one time. */
    static String ofBytes(MemorySegment bytes, long offset, CType type) {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        CType element = elementOf(type);
        if (element != null) {
            for (long at = 0; at < type.size(); at += element.size()) {
                text.add(ofBytes(bytes, offset + at, element));
            }
        } else if (type.isAggregate()) {
            for (CType.Field field : type.namedFields()) {
                text.add(field.name() + "=" + ofBytes(bytes, offset + field.offset(), field.type()));
            }
        } else {
            return ofInteger(Integers.widen(type, Codec.load(bytes, offset, type)), type);
        }
        return text.toString();
    }

    private static String ofInteger(long value, CType type) {
        for (CType.Enumerator constant : type.enumerators()) {
            if (constant.value() == value) {
                return constant.name();
            }
        }
        return type.kind() == CType.Kind.BOOL ? String.valueOf(value != 0) : Integers.show(type, value);
    }

    private static @Nullable CType elementOf(CType type) {
        return (type.isOpaque() ? type.asBytes() : type.nested()).element();
    }
}
