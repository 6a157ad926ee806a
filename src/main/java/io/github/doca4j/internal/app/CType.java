package io.github.doca4j.internal.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A C type of the device, as the manifest describes it.
 *
 * @param alignment 0 where the manifest does not say, which is for structs and arrays that are only fields
 * @param handleType the DOCA typedef behind it, or empty
 * @param element what an array holds. One of several dimensions counts as flat, until it is {@link #nested}
 * @param dimensions the lengths of an array that was declared with several, else empty
 * @param enumerators the constants of an enum, whose kind is that of its integer; empty for other types and in old apps
 */
public record CType(
        Kind kind,
        long size,
        long alignment,
        String spelling,
        String handleType,
        @Nullable CType element,
        List<Field> fields,
        boolean hasBitFields,
        List<Long> dimensions,
        List<Enumerator> enumerators) {

    /** A type that is no enum, and no array of several dimensions. */
    public CType(
            Kind kind,
            long size,
            long alignment,
            String spelling,
            String handleType,
            @Nullable CType element,
            List<Field> fields,
            boolean hasBitFields) {
        this(kind, size, alignment, spelling, handleType, element, fields, hasBitFields, List.of(), List.of());
    }

    public enum Kind {
        SIGNED,
        UNSIGNED,
        BOOL,
        FLOAT,
        POINTER,
        STRUCT,
        UNION,
        ARRAY,
        OTHER
    }

    public record Field(String name, CType type, long offset) {}

    /** A constant of an enum. Its value is extended to 64 bits, with its sign if the enum is signed. */
    public record Enumerator(String name, long value) {}

    public static CType integer(boolean signed, int bytes) {
        return new CType(
                signed ? Kind.SIGNED : Kind.UNSIGNED,
                bytes,
                bytes,
                (signed ? "int" : "uint") + bytes * Byte.SIZE + "_t",
                "",
                null,
                List.of(),
                false);
    }

    public boolean isInteger() {
        return (kind == Kind.SIGNED || kind == Kind.UNSIGNED || kind == Kind.BOOL) && size <= Long.BYTES;
    }

    public boolean isAggregate() {
        return kind == Kind.STRUCT || kind == Kind.UNION;
    }

    public boolean isEnum() {
        return !enumerators.isEmpty();
    }

    /** {@return an array of several dimensions as an array of arrays, to any depth; any other type as it is} */
    public CType nested() {
        if (element == null) {
            return this;
        }
        CType inner = element.nested();
        String suffix = "";
        for (int i = dimensions.size() - 1; i > 0; i--) {
            suffix = "[" + dimensions.get(i) + "]" + suffix;
            inner = arrayOf(inner, dimensions.get(i) * inner.size, element.spelling + suffix);
        }
        return arrayOf(
                inner,
                size,
                suffix.isEmpty() ? spelling : element.spelling + "[" + dimensions.getFirst() + "]" + suffix);
    }

    private static CType arrayOf(CType element, long size, String spelling) {
        return new CType(Kind.ARRAY, size, 0, spelling, "", element, List.of(), false);
    }

    public int length() {
        long elementSize = requireNonNull(element).size;
        return elementSize == 0 ? 0 : Math.toIntExact(size / elementSize);
    }

    public BigInteger minimum() {
        return kind == Kind.SIGNED
                ? BigInteger.ONE.shiftLeft((int) size * Byte.SIZE - 1).negate()
                : BigInteger.ZERO;
    }

    public BigInteger maximum() {
        int bits = kind == Kind.BOOL ? 1 : (int) size * Byte.SIZE - (kind == Kind.SIGNED ? 1 : 0);
        return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    }

    /** Visits the scalars inside it, at their offsets. Of each array it takes at most {@code elements}. */
    public void forEachScalar(long offset, int elements, Consumer<Field> visit) {
        if (element != null) {
            for (int i = 0; i < Math.min(length(), elements); i++) {
                element.forEachScalar(offset + i * element.size, elements, visit);
            }
        } else if (isAggregate()) {
            fields.forEach(field -> field.type.forEachScalar(offset + field.offset, elements, visit));
        } else {
            visit.accept(new Field("", this, offset));
        }
    }

    /** {@return a struct with its fields, for a message} */
    public String definition() {
        return fields.stream()
                .map(field -> field.type.spelling + " " + field.name + "; ")
                .collect(joining("", spelling + " { ", "}"));
    }

    @Override
    public String toString() {
        return spelling;
    }
}
