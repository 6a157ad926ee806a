package io.github.doca4j.internal.call;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.base.Reflection;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A record as a C struct, or as one member of a union. */
final class RecordCodec extends Codec {
    private final String what;
    private final Member[] members;
    private final long[] offsets;
    private final MethodHandle constructor;

    RecordCodec(Class<?> record, CType struct, String what) {
        this.what = what;
        RecordComponent[] components = record.getRecordComponents();
        List<CType.Field> fields = FieldPairing.of(record, struct);
        members = new Member[components.length];
        offsets = new long[components.length];
        for (int i = 0; i < components.length; i++) {
            CType.Field field = fields.get(i);
            members[i] = new Member(
                    MethodHandles.dropArguments(getter(components[i]), 1, int.class),
                    field.type(),
                    "field " + field.name() + " of " + what);
            offsets[i] = field.offset();
        }
        constructor = constructor(record)
                .asType(MethodType.genericMethodType(components.length))
                .asSpreader(Object[].class, components.length);
    }

    static MethodHandle getter(RecordComponent component) {
        Class<?> record = component.getDeclaringRecord();
        try {
            return MethodHandles.lookup().unreflect(accessible(component.getAccessor(), record));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot read the record " + record.getName(), e);
        }
    }

    static MethodHandle constructor(Class<?> record) {
        Class<?>[] types = Arrays.stream(record.getRecordComponents())
                .map(RecordComponent::getType)
                .toArray(Class<?>[]::new);
        try {
            return MethodHandles.lookup()
                    .unreflectConstructor(accessible(record.getDeclaredConstructor(types), record))
                    .asFixedArity();
        } catch (ReflectiveOperationException e) {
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

    @Override
    public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
        Object record = present(value, what);
        for (int i = 0; i < members.length; i++) {
            members[i].write(record, 0, target, offset + offsets[i], admission);
        }
    }

    @Override
    public Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
        @Nullable Object[] values = new Object[members.length];
        Arrays.setAll(values, i -> members[i].read(source, offset + offsets[i], named));
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
    }
}
