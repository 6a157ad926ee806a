package io.github.doca4j.internal.call;

import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lets a class of resources be a kernel argument, and names the C type that the kernel takes. */
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface PassedAs {
    String value();

    int bytes() default Long.BYTES;
}
