package io.github.doca4j.internal.call;

import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A Java signature that has been found to match a C function's, and the steps of calling it: make a
 * {@link Frame}, have each parameter put its argument there, and hand the frame to the target.
 *
 * @param target an {@link Rpc} or a {@link KernelLaunch}
 * @param hasLeading whether a timeout or a launch comes before the C function's arguments
 * @param words how many words the arguments take
 */
record Call(Object target, boolean hasLeading, List<Parameter> parameters, int words)
        implements Function<Object, Object> {
    /** Throws an {@link IllegalArgumentException} with the reason, if the two do not match. */
    static Call of(CFunction function, long key, MethodType type, LaunchTypes launches) {
        Class<?> first = type.parameterCount() == 0 ? void.class : type.parameterType(0);
        if (function.isRpc() == (first == launches.description())) {
            throw new IllegalArgumentException(
                    function.isRpc()
                            ? "it is an RPC, not a kernel, so it is called without a Launch"
                            : "it is a kernel, not an RPC, so it must be launched, with a Launch as the first argument");
        }
        VariadicCall.requirePassable(function);
        boolean hasLeading = first == Duration.class || first == launches.description();
        List<Parameter> parameters = match(function, hasLeading ? type.dropParameterTypes(0, 1) : type);
        Class<?> result = type.returnType();
        int words = function.parameters().stream()
                .mapToInt(parameter -> VariadicCall.words(parameter.type()))
                .sum();
        Downcall downcall = new Downcall(function, key);
        if (function.isRpc()) {
            if (!List.of(long.class, int.class, boolean.class, void.class).contains(result)) {
                throw new IllegalArgumentException("an RPC's method returns long, int, boolean or void");
            }
            return new Call(new Rpc(function.name(), downcall, result, hasLeading), hasLeading, parameters, words);
        }
        if (result != launches.result() && result != void.class) {
            throw new IllegalArgumentException("a kernel's method returns Launched or void");
        }
        return new Call(new KernelLaunch(downcall, launches), hasLeading, parameters, words);
    }

    private static List<Parameter> match(CFunction function, MethodType given) {
        int expected = function.parameters().size();
        if (given.parameterCount() != expected) {
            throw new IllegalArgumentException("it takes %s %s, not %s"
                    .formatted(expected, expected == 1 ? "argument" : "arguments", given.parameterCount()));
        }
        List<Parameter> parameters = new ArrayList<>();
        int word = 0;
        for (CFunction.Parameter parameter : function.parameters()) {
            String what = "parameter " + parameter.name() + " of " + function.name();
            parameters.add(match(given.parameterType(parameters.size()), parameter.type(), word, what));
            word += VariadicCall.words(parameter.type());
        }
        return parameters;
    }

    private static Parameter match(Class<?> javaType, CType type, int word, String what) {
        if (type.isInteger() && (Integers.isIntegral(javaType) || javaType == BigInteger.class)) {
            return new Parameter.OfInteger(word, Integers.conversion(javaType, type, what));
        }
        if (javaType.isEnum()) {
            return new Parameter.OfEnum(word, new EnumCodec(javaType, type, what));
        }
        if (type.isAggregate()) {
            return new Parameter.OfStruct(word, Codec.of(javaType, type, what));
        }
        Codec.requireHandle(javaType, type, what);
        return new Parameter.OfResource(word, what);
    }

    /** {@return an empty frame, for a call from the {@link Caller}} */
    @Override
    public Object apply(Object caller) {
        return new Frame((Caller) caller, words);
    }

    /** Makes a call by name. {@link BoundInterface} writes the same steps without the loop and the boxes. */
    Object invoke(Caller caller, @Nullable Object leading, Object[] values) {
        Object frame = apply(caller);
        for (int i = 0; i < values.length; i++) {
            parameters.get(i).accept(frame, values[i]);
        }
        return target instanceof Rpc rpc
                ? (Object) rpc.applyAsLong(frame, leading)
                : ((KernelLaunch) target).apply(frame, leading);
    }
}
