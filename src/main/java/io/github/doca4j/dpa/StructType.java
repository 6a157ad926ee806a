package io.github.doca4j.dpa;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.context.Context;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** A record that matches a struct of a context's app. Converting runs users' code, so no lock may be held for it. */
final class StructType<R extends Record> {
    private final Class<R> record;
    private final CType struct;
    private final Codec codec;

    StructType(Resource inContext, String name, Class<R> record) {
        this(Context.of(inContext).app().struct(name), record);
    }

    StructType(CType struct, Class<R> record) {
        this.record = record;
        this.struct = struct;
        codec = Codec.of(record, struct, struct.spelling());
    }

    long byteSize() {
        return struct.size();
    }

    MemorySegment zeros(int count) {
        return Codec.zeros(count * byteSize());
    }

    MemorySegment encode(Object[] values, Codec.Admission admission) {
        MemorySegment bytes = zeros(values.length);
        for (int i = 0; i < values.length; i++) {
            codec.write(record.cast(values[i]), bytes, i * byteSize(), admission);
        }
        return bytes;
    }

    List<R> decode(MemorySegment bytes, int count, Map<Long, List<Resource>> named) {
        return IntStream.range(0, count)
                .mapToObj(i -> record.cast(requireNonNull(codec.read(bytes, i * byteSize(), named))))
                .toList();
    }

    @Override
    public String toString() {
        return struct.toString();
    }
}
