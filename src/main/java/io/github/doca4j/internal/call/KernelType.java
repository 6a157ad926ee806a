package io.github.doca4j.internal.call;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets kernels be given a resource of this class, and says which C type it is to them. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface KernelType {
    /** The type of what lies in the DPA heap. A kernel may also take that as a pointer. */
    String ADDRESS = "doca_dpa_dev_uintptr_t";

    String value();

    int bytes() default Long.BYTES;
}
