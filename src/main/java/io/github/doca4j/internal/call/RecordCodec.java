package io.github.doca4j.internal.call;

import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.base.Reflection;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record as a C struct or union. */
final class RecordCodec extends Codec {
    record Component(Method accessor, CType.Field field, Codec codec) {}

    final List<Component> components = new ArrayList<>();

    /**
     * Whether the record's one component is a segment with all the bytes. The generator writes such a record for a union,
     * and for a struct that has too many fields for a constructor.
     */
    final boolean keepsBytes;

    private final CType type;
    private final String what;
    private final Constructor<?> constructor;

    RecordCodec(Class<?> record, CType type, String what) {
        this.type = type;
        this.what = what;
        CType original = Origin.typeOf(record);
        if (original != null) {
            Origin.requireSameLayout(record, original, type);
        }
        RecordComponent[] declared = record.getRecordComponents();
        keepsBytes = original != null && declared.length == 1 && declared[0].getType() == MemorySegment.class;
        List<CType.Field> fields =
                keepsBytes ? List.of(new CType.Field(declared[0].getName(), type, 0)) : FieldPairing.of(record, type);
        for (int i = 0; i < declared.length; i++) {
            CType.Field field = fields.get(i);
            Method accessor = accessible(declared[i].getAccessor(), record);
            Codec codec = of(declared[i].getType(), field.type(), "field " + field.name() + " of " + what);
            components.add(new Component(accessor, field, codec));
        }
        Class<?>[] types = Arrays.stream(declared).map(RecordComponent::getType).toArray(Class<?>[]::new);
        try {
            constructor = accessible(record.getDeclaredConstructor(types), record);
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException("cannot make the record " + record.getName(), e);
        }
    }

    static <T extends AccessibleObject> T accessible(T member, Class<?> owner) {
        if (!member.trySetAccessible()) {
            throw new IllegalArgumentException(
                    "doca4j cannot reach %s: make it public in an exported package, or add 'opens %s to io.github.doca4j;' to its module"
                            .formatted(owner.getName(), owner.getPackageName()));
        }
        return member;
    }

    /** {@return the value of one of the record's components} */
    @Nullable
    Object get(Object record, int component) {
        try {
            return components.get(component).accessor.invoke(record);
        } catch (ReflectiveOperationException e) {
            throw Reflection.unchecked(requireNonNullElse(e.getCause(), e));
        }
    }

    Object make(@Nullable Object... values) {
        try {
            return constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw Reflection.unchecked(requireNonNullElse(e.getCause(), e));
        }
    }

    @Override
    public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
        Object record = present(value, what);
        for (int i = 0; i < components.size(); i++) {
            Component component = components.get(i);
            component.codec.write(get(record, i), target, offset + component.field.offset(), admission);
        }
    }

    @Override
    public Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
        if (keepsBytes) {
            // The record's constructor copies the bytes.
            return make(source.asSlice(offset, type.size()));
        }
        @Nullable Object[] values = new Object[components.size()];
        for (int i = 0; i < values.length; i++) {
            Component component = components.get(i);
            values[i] = component.codec.read(source, offset + component.field.offset(), named);
        }
        return make(values);
    }
}
