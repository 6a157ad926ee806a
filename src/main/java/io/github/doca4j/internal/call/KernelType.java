package io.github.doca4j.internal.call;

import org.jspecify.annotations.Nullable;

/** The C type that a class of resources is to kernels, and its size. */
public record KernelType(String name, int bytes) {
    /** The type of what lies in the DPA heap. A kernel may also take that as a pointer. */
    public static final String ADDRESS = "doca_dpa_dev_uintptr_t";

    /** {@return what kernels take a resource of this class as, or null if they cannot be given one} */
    public static @Nullable KernelType of(Class<?> javaType) {
        PassedAs passed = javaType.getAnnotation(PassedAs.class);
        return passed == null ? null : new KernelType(passed.value(), passed.bytes());
    }
}
