package io.github.doca4j.junit;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.platform.commons.support.AnnotationSupport.findAnnotatedMethods;
import static org.junit.platform.commons.support.HierarchyTraversalMode.TOP_DOWN;

import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.load.Loader;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.lang.reflect.ParameterizedType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * Opens a {@link Doca} for each test and closes it afterwards. On the emulator, the test runs in strict mode and fails
 * on a leak, a violation or a hazard.
 *
 * {@snippet :
 * @ExtendWith(DocaExtension.class)
 * class KernelsTest {
 *     @Test
 *     void adds(@App(sources = "src/main/dpa/add.c") Dpa dpa) {
 *         assertEquals(5, dpa.call("add", 2, 3));
 *     }
 * }
 * }
 *
 * <p>A test and its {@code @BeforeEach} and {@code @AfterEach} methods can take the {@link Doca}, a {@link Dpa} with an
 * {@link App}, and the {@link Emulator}. On hardware, a test that takes the last is skipped, and one that takes an
 * {@code Optional<Emulator>} runs with an empty one.
 *
 * <p>Under JUnit's parallel execution, tests on the emulator take turns, and the methods of each run on a thread of its own.
 */
public final class DocaExtension
        implements BeforeEachCallback, AfterEachCallback, InvocationInterceptor, ParameterResolver {
    private static final Namespace NAMESPACE = Namespace.create(DocaExtension.class);

    /** What one test has open. It is not AutoCloseable, since JUnit's versions differ on whether a store closes those. */
    private record Fixture(
            Doca doca,
            @Nullable Observation observation,
            @Nullable TestThread thread,
            Map<App, Dpa> contexts) {}

    /** JUnit calls this. */
    public DocaExtension() {}

    /**
     * Makes the running test pass only if it has a violation whose message has all the texts. Each call accounts for
     * one violation, and may come before or after it.
     */
    public static void expectViolation(Emulator emulator, String... texts) {
        Observation.of(emulator).violations.expect(texts);
    }

    /** Does for a hazard what {@link #expectViolation} does. In strict mode, the hazard is still an exception too. */
    public static void expectHazard(Emulator emulator, String... texts) {
        Observation.of(emulator).hazards.expect(texts);
    }

    @Override
    public void beforeEach(ExtensionContext test) throws InterruptedException {
        Observation observation = Emulator.isInUse() ? Observation.start() : null;
        assumeFalse(observation == null && takesEmulator(test), "The test needs the emulator.");
        TestThread thread = observation != null && ForkJoinTask.inForkJoinPool() ? new TestThread() : null;
        try {
            test.getStore(NAMESPACE)
                    .put(Fixture.class, new Fixture(Doca.open(), observation, thread, new ConcurrentHashMap<>()));
        } catch (RuntimeException | Error e) {
            try (observation) {
                throw e;
            }
        }
    }

    private static boolean takesEmulator(ExtensionContext test) {
        List<Method> methods = new ArrayList<>(List.of(test.getRequiredTestMethod()));
        for (Object instance : test.getRequiredTestInstances().getAllInstances()) {
            methods.addAll(findAnnotatedMethods(instance.getClass(), BeforeEach.class, TOP_DOWN));
            methods.addAll(findAnnotatedMethods(instance.getClass(), AfterEach.class, TOP_DOWN));
        }
        return methods.stream()
                .flatMap(method -> Arrays.stream(method.getParameterTypes()))
                .anyMatch(Emulator.class::equals);
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext test) throws Throwable {
        var _ = proceed(method, test);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext test) throws Throwable {
        var _ = proceed(method, test);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext test) throws Throwable {
        var _ = proceed(method, test);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> method, ReflectiveInvocationContext<Method> call, ExtensionContext test) throws Throwable {
        var _ = proceed(method, test);
    }

    @Override
    public <T> T interceptTestFactoryMethod(
            Invocation<T> method, ReflectiveInvocationContext<Method> call, ExtensionContext test) throws Throwable {
        return proceed(method, test);
    }

    @Override
    public void interceptDynamicTest(Invocation<Void> method, DynamicTestInvocationContext call, ExtensionContext test)
            throws Throwable {
        var _ = proceed(method, test);
    }

    private static <T> T proceed(Invocation<T> method, ExtensionContext test) throws Throwable {
        Fixture fixture = test.getStore(NAMESPACE).get(Fixture.class, Fixture.class);
        return fixture == null || fixture.thread == null ? method.proceed() : fixture.thread.run(method);
    }

    @Override
    public void afterEach(ExtensionContext test) {
        Fixture fixture = test.getStore(NAMESPACE).remove(Fixture.class, Fixture.class);
        if (fixture != null) {
            // A close that reports a hazard leaves resources open, which the second close frees for the next test.
            try (Observation _ = fixture.observation;
                    TestThread _ = fixture.thread;
                    Doca doca = fixture.doca) {
                doca.close();
            }
        }
    }

    @Override
    public boolean supportsParameter(ParameterContext wanted, ExtensionContext test) {
        Parameter parameter = wanted.getParameter();
        return List.of(Doca.class, Dpa.class, Emulator.class).contains(parameter.getType())
                || (parameter.getParameterizedType() instanceof ParameterizedType generic
                        && generic.getRawType().equals(Optional.class)
                        && generic.getActualTypeArguments()[0].equals(Emulator.class));
    }

    @Override
    public Object resolveParameter(ParameterContext wanted, ExtensionContext test) {
        Class<?> type = wanted.getParameter().getType();
        Fixture fixture = test.getStore(NAMESPACE).get(Fixture.class, Fixture.class);
        if (fixture == null) {
            throw new ParameterResolutionException("Each test has its own " + type.getSimpleName() + ", so "
                    + wanted.getDeclaringExecutable().getName()
                    + " cannot take one. Take it in the test or in a @BeforeEach method.");
        }
        if (type == Doca.class) {
            return fixture.doca;
        }
        if (type == Dpa.class) {
            App app = wanted.findAnnotation(App.class).orElseThrow(DocaExtension::unclearApp);
            return fixture.contexts.computeIfAbsent(
                    app, _ -> fixture.doca.dpaDevice().startDpa(load(app, test)));
        }
        Optional<Emulator> emulator = Optional.ofNullable(fixture.observation).map(observed -> observed.emulator);
        return type == Emulator.class ? emulator.orElseThrow() : emulator;
    }

    private static DpaApp load(App app, ExtensionContext test) {
        if (app.value().isEmpty() == (app.sources().length == 0)) {
            throw unclearApp();
        }
        if (!app.value().isEmpty()) {
            return DpaApp.load(test.getRequiredTestClass(), app.value());
        }
        Path[] sources = Arrays.stream(app.sources()).map(Path::of).toArray(Path[]::new);
        // The mode is part of the key, since a build for strict mode may differ.
        return requireNonNull(test.getRoot()
                .getStore(NAMESPACE)
                .getOrComputeIfAbsent(
                        List.of(app, Loader.isStrictEmulator()), _ -> DpaApp.compile(sources), DpaApp.class));
    }

    private static ParameterResolutionException unclearApp() {
        return new ParameterResolutionException(
                "A Dpa parameter must name its app, with either @App(\"name\") or @App(sources = \"file.c\").");
    }
}
