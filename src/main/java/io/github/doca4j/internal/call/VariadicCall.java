package io.github.doca4j.internal.call;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.sdk.VariadicFunction;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Links one of DOCA's variadic functions for the parameters of one kernel, so that its {@code va_arg} finds them. */
final class VariadicCall {
    private static final int MAX_ARGUMENT_BYTES = 256;
    private static final int X86_INTEGER_REGISTERS = 6;
    private static final int REGISTER_STRUCT_BYTES = 16;

    private final VariadicFunction target;
    private final int fixedCount;
    /** The function's parameters, by index, in the order in which they are passed. */
    private final List<Integer> order = new ArrayList<>();

    private final List<MemoryLayout> layouts = new ArrayList<>();
    private int fillers;
    private int fillersAt;
    private boolean isRearranged;

    VariadicCall(VariadicFunction target, CFunction function) {
        this.target = target;
        fixedCount = target.fixed().argumentLayouts().size();
        List<CType> types = new ArrayList<>();
        for (CFunction.Parameter parameter : function.parameters()) {
            CType type = parameter.type();
            types.add(type);
            isRearranged |= isX86() && type.size() <= REGISTER_STRUCT_BYTES && isMisaligned(type, 1);
        }
        if (isRearranged) {
            fillRegisters(types);
        }
        for (int i = 0; i < types.size(); i++) {
            if (!order.contains(i)) {
                order.add(i);
            }
        }
        for (int index : order) {
            layouts.add(layout(types.get(index)));
        }
        layouts.addAll(fillersAt, Collections.nCopies(fillers, JAVA_LONG));
    }

    /**
     * C passes a small struct with a misaligned field on the stack, while Java would use registers. So those that C puts
     * in registers go first, fillers use up the other registers, and the rest follow in order.
     */
    private void fillRegisters(List<CType> types) {
        fillers = Math.max(0, X86_INTEGER_REGISTERS - fixedCount);
        for (int i = 0; i < types.size(); i++) {
            CType type = types.get(i);
            if (type.size() <= REGISTER_STRUCT_BYTES && !isMisaligned(type, 1) && words(type) <= fillers) {
                fillers -= words(type);
                order.add(i);
            }
        }
        fillersAt = order.size();
    }

    /** {@return a handle that takes the fixed arguments, and then the {@link #carrier} of each parameter} */
    MethodHandle link() {
        MethodHandle linked = target.link(layouts.toArray(new MemoryLayout[0]));
        if (!isRearranged) {
            return linked;
        }
        MethodHandle call = MethodHandles.insertArguments(
                linked, fixedCount + fillersAt, Collections.nCopies(fillers, 0L).toArray());
        int[] sources = IntStream.concat(
                        IntStream.range(0, fixedCount), order.stream().mapToInt(i -> fixedCount + i))
                .toArray();
        Class<?>[] parameters = new Class<?>[sources.length];
        for (int i = 0; i < sources.length; i++) {
            parameters[sources[i]] = call.type().parameterType(i);
        }
        return MethodHandles.permuteArguments(call, methodType(int.class, parameters), sources);
    }

    /** Refuses, with the reason, parameters that DOCA or the linker cannot pass. */
    static void requirePassable(CFunction function) {
        long bytes = 0;
        int words = 0;
        for (CFunction.Parameter parameter : function.parameters()) {
            Optional<String> problem = problem(parameter.type());
            if (problem.isPresent()) {
                throw new IllegalArgumentException("'" + parameter + "' " + problem.get());
            }
            bytes += parameter.type().size();
            words += words(parameter.type());
        }
        if (bytes > MAX_ARGUMENT_BYTES) {
            throw new IllegalArgumentException(
                    "its arguments take %s bytes, and DOCA allows %s; put them in device memory and pass the address"
                            .formatted(bytes, MAX_ARGUMENT_BYTES));
        }
        if (words > Arguments.MAX_WORDS) {
            throw new IllegalArgumentException("it has more parameters than Java can link (" + Arguments.MAX_WORDS
                    + " words); group them in a struct");
        }
    }

    private static Optional<String> problem(CType type) {
        if (type.kind() == CType.Kind.POINTER) {
            return Optional.of("is a pointer, which DOCA cannot pass; take a uint64_t and cast it");
        }
        if (!type.isAggregate()) {
            return type.isInteger()
                    ? Optional.empty()
                    : Optional.of("is not an integer of up to 64 bits, and the DPA has no floating point");
        }
        if (anyScalar(
                type,
                1,
                scalar -> scalar.type().kind() == CType.Kind.FLOAT
                        || scalar.type().kind() == CType.Kind.OTHER)) {
            return Optional.of("has floating-point fields, and the DPA has no floating point");
        }
        if (type.size() == 0 || type.alignment() > Long.BYTES) {
            return Optional.of(
                    "is empty or aligned to more than 8 bytes, so it cannot be passed by value; pass its address");
        }
        if (isX86()
                && type.size() <= REGISTER_STRUCT_BYTES
                && isMisaligned(type, 1) != isMisaligned(type, Integer.MAX_VALUE)) {
            return Optional.of(
                    "has an array of misaligned elements, which compilers pass in different ways; pad the elements");
        }
        if (isX86() && type.size() <= REGISTER_STRUCT_BYTES && DisputedStructs.isDisputed(type)) {
            return Optional.of(
                    "has misaligned bit-fields or a word of padding, which compilers pass in different ways; pass its address");
        }
        return Optional.empty();
    }

    private static boolean anyScalar(CType type, int elements, Predicate<CType.Field> test) {
        List<CType.Field> scalars = new ArrayList<>();
        type.forEachScalar(0, elements, scalars::add);
        return scalars.stream().anyMatch(test);
    }

    private static boolean isMisaligned(CType type, int elements) {
        return type.isAggregate()
                && anyScalar(
                        type,
                        elements,
                        scalar -> scalar.offset() % scalar.type().size() != 0);
    }

    private static boolean isX86() {
        return Install.architecture().equals("x86_64");
    }

    static int words(CType type) {
        return (int) Math.ceilDiv(type.size(), Long.BYTES);
    }

    /**
     * Every integer goes as a long, whose low half is what {@code va_arg} reads of a narrower one. JDK 22 reserves too
     * little code for an int on the stack, and crashes when it links more than 85.
     */
    private static MemoryLayout layout(CType type) {
        return type.isAggregate()
                ? MemoryLayout.structLayout(MemoryLayout.sequenceLayout(words(type), JAVA_LONG))
                : JAVA_LONG;
    }

    /** {@return how Java carries the type: as a long, or as a segment of whole words} */
    static Class<?> carrier(CType type) {
        return type.isAggregate() ? MemorySegment.class : long.class;
    }
}
