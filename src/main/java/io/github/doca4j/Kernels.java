package io.github.doca4j;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.Handle;
import io.github.doca4j.internal.Handles;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Forwarder;
import io.github.doca4j.internal.app.Integers;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Checks Java calls against an app's signatures, and links each kind of call once. */
final class Kernels {
    private record Call(String function, MethodType type, List<Long> segmentSizes) {}

    private final AppImage app;
    private final Map<Class<?>, MethodHandle> implementations = new ConcurrentHashMap<>();
    /** By the parts of a call, since the first hash of a record makes the JDK write many classes. */
    private final Map<List<?>, MethodHandle> byName = new ConcurrentHashMap<>();

    Kernels(AppImage app) {
        this.app = app;
    }

    <T> T bind(Class<T> contract, Calls calls) {
        if (!contract.isInterface() || contract.isSealed() || contract.isHidden()) {
            throw new IllegalArgumentException(
                    contract.getName() + " must be an ordinary interface, with a method for each kernel or RPC.");
        }
        try {
            return contract.cast((Object)
                    implementations.computeIfAbsent(contract, this::implement).invokeExact((Object) calls));
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
    }

    private MethodHandle implement(Class<?> contract) {
        Map<Method, MethodHandle> targets = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (Method method : contract.getMethods()) {
            MethodType type = methodType(method.getReturnType(), method.getParameterTypes());
            if (Modifier.isAbstract(method.getModifiers())
                    && !isOfObject(method)
                    && seen.add(method.getName() + type.descriptorString())) {
                String function = functionOf(method.getName());
                targets.put(
                        method,
                        link(new Call(function, type, List.of()), contract.getSimpleName() + "." + method.getName()));
            }
        }
        return Forwarder.define(contract, targets);
    }

    private String functionOf(String method) {
        if (app.has(method)) {
            return method;
        }
        String snakeCase = method.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
        return app.has(snakeCase) ? snakeCase : method;
    }

    private static boolean isOfObject(Method method) {
        for (Method own : Object.class.getMethods()) {
            if (own.getName().equals(method.getName())
                    && Arrays.equals(own.getParameterTypes(), method.getParameterTypes())) {
                return true;
            }
        }
        return false;
    }

    /** @param first a launch, a timeout or nothing */
    Object invoke(Calls calls, String function, @Nullable Object first, Object[] given) {
        List<Object> arguments = new ArrayList<>();
        if (first != null) {
            arguments.add(first);
        }
        for (int i = 0; i < requireNonNull(given, "arguments").length; i++) {
            arguments.add(requireNonNull(given[i], "Argument " + (i + 1) + " of " + function + " is null."));
        }
        MethodType type = methodType(
                        first instanceof Launch ? Launched.class : long.class,
                        arguments.stream()
                                .<Class<?>>map(argument ->
                                        argument instanceof MemorySegment ? MemorySegment.class : argument.getClass())
                                .toList())
                .unwrap();
        List<Long> sizes = app.isChecked()
                ? List.of()
                : arguments.stream()
                        .filter(MemorySegment.class::isInstance)
                        .map(segment -> ((MemorySegment) segment).byteSize())
                        .toList();
        MethodHandle call = byName.computeIfAbsent(
                List.of(requireNonNull(function, "function"), type, sizes),
                _ -> link(new Call(function, type, sizes), function)
                        .asSpreader(Object[].class, type.parameterCount())
                        .asType(methodType(Object.class, Object.class, Object[].class)));
        try {
            return (Object) call.invokeExact((Object) calls, arguments.toArray());
        } catch (Throwable e) {
            throw Handles.unchecked(e);
        }
    }

    private MethodHandle link(Call call, String javaName) {
        return CallLinker.link(check(call, javaName), app.key(call.function));
    }

    private CallSignature check(Call call, String javaName) {
        Optional<CFunction> signature = app.signature(call.function);
        try {
            return new CallSignature(signature.isPresent() ? signature.get() : assume(call), call.type);
        } catch (IllegalArgumentException mismatch) {
            String java = call.type.parameterList().stream()
                    .map(Class::getSimpleName)
                    .collect(joining(", ", call.type.returnType().getSimpleName() + " " + javaName + "(", ")"));
            throw new IllegalArgumentException(
                    "Cannot call %s: %s.\n  C:    %s\n  Java: %s"
                            .formatted(
                                    call.function,
                                    mismatch.getMessage(),
                                    signature.map(CFunction::toString).orElse("unknown, as the app has no manifest"),
                                    java),
                    mismatch);
        }
    }

    /** Without a manifest, the C signature is taken to be what the Java types say. */
    private static CFunction assume(Call call) {
        Iterator<Long> sizes = call.segmentSizes.iterator();
        List<CFunction.Parameter> parameters = new ArrayList<>();
        for (Class<?> type : call.type.parameterList()) {
            Handle handle = Handle.of(type);
            String name = "argument" + (parameters.size() + 1);
            if (handle != null || Integers.isIntegral(type)) {
                parameters.add(new CFunction.Parameter(
                        name, CType.integer(true, handle == null ? Integers.bytes(type) : handle.bytes())));
            } else if (type == MemorySegment.class && sizes.hasNext()) {
                parameters.add(new CFunction.Parameter(
                        name, new CType(CType.Kind.STRUCT, sizes.next(), 1, "a struct", "", null, List.of(), false)));
            } else if (!parameters.isEmpty() || (type != Launch.class && type != Duration.class)) {
                throw new IllegalArgumentException("a " + type.getSimpleName()
                        + " does not say what C takes; pass integers, resources or, in a call by name, segments");
            }
        }
        return new CFunction(call.function, !call.type.parameterList().contains(Launch.class), parameters);
    }
}
