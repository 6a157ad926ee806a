package io.github.doca4j.internal.base;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Method;

/** Helpers for method handles. */
public final class Reflection {
    private Reflection() {}

    /** {@return a handle for the owner's one method of that name} */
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

    /** For {@code throw unchecked(e)} around a handle that declares no checked exception. */
    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }
}
