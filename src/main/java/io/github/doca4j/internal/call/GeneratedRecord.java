package io.github.doca4j.internal.call;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The behaviour of one class of generated records, which follows from the C type that it was generated from. */
public final class GeneratedRecord {
    private static final ClassValue<GeneratedRecord> ALL = new ClassValue<>() {
        @Override
        protected GeneratedRecord computeValue(Class<?> record) {
            CType type = Origin.typeOf(record);
            if (type == null) {
                throw new IllegalArgumentException(record.getName() + " is not a record that doca4j has generated.");
            }
            return new GeneratedRecord(record.getSimpleName(), type, new RecordCodec(record, type, type.spelling()));
        }
    };

    /** A member of a record that keeps its bytes, as one Java type. */
    private record Member(Class<?> javaType, long offset, Codec codec) {}

    private final String name;
    private final CType type;
    private final RecordCodec codec;
    private final Map<String, Member> members = new ConcurrentHashMap<>();

    /** The bits that some member has. A kernel may leave anything in the others. */
    private final MemorySegment significant;

    private GeneratedRecord(String name, CType type, RecordCodec codec) {
        this.name = name;
        this.type = type;
        this.codec = codec;
        significant = codec.keepsBytes ? ValueBits.of(type) : MemorySegment.NULL;
    }

    public static GeneratedRecord of(Class<?> record) {
        return ALL.get(record);
    }

    /** Like {@link #of}, for a record that keeps its bytes. Only such a record has {@link #copy}, {@link #get} and {@link #with}. */
    public static GeneratedRecord ofSegment(Class<?> record) {
        GeneratedRecord kind = of(record);
        if (!kind.codec.keepsBytes) {
            throw new IllegalArgumentException(record.getName() + " has a component for each field. Use those.");
        }
        return kind;
    }

    public Object zero() {
        return codec.read(Codec.zeros(type.size()), 0, Map.of());
    }

    /** {@return what two values are compared by, deeply} */
    public @Nullable Object[] contents(Object value) {
        if (codec.keepsBytes) {
            byte[] bytes = segment(value).toArray(JAVA_BYTE);
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] &= significant.get(JAVA_BYTE, i);
            }
            return new Object[] {bytes};
        }
        @Nullable Object[] contents = new Object[codec.components.size()];
        Arrays.setAll(contents, i -> codec.get(value, i));
        return contents;
    }

    public String print(Object value) {
        if (codec.keepsBytes) {
            return name + ValueText.ofBytes(segment(value), 0, type);
        }
        StringJoiner text = new StringJoiner(", ", name + "[", "]");
        for (int i = 0; i < codec.components.size(); i++) {
            Method accessor = codec.components.get(i).accessor();
            CType inC = codec.components.get(i).field().type();
            text.add(accessor.getName() + "=" + ValueText.ofJava(codec.get(value, i), accessor.getReturnType(), inC));
        }
        return text.toString();
    }

    private MemorySegment segment(Object value) {
        return (MemorySegment) requireNonNull(codec.get(value, 0));
    }

    public MemorySegment copy(MemorySegment bytes) {
        if (bytes.byteSize() != type.size()) {
            throw new IllegalArgumentException(
                    "%s has %s bytes, and the segment has %s.".formatted(name, type.size(), bytes.byteSize()));
        }
        return Codec.zeros(type.size()).copyFrom(bytes);
    }

    public @Nullable Object get(Object value, String cName, Class<?> javaType) {
        Member member = member(cName, javaType);
        return member.codec.read(segment(value), member.offset, Map.of());
    }

    public Object with(Object value, String cName, Class<?> javaType, @Nullable Object content) {
        Member member = member(cName, javaType);
        MemorySegment bytes = copy(segment(value));
        member.codec.write(content, bytes, member.offset, (resource, _) -> {
            throw new IllegalArgumentException("A union holds only data, and not " + resource + ".");
        });
        return codec.make(bytes);
    }

    private Member member(String cName, Class<?> javaType) {
        Member member = members.get(cName);
        if (member == null || member.javaType != javaType) {
            CType.Field field = type.field(cName);
            if (field == null) {
                throw new IllegalArgumentException(type.definition() + " has no member " + cName + ".");
            }
            String what = "field " + cName + " of " + name;
            member = new Member(javaType, field.offset(), Codec.of(javaType, field.type(), what));
            members.put(cName, member);
        }
        return member;
    }
}
