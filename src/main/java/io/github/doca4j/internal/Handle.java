package io.github.doca4j.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The C type that a resource is to kernels. Each class that they can be given declares it in its static initialiser.
 * Reading an annotation would make the JDK write a proxy class at every start.
 */
public record Handle(String type, int bytes) {
    public static final String ADDRESS_TYPE = "doca_dpa_dev_uintptr_t";

    private static final Map<Class<?>, Handle> DECLARED = new ConcurrentHashMap<>();

    public static void declare(Class<? extends Owned> resource, String type) {
        declare(resource, type, Long.BYTES);
    }

    public static void declare(Class<? extends Owned> resource, String type, int bytes) {
        DECLARED.put(resource, new Handle(type, bytes));
    }

    /** {@return what the class or a superclass has declared, or null} */
    public static @Nullable Handle of(Class<?> javaType) {
        if (!Owned.class.isAssignableFrom(javaType)) {
            return null;
        }
        try {
            Class.forName(javaType.getName(), true, javaType.getClassLoader());
        } catch (ClassNotFoundException hidden) {
            return null;
        }
        Handle own = DECLARED.get(javaType);
        return own != null ? own : of(javaType.getSuperclass());
    }
}
