package io.github.doca4j.internal.load;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.invoke.MethodType.methodType;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.doca4j.DocaException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;

/**
 * Links the generated bindings; {@code jextract/generate} routes them here. Neither method throws, because they run
 * in static initialisers. A function that cannot be found gets a handle that throws when it is called.
 */
public final class NativeSymbols {
    private NativeSymbols() {}

    /** {@return the function's address or, if it has none yet, its name as a heap segment, which no downcall accepts} */
    public static MemorySegment address(String function) {
        try {
            return require(function);
        } catch (DocaException unavailable) {
            return MemorySegment.ofArray(function.getBytes(UTF_8));
        }
    }

    public static MethodHandle downcall(
            MemorySegment address, FunctionDescriptor descriptor, Linker.Option... options) {
        MethodHandle withoutAddress = Linker.nativeLinker().downcallHandle(descriptor, options);
        if (address.isNative()) {
            return MethodHandles.insertArguments(withoutAddress, 0, address);
        }
        try {
            MethodHandle require = MethodHandles.lookup()
                    .findStatic(NativeSymbols.class, "require", methodType(MemorySegment.class, String.class));
            return MethodHandles.foldArguments(
                    withoutAddress, require.bindTo(new String(address.toArray(JAVA_BYTE), UTF_8)));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("NativeSymbols.require", e);
        }
    }

    static MemorySegment require(String function) {
        if (PmixLibrary.has(function)) {
            return PmixLibrary.require(function);
        }
        Libraries libraries = Loader.libraries();
        return function.startsWith("cu") ? libraries.requireCuda(function) : libraries.require(function);
    }
}
