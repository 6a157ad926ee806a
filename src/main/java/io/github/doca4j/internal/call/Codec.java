package io.github.doca4j.internal.call;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves values of one Java type to and from the bytes of one C type. */
public abstract class Codec {
    /** Checks a resource that is being written, and gives the value that stands for it at the offset. */
    public interface Admission {
        long admit(Resource resource, long offset);
    }

    Codec() {}

    /**
     * Pairs two types.
     *
     * @param what names the value in messages
     * @throws IllegalArgumentException with the reason, if the types do not correspond
     */
    public static Codec of(Class<?> javaType, CType type, String what) {
        boolean isAddress = type.kind() == CType.Kind.POINTER && javaType == long.class;
        if (Integers.isIntegral(javaType) && (type.isInteger() || isAddress)) {
            return new Primitive(javaType, type, what);
        }
        if (javaType == MemorySegment.class && (type.isAggregate() || type.kind() == CType.Kind.ARRAY)) {
            return new Bytes(type, what);
        }
        if (javaType.isRecord() && type.isAggregate()) {
            return new RecordCodec(javaType, type, what);
        }
        if (javaType == byte[].class && type.isOpaque()) {
            return new Elements(javaType, type.asBytes(), what);
        }
        if (javaType.isArray() && type.element() != null) {
            // A flat Java array also stands for a C array of several dimensions.
            return new Elements(javaType, isDeeper(javaType, type) ? type.nested() : type, what);
        }
        if (javaType.isEnum()) {
            return new EnumCodec(javaType, type, what);
        }
        requireHandle(javaType, type, what);
        return new Reference(javaType, type, what);
    }

    private static boolean isDeeper(Class<?> javaType, CType type) {
        CType element = type.element();
        if (element == null) {
            return javaType.isArray() && !(javaType == byte[].class && type.isOpaque());
        }
        return javaType.isArray() && isDeeper(javaType.getComponentType(), element);
    }

    /** Refuses all but a resource that is a handle of this C type. */
    public static void requireHandle(Class<?> javaType, CType type, String what) {
        KernelType handle = KernelType.of(javaType);
        boolean fits = handle != null
                && handle.bytes() == type.size()
                && type.bitField() == null
                && (type.isInteger()
                        ? type.handleType().isEmpty() || type.handleType().equals(handle.name())
                        : type.kind() == CType.Kind.POINTER && handle.name().equals(KernelType.ADDRESS));
        if (!fits) {
            boolean isMemoryAsWord = handle != null
                    && handle.name().equals("doca_dpa_dev_mmap_t")
                    && type.isInteger()
                    && type.bits() == Long.SIZE;
            throw new IllegalArgumentException("%s is %s in C, and a Java %s%s cannot stand for that%s"
                    .formatted(
                            what,
                            type,
                            javaType.getSimpleName(),
                            handle == null ? "" : " (a " + handle.bytes() * Byte.SIZE + "-bit " + handle.name() + ")",
                            isMemoryAsWord ? ". Pass its handle() or its address(), whichever the kernel means" : ""));
        }
    }

    public abstract void write(@Nullable Object value, MemorySegment target, long offset, Admission admission);

    /** Reads a value, in which a handle may stand for one of the resources that have its bits. */
    public abstract @Nullable Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named);

    /** {@return zeros on the Java heap, aligned for any integer} */
    public static MemorySegment zeros(long bytes) {
        return MemorySegment.ofArray(new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))])
                .asSlice(0, bytes);
    }

    public static void store(MemorySegment target, long offset, long size, long bits) {
        switch ((int) size) {
            case 1 -> target.set(JAVA_BYTE, offset, (byte) bits);
            case 2 -> target.set(JAVA_SHORT_UNALIGNED, offset, (short) bits);
            case 4 -> target.set(JAVA_INT_UNALIGNED, offset, (int) bits);
            default -> target.set(JAVA_LONG_UNALIGNED, offset, bits);
        }
    }

    /** Stores an integer or an address. A bit-field leaves its neighbours as they are. */
    static void store(MemorySegment target, long offset, CType type, long bits) {
        CType.BitField field = type.bitField();
        if (field == null) {
            store(target, offset, type.size(), bits);
        } else {
            BitFields.store(target, offset, field, bits);
        }
    }

    static long load(MemorySegment source, long offset, CType type) {
        CType.BitField field = type.bitField();
        if (field != null) {
            return BitFields.load(source, offset, field);
        }
        return switch ((int) type.size()) {
            case 1 -> Byte.toUnsignedLong(source.get(JAVA_BYTE, offset));
            case 2 -> Short.toUnsignedLong(source.get(JAVA_SHORT_UNALIGNED, offset));
            case 4 -> Integer.toUnsignedLong(source.get(JAVA_INT_UNALIGNED, offset));
            default -> source.get(JAVA_LONG_UNALIGNED, offset);
        };
    }

    public static <T> T present(@Nullable T value, String what) {
        if (value == null) {
            throw new NullPointerException(what + " is null.");
        }
        return value;
    }

    private static final class Primitive extends Codec {
        private final Class<?> javaType;
        private final Integers.Conversion conversion;

        Primitive(Class<?> javaType, CType type, String what) {
            this.javaType = javaType;
            conversion = Integers.conversion(javaType, type, what);
        }

        @Override
        public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
            store(target, offset, conversion.type(), conversion.boxedToC(value));
        }

        @Override
        public Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
            return Integers.toJava(
                    javaType, conversion.type(), conversion.what(), load(source, offset, conversion.type()));
        }
    }

    private static final class Bytes extends Codec {
        private final CType type;
        private final String what;

        Bytes(CType type, String what) {
            this.type = type;
            this.what = what;
        }

        @Override
        public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
            MemorySegment bytes = (MemorySegment) present(value, what);
            if (bytes.byteSize() != type.size()) {
                throw new IllegalArgumentException("%s is %s of %s bytes, and the segment has %s."
                        .formatted(what, type, type.size(), bytes.byteSize()));
            }
            MemorySegment.copy(bytes, 0, target, offset, type.size());
        }

        @Override
        public Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
            MemorySegment bytes = source.asSlice(offset, type.size());
            CType element = type.element();
            // A segment in a byte[] is not aligned, and one in a long[] cannot be a ByteBuffer, so only native memory
            // is both.
            return element != null && element.size() == 1
                    ? MemorySegment.ofArray(bytes.toArray(JAVA_BYTE))
                    : Arena.ofAuto().allocate(type.size(), Long.BYTES).copyFrom(bytes);
        }
    }

    /** Null is written as 0, for a handle that does not exist yet. */
    private static final class Reference extends Codec {
        private final Class<?> javaType;
        private final CType type;
        private final String what;

        Reference(Class<?> javaType, CType type, String what) {
            this.javaType = javaType;
            this.type = type;
            this.what = what;
        }

        @Override
        public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
            store(target, offset, type.size(), value == null ? 0 : admission.admit((Resource) value, offset));
        }

        @Override
        public @Nullable Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
            long bits = load(source, offset, type);
            return bits == 0
                    ? null
                    : named.getOrDefault(bits, List.of()).stream()
                            .filter(javaType::isInstance)
                            .findFirst()
                            .orElseThrow(() -> new IllegalStateException(
                                    "A kernel changed %s to something that the host did not write there, or it was never written. Declare it as an integer to read it."
                                            .formatted(what)));
        }
    }

    private static final class Elements extends Codec {
        private final Class<?> javaType;
        private final int length;
        private final long stride;
        private final String what;

        private final Codec element;

        /** Set if the elements are integers whose bits pass unchanged, so that one copy moves them all. */
        private final @Nullable ValueLayout plain;

        Elements(Class<?> javaType, CType type, String what) {
            CType elementType = requireNonNull(type.element());
            this.javaType = javaType;
            this.what = what;
            length = type.length();
            stride = elementType.size();

            element = of(javaType.getComponentType(), elementType, "an element of " + what);
            plain = Stream.of(JAVA_BYTE, JAVA_SHORT_UNALIGNED, JAVA_INT_UNALIGNED, JAVA_LONG_UNALIGNED)
                    .filter(layout -> layout.carrier() == javaType.getComponentType()
                            && layout.byteSize() == stride
                            && elementType.kind() != CType.Kind.BOOL)
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
            Object array = present(value, what);
            if (Array.getLength(array) != length) {
                throw new IllegalArgumentException("%s has %s elements in C, and the Java array has %s."
                        .formatted(what, length, Array.getLength(array)));
            }
            if (plain != null) {
                MemorySegment.copy(array, 0, target, plain, offset, length);
                return;
            }
            for (int i = 0; i < length; i++) {
                element.write(Array.get(array, i), target, offset + i * stride, admission);
            }
        }

        @Override
        public Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
            Object array = Array.newInstance(javaType.getComponentType(), length);
            if (plain != null) {
                MemorySegment.copy(source, plain, offset, array, 0, length);
                return array;
            }
            for (int i = 0; i < length; i++) {
                Array.set(array, i, element.read(source, offset + i * stride, named));
            }
            return array;
        }
    }
}
