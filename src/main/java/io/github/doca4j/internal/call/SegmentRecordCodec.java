package io.github.doca4j.internal.call;

import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.base.Reflection;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A generated record that keeps the bytes of a union, or of a struct that has too many fields for a constructor. */
final class SegmentRecordCodec extends Codec {
    private final long size;
    private final String what;
    private final MethodHandle getter;
    private final MethodHandle constructor;

    SegmentRecordCodec(Class<?> record, CType type, String what) {
        this.what = what;
        size = type.size();
        getter = RecordCodec.getter(record.getRecordComponents()[0])
                .asType(methodType(MemorySegment.class, Object.class));
        constructor = RecordCodec.constructor(record).asType(methodType(Object.class, MemorySegment.class));
    }

    /** {@return whether a generated record is of this kind} No other has a segment. */
    static boolean suits(Class<?> generated) {
        RecordComponent[] components = generated.getRecordComponents();
        return components.length == 1 && components[0].getType() == MemorySegment.class;
    }

    MemorySegment segment(Object record) {
        try {
            return (MemorySegment) getter.invokeExact(record);
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
    }

    /** The record's constructor copies the bytes. */
    Object record(MemorySegment bytes) {
        try {
            return (Object) constructor.invokeExact(bytes);
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        }
    }

    @Override
    public void write(@Nullable Object value, MemorySegment target, long offset, Admission admission) {
        MemorySegment.copy(segment(present(value, what)), 0, target, offset, size);
    }

    @Override
    public Object read(MemorySegment source, long offset, Map<Long, List<Resource>> named) {
        return record(source.asSlice(offset, size));
    }
}
