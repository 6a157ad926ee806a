package io.github.doca4j.packets;

import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.own.Internals;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A part of a handler's local storage, named as in C, with its conversion to and from Java. */
record StateMember(String name, CType type, long offset) {
    private static final Pattern STEP = Pattern.compile("(?:^|(?<!^)\\.)(\\w+)|\\[(\\d{1,9})]");

    /** Follows a path such as {@code flows[3].bytes}. The empty path is the whole struct. */
    static StateMember find(CType struct, String path) {
        StateMember member = new StateMember(struct.spelling(), struct, 0);
        Matcher step = STEP.matcher(path).useAnchoringBounds(false).useTransparentBounds(true);
        for (int start = 0; start < path.length(); start = step.end()) {
            if (!step.region(start, path.length()).lookingAt()) {
                throw new IllegalArgumentException(
                        "\"%s\" names no member of %s. Write it as in C, such as \"flows[3].bytes\", or \"\" for the whole."
                                .formatted(path, struct));
            }
            String name = path.substring(0, step.end());
            member = step.group(1) != null
                    ? member.field(name, step.group(1))
                    : member.element(name, Integer.parseInt(step.group(2)));
        }
        if (member.type.bitField() != null) {
            throw new IllegalArgumentException(
                    path + " is a bit-field, which shares its bytes with others. Use the struct that holds it.");
        }
        return member;
    }

    private StateMember field(String path, String wanted) {
        CType.Field field = type.field(wanted);
        if (field == null) {
            throw new IllegalArgumentException("%s has no member %s; it is %s."
                    .formatted(name, wanted, type.isAggregate() ? type.definition() : type));
        }
        return new StateMember(path, field.type(), offset + field.offset());
    }

    private StateMember element(String path, int index) {
        CType array = type.nested();
        CType element = array.element();
        if (element == null || index >= array.length()) {
            throw new IllegalArgumentException("%s has no element %s; it is %s.".formatted(name, index, array));
        }
        return new StateMember(path, element, offset + index * element.size());
    }

    /** Converting runs users' code, so no lock may be held. */
    MemorySegment encode(Object value) {
        Class<?> javaType = switch (value) {
            case MemorySegment _ -> MemorySegment.class;
            case Enum<?> constant -> constant.getDeclaringClass();
            default -> unboxed(value.getClass());
        };
        MemorySegment bytes = Codec.zeros(type.size());
        Codec.of(javaType, type, name).write(value, bytes, 0, (resource, _) -> {
            throw new IllegalArgumentException(
                    "%s cannot be written to a running handler. Name resources in the record that the builder's localStorage gets, and write the other members."
                            .formatted(resource));
        });
        return bytes;
    }

    /** Checks the type, and notes the resources that each thread's state names, before a close can take them away. */
    <T> Decoder<T> decoder(Class<T> wanted, List<Resource> states) {
        Codec codec = Codec.of(unboxed(wanted), type, name);
        var resources = states.stream()
                .map(state -> Internals.node(state).storedHandles().read(() -> {}))
                .toList();
        return (bytes, thread) -> {
            Object value = codec.read(bytes, 0, resources.get(thread));
            if (value == null) {
                throw new IllegalStateException(name + " holds no resource.");
            }
            @SuppressWarnings("unchecked") // For a primitive, T is its box.
            T typed = (T) value;
            return typed;
        };
    }

    interface Decoder<T> {
        T decode(MemorySegment bytes, int thread);
    }

    private static Class<?> unboxed(Class<?> javaType) {
        return methodType(javaType).unwrap().returnType();
    }
}
