package io.github.doca4j.internal.app;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A C type of the device, as the manifest describes it.
 *
 * @param alignment 0 where the manifest does not say, which is for structs and arrays that are only fields
 * @param handleType the DOCA typedef behind it, or empty
 * @param element what an array holds. One of several dimensions counts as flat, until it is {@link #nested}
 * @param hasHiddenFields whether it has bit-fields that {@code fields} lacks: those of an old app, or of a 128-bit type
 * @param dimensions the lengths of an array that was declared with several, else empty
 * @param enumerators the constants of an enum, whose kind is that of its integer; empty for other types and in old apps
 * @param bitField which bits it takes, if it is the type of a bit-field
 */
public record CType(
        Kind kind,
        long size,
        long alignment,
        String spelling,
        String handleType,
        @Nullable CType element,
        List<Field> fields,
        boolean hasHiddenFields,
        List<Long> dimensions,
        List<Enumerator> enumerators,
        @Nullable BitField bitField) {

    /** The name of a member that has none in C. */
    public static final String UNNAMED = "-";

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

    /** The bits of a field, which start {@code shift} bits above the lowest of the byte at the field's offset. */
    public record BitField(int shift, int width) {}

    /** A constant of an enum. Its value is extended to 64 bits, with its sign if the enum is signed. */
    public record Enumerator(String name, long value) {}

    /** {@return a type of which no parts are known} */
    public static CType opaque(Kind kind, long size, long alignment, String spelling) {
        return new CType(kind, size, alignment, spelling, "", null, List.of(), false, List.of(), List.of(), null);
    }

    public static CType integer(boolean signed, int bytes) {
        return opaque(
                signed ? Kind.SIGNED : Kind.UNSIGNED,
                bytes,
                bytes,
                (signed ? "int" : "uint") + bytes * Byte.SIZE + "_t");
    }

    /** {@return this integer as the type of a bit-field, or with null as it is declared} */
    public CType withBitField(@Nullable BitField bits) {
        return new CType(
                kind, size, alignment, spelling, handleType, null, List.of(), false, List.of(), enumerators, bits);
    }

    /** {@return how many bits a value takes} */
    public long bits() {
        return bitField == null ? size * Byte.SIZE : bitField.width;
    }

    public boolean isInteger() {
        return (kind == Kind.SIGNED || kind == Kind.UNSIGNED || kind == Kind.BOOL) && size <= Long.BYTES;
    }

    public boolean isAggregate() {
        return kind == Kind.STRUCT || kind == Kind.UNION;
    }

    /** {@return whether it is a scalar that Java can hold only as bytes, such as a float or a 128-bit integer} */
    public boolean isOpaque() {
        return !isInteger() && !isAggregate() && element == null && kind != Kind.POINTER;
    }

    /** {@return an array of as many bytes as it has} */
    public CType asBytes() {
        return arrayOf(integer(false, 1), size, spelling);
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
        return new CType(Kind.ARRAY, size, 0, spelling, "", element, List.of(), false, List.of(), List.of(), null);
    }

    public int length() {
        long elementSize = requireNonNull(element).size;
        return elementSize == 0 ? 0 : Math.toIntExact(size / elementSize);
    }

    public BigInteger minimum() {
        return kind == Kind.SIGNED ? BigInteger.ONE.shiftLeft((int) bits() - 1).negate() : BigInteger.ZERO;
    }

    public BigInteger maximum() {
        int bits = kind == Kind.BOOL ? 1 : (int) bits() - (kind == Kind.SIGNED ? 1 : 0);
        return BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
    }

    /** {@return whether it, or an unnamed member of it, has hidden fields} */
    public boolean hidesFields() {
        boolean hides = hasHiddenFields;
        for (Field field : fields) {
            hides |= field.name.equals(UNNAMED) && field.type.hidesFields();
        }
        return hides;
    }

    /** {@return each field that C can name in it, also those inside unnamed structs and unions} */
    public List<Field> namedFields() {
        List<Field> named = new ArrayList<>();
        flatten(0, true, named);
        return named;
    }

    /**
     * {@return the fields of a struct that lie side by side} Those of an unnamed struct count as its own, and an unnamed
     * union is one field, called {@code union1}, {@code union2} and so on.
     */
    public List<Field> parts() {
        List<Field> parts = new ArrayList<>();
        flatten(0, false, parts);
        int unions = 0;
        for (int i = 0; i < parts.size(); i++) {
            Field part = parts.get(i);
            if (part.name.equals(UNNAMED)) {
                String name = "union" + ++unions;
                while (field(name) != null) {
                    name += "_";
                }
                parts.set(i, new Field(name, part.type, part.offset));
            }
        }
        return parts;
    }

    private void flatten(long offset, boolean opensUnions, List<Field> flat) {
        for (Field field : fields) {
            if (field.name.equals(UNNAMED) && (opensUnions || field.type.kind == Kind.STRUCT)) {
                field.type.flatten(offset + field.offset, opensUnions, flat);
            } else {
                flat.add(new Field(field.name, field.type, offset + field.offset));
            }
        }
    }

    /** {@return one of the {@link #namedFields}, or null} */
    public @Nullable Field field(String name) {
        for (Field field : namedFields()) {
            if (field.name.equals(name)) {
                return field;
            }
        }
        return null;
    }

    /** Visits the scalars inside it, except bit-fields, at their offsets. Of each array it takes at most {@code elements}. */
    public void forEachScalar(long offset, int elements, Consumer<Field> visit) {
        if (element != null) {
            for (int i = 0; i < Math.min(length(), elements); i++) {
                element.forEachScalar(offset + i * element.size, elements, visit);
            }
        } else if (isAggregate()) {
            fields.forEach(field -> field.type.forEachScalar(offset + field.offset, elements, visit));
        } else if (bitField == null) {
            visit.accept(new Field("", this, offset));
        }
    }

    /** {@return a struct with its fields, for a message} */
    public String definition() {
        return fields.stream()
                .map(CType::declaration)
                .collect(joining("", spelling.replace(" <unnamed>", "") + " { ", "}"));
    }

    private static String declaration(Field field) {
        CType type = field.type;
        if (field.name.equals(UNNAMED)) {
            return type.definition() + "; ";
        }
        return type.spelling + " " + field.name + (type.bitField == null ? "" : " : " + type.bitField.width) + "; ";
    }

    @Override
    public String toString() {
        return bitField == null ? spelling : spelling + ":" + bitField.width;
    }
}
