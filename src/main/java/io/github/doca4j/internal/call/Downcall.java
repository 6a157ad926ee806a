package io.github.doca4j.internal.call;

import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.launch.Kernel;
import io.github.doca4j.internal.sdk.VariadicFunction;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/**
 * One of DOCA's variadic functions, linked for the parameters of one C function. That takes milliseconds in a young JVM,
 * and a program may never call most of what it binds, so it waits for the first call.
 *
 * <p>A method handle is fast only where it is a constant, so this writes a class with one method. For an RPC that takes
 * an integer and a struct, that is:
 *
 * {@snippet :
 * public int call(long dpa, long key, long result, long[] words, Arguments arguments) {
 *     return (int) HANDLE.invokeExact(dpa, key, result, words[0], arguments.struct(1));
 * }
 * }
 */
final class Downcall {
    interface OfRpc {
        int call(long dpa, long key, long result, long[] words, Arguments arguments);
    }

    private final CFunction function;
    private final long key;

    // A function has one of these. They never change, so threads that race to link need no lock.
    private @Nullable OfRpc rpc;
    private @Nullable Kernel kernel;

    /** @param key the address that DOCA knows the function by */
    Downcall(CFunction function, long key) {
        this.function = function;
        this.key = key;
    }

    long key() {
        return key;
    }

    OfRpc ofRpc() {
        OfRpc known = rpc;
        if (known == null) {
            known = (OfRpc) link(VariadicFunction.RPC, OfRpc.class);
            rpc = known;
        }
        return known;
    }

    Kernel ofKernel() {
        Kernel known = kernel;
        if (known == null) {
            known = new Kernel(
                    function.name(), key, (Kernel.Linked) link(VariadicFunction.LAUNCH, Kernel.Linked.class));
            kernel = known;
        }
        return known;
    }

    private Object link(VariadicFunction target, Class<?> shape) {
        MethodHandle handle = new VariadicCall(target, function).link();
        MethodType fixed = target.fixed().toMethodType();
        HiddenClass written = new HiddenClass(Downcall.class.getName() + "$Linked", shape);
        HiddenClass.Body call = written.method("call", fixed.appendParameterTypes(long[].class, Arguments.class));
        call.constant(MethodHandle.class, handle);
        for (int i = 0; i < fixed.parameterCount(); i++) {
            call.parameter(i);
        }
        int word = 0;
        for (CFunction.Parameter parameter : function.parameters()) {
            if (VariadicCall.carrier(parameter.type()) == long.class) {
                call.parameter(fixed.parameterCount());
                call.integer(word);
                call.instruction(Opcodes.LALOAD);
            } else {
                call.parameter(fixed.parameterCount() + 1);
                call.integer(word);
                call.invoke(Arguments.class, "struct", methodType(MemorySegment.class, int.class));
            }
            word += VariadicCall.words(parameter.type());
        }
        call.invoke(MethodHandle.class, "invokeExact", handle.type());
        call.end();
        return written.define(MethodHandles.lookup()).apply(function);
    }
}
