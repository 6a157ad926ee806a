package io.github.doca4j.internal;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a resource that kernels can be given, and says which C type it is to them. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Handle {
    String ADDRESS_TYPE = "doca_dpa_dev_uintptr_t";

    String value();

    int bytes() default Long.BYTES;
}
