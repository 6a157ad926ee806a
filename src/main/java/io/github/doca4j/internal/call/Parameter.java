package io.github.doca4j.internal.call;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.context.Arguments;
import java.util.function.BiConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks one Java argument and puts it in a {@link Frame}. Bound interfaces stand in users' packages, so they reach
 * this through the JDK's interfaces. The kinds are records, since the JIT treats the fields of those as constants.
 */
sealed interface Parameter extends BiConsumer<Object, @Nullable Object> {
    /** An integer. A bound method passes a primitive as a long, and a call by name passes it boxed. */
    record OfInteger(int word, Integers.Conversion conversion) implements Parameter, ObjLongConsumer<Object> {
        @Override
        public void accept(Object frame, long value) {
            ((Frame) frame).set(word, conversion.toC(value));
        }

        @Override
        public void accept(Object frame, @Nullable Object value) {
            ((Frame) frame).set(word, conversion.boxedToC(value));
        }
    }

    record OfEnum(int word, EnumCodec codec) implements Parameter {
        @Override
        public void accept(Object frame, @Nullable Object value) {
            ((Frame) frame).set(word, codec.toC(value));
        }
    }

    record OfResource(int word, String what) implements Parameter {
        @Override
        public void accept(Object frame, @Nullable Object value) {
            Arguments arguments = (Frame) frame;
            arguments.set(word, arguments.admit((Resource) Codec.present(value, what)));
        }
    }

    record OfStruct(int word, Codec codec) implements Parameter {
        @Override
        public void accept(Object state, @Nullable Object value) {
            Frame frame = (Frame) state;
            codec.write(value, frame.struct(word), 0, frame);
        }
    }
}
