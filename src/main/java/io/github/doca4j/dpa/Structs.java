package io.github.doca4j.dpa;

import io.github.doca4j.internal.call.GeneratedRecord;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What the records from {@code doca4j generate} call to implement their methods. Programs use those methods, and not
 * this class. It refuses any other record with an {@link IllegalArgumentException}.
 */
public final class Structs {
    private Structs() {}

    /** {@return the value whose bytes are all 0} */
    public static <R extends Record> R zero(Class<R> record) {
        return record.cast(GeneratedRecord.of(record).zero());
    }

    /** {@return whether both are of one class and have the same contents} Padding does not count. */
    public static boolean equal(Record value, @Nullable Object other) {
        GeneratedRecord kind = GeneratedRecord.of(value.getClass());
        return other != null
                && other.getClass() == value.getClass()
                && Arrays.deepEquals(kind.contents(value), kind.contents(other));
    }

    /** {@return a hash of the contents} */
    public static int hash(Record value) {
        return Arrays.deepHashCode(GeneratedRecord.of(value.getClass()).contents(value));
    }

    /** {@return the fields, with the elements of arrays, and with unsigned numbers as such} */
    public static String print(Record value) {
        return GeneratedRecord.of(value.getClass()).print(value);
    }

    /** {@return an aligned, read-only copy of the bytes of a union} */
    public static MemorySegment copy(Class<? extends Record> union, MemorySegment bytes) {
        return GeneratedRecord.ofSegment(union).copy(bytes).asReadOnly();
    }

    /** {@return a member of a union, by its name in C} An enum is null where it is 0 and has no such constant. */
    @SuppressWarnings("unchecked") // A primitive's class cannot cast.
    public static <T> @Nullable T get(Record union, String member, Class<T> type) {
        return (T) GeneratedRecord.ofSegment(union.getClass()).get(union, member, type);
    }

    /** {@return a copy of a union in which one member has been assigned} */
    @SuppressWarnings("unchecked") // The copy is of the same class.
    public static <R extends Record, T> R with(R union, String member, Class<T> type, @Nullable T value) {
        return (R) GeneratedRecord.ofSegment(union.getClass()).with(union, member, type, value);
    }
}
