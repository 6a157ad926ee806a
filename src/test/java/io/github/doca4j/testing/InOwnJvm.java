package io.github.doca4j.testing;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs a test in a JVM of its own, where a deadlock or a crash cannot take the suite with it. Only the method runs
 * there, so it can have no parameters and no set-up methods.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(InOwnJvm.Runner.class)
public @interface InOwnJvm {
    /** {@return options for the JVM} */
    String[] value() default {};

    final class Runner implements InvocationInterceptor {
        private static final Duration LIMIT = Duration.ofMinutes(2);

        @Override
        public void interceptTestMethod(
                Invocation<Void> here, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
            here.skip();
            Method test = call.getExecutable();
            Stream<String> settings = System.getProperties().stringPropertyNames().stream()
                    .filter(name -> name.startsWith("doca4j."))
                    .map(name -> "-D" + name + "=" + System.getProperty(name));
            String[] options = Stream.concat(
                            settings,
                            Stream.of(test.getAnnotation(InOwnJvm.class).value()))
                    .toArray(String[]::new);
            Child.java(Runner.class, options)
                    .with(call.getTargetClass().getName(), test.getName())
                    .succeed()
                    .lines()
                    .forEach(System.out::println);
        }

        public static void main(String[] arguments) throws ReflectiveOperationException {
            Thread.ofPlatform().daemon().start(Runner::haltIfHung);
            Class<?> type = Class.forName(arguments[0]);
            ReflectionSupport.invokeMethod(type.getDeclaredMethod(arguments[1]), ReflectionSupport.newInstance(type));
        }

        private static void haltIfHung() {
            Threads.sleep(LIMIT);
            System.err.println("The test hung. Its platform threads were at:");
            Thread.getAllStackTraces().forEach((thread, frames) -> {
                System.err.println(thread);
                Stream.of(frames).limit(20).forEach(frame -> System.err.println("    at " + frame));
            });
            Runtime.getRuntime().halt(1);
        }
    }
}
