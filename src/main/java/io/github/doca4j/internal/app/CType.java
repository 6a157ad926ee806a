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
 * @param element what an array holds
 */
public record CType(
        Kind kind,
        long size,
        long alignment,
        String spelling,
        String handleType,
        @Nullable CType element,
        List<Field> fields,
        boolean hasBitFields) {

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
