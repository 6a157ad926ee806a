package io.github.doca4j.internal.call;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A Java enum as a C enum. Constants pair up by name, whatever their order, case, underscores and common prefix. Memory
 * starts as zeros, so a field whose enum has no constant for 0 holds that as null.
 */
final class EnumCodec extends Codec {
    private final Class<?> javaType;
    private final CType type;
    private final String what;
    private final Integers.Conversion conversion;
    private final long[] valuesByOrdinal;
    /** Where C gives one value several names, it is read as the first. */
    private final Map<Long, Object> constantsByValue = new HashMap<>();

    EnumCodec(Class<?> javaType, CType type, String what) {
        if (!type.isEnum() || !type.isInteger()) {
            throw new IllegalArgumentException(
                    "%s is %s in C, for which the app lists no constants, so the Java enum %s cannot stand for it; declare it as an enum in C and build the app again"
                            .formatted(what, type, javaType.getSimpleName()));
        }
        this.javaType = javaType;
        this.type = type;
        this.what = what;
        conversion = Integers.conversion(long.class, type, what);
        Object[] constants = javaType.getEnumConstants();
        List<String> inJava = Arrays.stream(constants)
                .map(constant -> ((Enum<?>) constant).name())
                .toList();
        List<String> inC =
                type.enumerators().stream().map(CType.Enumerator::name).toList();
        // Names may differ only in case or underscores, so the exact ones come first.
        int[] ordinals = pair(inC, inJava, UnaryOperator.identity());
        ordinals = ordinals != null ? ordinals : pair(inC, inJava, FieldPairing::plain);
        if (ordinals == null) {
            throw new IllegalArgumentException(
                    "enum %s %s does not match %s %s, the type of %s; each needs the other's constants, apart from case, underscores and a common prefix"
                            .formatted(javaType.getSimpleName(), inJava, type, inC, what));
        }
        valuesByOrdinal = new long[constants.length];
        for (int i = 0; i < ordinals.length; i++) {
            long value = type.enumerators().get(i).value();
            valuesByOrdinal[ordinals[i]] = value;
            constantsByValue.putIfAbsent(value, constants[ordinals[i]]);
        }
    }

    /** {@return the Java ordinal of each C constant, or null unless all pair up} */
    private static int @Nullable [] pair(List<String> inC, List<String> inJava, UnaryOperator<String> simplify) {
        List<String> c = inC.stream().map(simplify).toList();
        List<String> java = inJava.stream().map(simplify).toList();
        if (c.size() != java.size()) {
            return null;
        }
        if (c.size() == 1) {
            // The common prefix of one name is all of it, and any two would match.
            return c.getFirst().endsWith(java.getFirst()) ? new int[] {0} : null;
        }
        List<String> wanted = withoutCommonPrefix(c);
        List<String> offered = withoutCommonPrefix(java);
        return Set.copyOf(wanted).size() == wanted.size() && offered.containsAll(wanted)
                ? wanted.stream().mapToInt(offered::indexOf).toArray()
                : null;
    }

    private static List<String> withoutCommonPrefix(List<String> names) {
        String prefix = names.getFirst();
        for (String name : names) {
            while (!name.startsWith(prefix)) {
                prefix = prefix.substring(0, prefix.length() - 1);
            }
        }
        int length = prefix.length();
        return names.stream().map(name -> name.substring(length)).toList();
    }

    @SuppressWarnings("EnumOrdinal") // The table was made from this very class.
    long toC(@Nullable Object value) {
        return valuesByOrdinal[((Enum<?>) present(value, what)).ordinal()];
    }

    @Override
    public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
        long bits = value == null && !constantsByValue.containsKey(0L) ? 0 : toC(value);
        // A bit-field may be too narrow for some of the constants.
        store(target, offset, type, conversion.toC(bits));
    }

    @Override
    public @Nullable Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
        long value = Integers.widen(type, load(source, offset, type));
        Object constant = constantsByValue.get(value);
        if (constant == null && value != 0) {
            throw new IllegalStateException(
                    "%s is %s, for which %s has no constant. Declare it as an integer, not as %s, to read it."
                            .formatted(what, Integers.show(type, value), type, javaType.getSimpleName()));
        }
        return constant;
    }
}
