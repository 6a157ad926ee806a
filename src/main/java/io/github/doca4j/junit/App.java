package io.github.doca4j.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says which app runs in the {@code Dpa} that {@link DocaExtension} gives to a parameter. Within one test, parameters
 * that name the same app get the same context.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface App {
    /** {@return the name of an app that {@code doca4j build} has put on the test's class path} */
    String value() default "";

    /** {@return C files to build instead, relative to the working directory} They are built once for a run of tests. */
    String[] sources() default {};
}
