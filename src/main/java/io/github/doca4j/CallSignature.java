package io.github.doca4j;

import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Codec;
import io.github.doca4j.internal.app.Integers;
import io.github.doca4j.internal.app.VariadicCall;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A Java signature that has been found to match a C function's, so that linking it cannot fail. */
final class CallSignature {
    /**
     * One of the C function's parameters. It is an integer, a struct or, with neither conversion nor codec, a resource.
     *
     * @param what names it in messages
     */
    record Argument(
            Class<?> javaType,
            CType type,
            String what,
            Integers.@Nullable Conversion integer,
            @Nullable Codec struct) {}

    final CFunction function;
    final Class<?> result;
    final boolean hasTimeout;
    final List<Argument> arguments = new ArrayList<>();

    /** Throws an {@link IllegalArgumentException} with the reason, if they do not match. */
    CallSignature(CFunction function, MethodType type) {
        this.function = function;
        result = type.returnType();
        Class<?> first = type.parameterCount() == 0 ? void.class : type.parameterType(0);
        hasTimeout = first == Duration.class;
        if (function.isRpc() == (first == Launch.class)) {
            throw new IllegalArgumentException(
                    function.isRpc()
                            ? "it is an RPC, not a kernel, so it is called without a Launch"
                            : "it is a kernel, not an RPC, so it must be launched, with a Launch as the first argument");
        }
        VariadicCall.requirePassable(function);
        int leading = hasTimeout || first == Launch.class ? 1 : 0;
        int expected = function.parameters().size();
        if (type.parameterCount() - leading != expected) {
            throw new IllegalArgumentException("it takes %s %s, not %s"
                    .formatted(expected, expected == 1 ? "argument" : "arguments", type.parameterCount() - leading));
        }
        for (int i = 0; i < expected; i++) {
            arguments.add(
                    match(type.parameterType(leading + i), function.parameters().get(i)));
        }
        requireResultType();
    }

    private Argument match(Class<?> javaType, CFunction.Parameter parameter) {
        CType type = parameter.type();
        String what = "parameter " + parameter.name() + " of " + function.name();
        if (type.isInteger() && (Integers.isIntegral(javaType) || javaType == BigInteger.class)) {
            return new Argument(javaType, type, what, Integers.conversion(javaType, type, what), null);
        }
        if (type.isAggregate()) {
            return new Argument(javaType, type, what, null, Codec.of(javaType, type, what));
        }
        Codec.requireHandle(javaType, type, what);
        return new Argument(javaType, type, what, null, null);
    }

    private void requireResultType() {
        if (function.isRpc()
                && !List.of(long.class, int.class, boolean.class, void.class).contains(result)) {
            throw new IllegalArgumentException("an RPC's method returns long, int, boolean or void");
        }
        if (!function.isRpc() && result != Launched.class && result != void.class) {
            throw new IllegalArgumentException("a kernel's method returns Launched or void");
        }
    }
}
