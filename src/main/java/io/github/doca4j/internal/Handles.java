package io.github.doca4j.internal;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;
import java.lang.reflect.Method;
import java.util.function.Supplier;

/** Helpers for method handles. */
public final class Handles {
    private Handles() {}

    /** {@return a handle for the one method of that name} */
    public static MethodHandle find(MethodHandles.Lookup lookup, Class<?> owner, String name) {
        try {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    return lookup.unreflect(method);
                }
            }
            throw new NoSuchMethodException(name);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(owner.getName() + "." + name, e);
        }
    }

    /** {@return a handle that gets its target at its first call, after which the JIT sees through it} */
    public static MethodHandle lazy(MethodType type, Supplier<MethodHandle> linker) {
        MutableCallSite site = new MutableCallSite(type);
        MethodHandle target =
                MethodHandles.insertArguments(find(MethodHandles.lookup(), Handles.class, "relink"), 0, site, linker);
        site.setTarget(MethodHandles.foldArguments(MethodHandles.exactInvoker(type), target));
        return site.dynamicInvoker();
    }

    /** Threads that race here link equal handles. */
    static MethodHandle relink(MutableCallSite site, Supplier<MethodHandle> linker) {
        MethodHandle target = linker.get();
        site.setTarget(target);
        return target;
    }

    /** For {@code throw unchecked(e)} around a handle that declares no checked exception. */
    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }
}
