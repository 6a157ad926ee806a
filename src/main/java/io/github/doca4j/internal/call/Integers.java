package io.github.doca4j.internal.call;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.app.CType;
import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rule for Java integers as C integers. At equal width the bits pass unchanged, which is how Java carries
 * unsigned values; otherwise the value must fit.
 */
public final class Integers {
    private static final Map<Class<?>, Integer> BYTES =
            Map.of(boolean.class, 1, byte.class, 1, short.class, 2, char.class, 2, int.class, 4, long.class, 8);

    private Integers() {}

    public static boolean isIntegral(Class<?> javaType) {
        return BYTES.containsKey(javaType);
    }

    public static int bytes(Class<?> javaType) {
        return requireNonNull(BYTES.get(javaType));
    }

    /** From the values of one Java type to those of one C type. A record, since the JIT folds its fields. */
    public record Conversion(long minimum, long maximum, boolean signed, int unusedBits, CType type, String what) {
        /** Takes the Java value, widened. */
        public long toC(long value) {
            if (value < minimum || value > maximum) {
                throw doesNotFit(value, type, what);
            }
            return extend(signed, unusedBits, value);
        }

        /** Takes a boxed primitive, or a {@link BigInteger}. */
        long boxedToC(@Nullable Object value) {
            return switch (Codec.present(value, what)) {
                case BigInteger exact -> exact(exact);
                case Boolean flag -> toC(flag ? 1 : 0);
                case Character character -> toC(character);
                case Object number -> toC(((Number) number).longValue());
            };
        }

        /** The exact value must fit, whatever the width. */
        private long exact(BigInteger value) {
            if (value.compareTo(type.minimum()) < 0 || value.compareTo(type.maximum()) > 0) {
                throw doesNotFit(value, type, what);
            }
            return value.longValue();
        }
    }

    public static Conversion conversion(Class<?> javaType, CType type, String what) {
        boolean signed = type.kind() == CType.Kind.SIGNED;
        if (isIntegral(javaType) && haveOneWidth(javaType, type) && type.kind() != CType.Kind.BOOL) {
            return new Conversion(Long.MIN_VALUE, Long.MAX_VALUE, signed, Long.SIZE - (int) type.bits(), type, what);
        }
        long maximum = type.maximum().min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
        return new Conversion(type.minimum().longValue(), maximum, signed, 0, type, what);
    }

    static boolean haveOneWidth(Class<?> javaType, CType type) {
        return (long) bytes(javaType) * Byte.SIZE == type.bits();
    }

    private static long extend(boolean signed, int unusedBits, long value) {
        return signed ? value << unusedBits >> unusedBits : value << unusedBits >>> unusedBits;
    }

    private static IllegalArgumentException doesNotFit(Number value, CType type, String what) {
        return new IllegalArgumentException(
                "%s does not fit %s: %s holds %s to %s.".formatted(value, what, type, type.minimum(), type.maximum()));
    }

    /** {@return the C value that has these low bits} */
    static long widen(CType type, long bits) {
        return extend(type.kind() == CType.Kind.SIGNED, Long.SIZE - (int) type.bits(), bits);
    }

    static String show(CType type, long value) {
        return type.kind() == CType.Kind.SIGNED ? Long.toString(value) : Long.toUnsignedString(value);
    }

    /** {@return the boxed Java value for the bits of a C value} */
    public static Object toJava(Class<?> javaType, CType type, String what, long bits) {
        long value = widen(type, bits);
        if (javaType == boolean.class) {
            return value != 0;
        }
        boolean fits = value == extend(javaType != char.class, Long.SIZE - bytes(javaType) * Byte.SIZE, value)
                && (value >= 0 || type.kind() == CType.Kind.SIGNED);
        if (!fits && !haveOneWidth(javaType, type)) {
            throw new IllegalStateException("%s is %s, which does not fit a Java %s. Use a wider type."
                    .formatted(what, show(type, value), javaType));
        }
        return switch (javaType.getName()) {
            case "byte" -> (Object) (byte) value;
            case "short" -> (Object) (short) value;
            case "char" -> (Object) (char) value;
            case "int" -> (Object) (int) value;
            default -> (Object) value;
        };
    }
}
