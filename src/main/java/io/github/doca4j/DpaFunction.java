package io.github.doca4j;

import io.github.doca4j.internal.app.CFunction;

/** A kernel or RPC of an app. It prints as its C signature. */
public final class DpaFunction {
    private final CFunction function;

    DpaFunction(CFunction function) {
        this.function = function;
    }

    /** {@return its name in C} */
    public String name() {
        return function.name();
    }

    /** {@return true for a {@code __dpa_rpc__} function, false for a {@code __dpa_global__} kernel} */
    public boolean isRpc() {
        return function.isRpc();
    }

    @Override
    public String toString() {
        return function.toString();
    }
}
