package io.github.doca4j.internal.call;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.base.Reflection;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The behaviour of one class of generated records, which follows from the C type that it was generated from. */
public abstract sealed class GeneratedRecord {
    private static final ClassValue<GeneratedRecord> ALL = new ClassValue<>() {
        @Override
        protected GeneratedRecord computeValue(Class<?> record) {
            CType type = Origin.typeOf(record);
            if (type == null) {
                throw new IllegalArgumentException(record.getName() + " is not a record that doca4j has generated.");
            }
            return SegmentRecordCodec.suits(record) ? new OfSegment(record, type) : new OfComponents(record, type);
        }
    };

    final Class<?> record;
    final CType type;

    private GeneratedRecord(Class<?> record, CType type) {
        this.record = record;
        this.type = type;
    }

    public static GeneratedRecord of(Class<?> record) {
        return ALL.get(record);
    }

    /** {@return the same for a record that keeps its bytes} */
    public static OfSegment ofSegment(Class<?> record) {
        if (of(record) instanceof OfSegment kind) {
            return kind;
        }
        throw new IllegalArgumentException(record.getName() + " has a component for each field. Use those.");
    }

    public @Nullable Object zero() {
        return codec().read(Codec.zeros(type.size()), 0, Map.of());
    }

    abstract Codec codec();

    /** {@return what two values are compared by, deeply} */
    public abstract @Nullable Object[] contents(Object value);

    public abstract String print(Object value);

    private static final class OfComponents extends GeneratedRecord {
        private final RecordComponent[] components;
        private final List<CType.Field> fields;
        private final List<MethodHandle> getters;
        private final Codec codec;

        OfComponents(Class<?> record, CType type) {
            super(record, type);
            components = record.getRecordComponents();
            fields = FieldPairing.of(record, type);
            getters = Arrays.stream(components)
                    .map(component -> RecordCodec.getter(component).asType(methodType(Object.class, Object.class)))
                    .toList();
            codec = new RecordCodec(record, type, type.spelling());
        }

        @Override
        Codec codec() {
            return codec;
        }

        @Override
        public @Nullable Object[] contents(Object value) {
            @Nullable Object[] contents = new Object[components.length];
            try {
                for (int i = 0; i < contents.length; i++) {
                    contents[i] = (Object) getters.get(i).invokeExact(value);
                }
            } catch (Throwable e) {
                throw Reflection.unchecked(e);
            }
            return contents;
        }

        @Override
        public String print(Object value) {
            StringJoiner text = new StringJoiner(", ", record.getSimpleName() + "[", "]");
            @Nullable Object[] contents = contents(value);
            for (int i = 0; i < contents.length; i++) {
                RecordComponent component = components[i];
                text.add(component.getName() + "="
                        + ValueText.ofJava(
                                contents[i], component.getType(), fields.get(i).type()));
            }
            return text.toString();
        }
    }

    /** A record whose one component is a segment, and whose accessors read the members from that. */
    public static final class OfSegment extends GeneratedRecord {
        private record Accessor(Class<?> javaType, long offset, Codec.Member member) {}

        private final SegmentRecordCodec codec;
        private final Map<String, Accessor> accessors = new ConcurrentHashMap<>();

        /** The bits that some member has. A kernel may leave anything in the others. */
        private final MemorySegment significant;

        private OfSegment(Class<?> record, CType type) {
            super(record, type);
            codec = new SegmentRecordCodec(record, type, type.spelling());
            significant = ValueBits.of(type);
        }

        @Override
        Codec codec() {
            return codec;
        }

        public MemorySegment copy(MemorySegment bytes) {
            if (bytes.byteSize() != type.size()) {
                throw new IllegalArgumentException("%s has %s bytes, and the segment has %s."
                        .formatted(record.getSimpleName(), type.size(), bytes.byteSize()));
            }
            return Codec.zeros(type.size()).copyFrom(bytes);
        }

        public @Nullable Object get(Object value, String member, Class<?> javaType) {
            Accessor accessor = accessor(member, javaType);
            return accessor.member.read(codec.segment(value), accessor.offset, Map.of());
        }

        public Object with(Object value, String member, Class<?> javaType, @Nullable Object content) {
            Accessor accessor = accessor(member, javaType);
            MemorySegment bytes = copy(codec.segment(value));
            accessor.member.write(new Object[] {content}, 0, bytes, accessor.offset, (resource, _) -> {
                throw new IllegalArgumentException("A union holds only data, and not " + resource + ".");
            });
            return codec.record(bytes);
        }

        private Accessor accessor(String member, Class<?> javaType) {
            Accessor accessor = accessors.get(member);
            if (accessor == null || accessor.javaType != javaType) {
                CType.Field field = type.field(member);
                if (field == null) {
                    throw new IllegalArgumentException(type.definition() + " has no member " + member + ".");
                }
                MethodHandle getter = MethodHandles.arrayElementGetter(Object[].class)
                        .asType(methodType(javaType, Object[].class, int.class));
                String what = "field " + member + " of " + record.getSimpleName();
                accessor = new Accessor(javaType, field.offset(), new Codec.Member(getter, field.type(), what));
                accessors.put(member, accessor);
            }
            return accessor;
        }

        @Override
        public Object[] contents(Object value) {
            byte[] bytes = codec.segment(value).toArray(JAVA_BYTE);
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] &= significant.get(JAVA_BYTE, i);
            }
            return new Object[] {bytes};
        }

        @Override
        public String print(Object value) {
            return record.getSimpleName() + ValueText.ofBytes(codec.segment(value), 0, type);
        }
    }
}
