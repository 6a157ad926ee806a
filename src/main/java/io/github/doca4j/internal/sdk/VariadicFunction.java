package io.github.doca4j.internal.sdk;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.internal.load.NativeSymbols;
import io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_set;
import io.github.doca4j.raw.doca_dpa_h.doca_dpa_rpc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * DOCA's variadic functions, with their pointers as longs. The generated invokers take segments, and each of those is
 * either checked or, on JDK 22, allocated at every call. A test holds the parameters to the generated ones.
 */
public enum VariadicFunction {
    RPC,
    LAUNCH;

    public String cName() {
        return this == RPC ? "doca_dpa_rpc" : "doca_dpa_kernel_launch_update_set";
    }

    /** {@return the result, and the parameters before the variadic ones} */
    public FunctionDescriptor fixed() {
        return this == RPC
                ? FunctionDescriptor.of(JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG)
                : FunctionDescriptor.of(
                        JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_INT, JAVA_LONG);
    }

    private MemorySegment address() {
        return this == RPC ? doca_dpa_rpc.address() : doca_dpa_kernel_launch_update_set.address();
    }

    public MethodHandle link(MemoryLayout... variadic) {
        FunctionDescriptor fixed = fixed();
        return NativeSymbols.downcall(
                address(),
                fixed.appendArgumentLayouts(variadic),
                Linker.Option.firstVariadicArg(fixed.argumentLayouts().size()));
    }
}
