package io.github.doca4j.internal.call;

import static java.lang.invoke.MethodType.methodType;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;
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
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Checks Java calls against an app's signatures, and links each kind of call once. */
public final class AppFunctions {
    /** @param segmentSizes those of the segments that are passed, if the app has no manifest to say what C takes */
    private record Signature(String function, MethodType type, List<Long> segmentSizes) {}

    private final AppImage app;
    private final LaunchTypes launchTypes;
    private final Map<Class<?>, UnaryOperator<Object>> implementations = new ConcurrentHashMap<>();
    private final Map<Signature, Call> byName = new ConcurrentHashMap<>();

    public AppFunctions(AppImage app, LaunchTypes launchTypes) {
        this.app = app;
        this.launchTypes = launchTypes;
    }

    public <T> T bind(Class<T> contract, Caller caller) {
        return contract.cast(implementation(contract).apply(caller));
    }

    /** Checks an interface, and returns what makes its implementation from a {@link Caller}. */
    public UnaryOperator<Object> implementation(Class<?> contract) {
        if (!contract.isInterface() || contract.isSealed() || contract.isHidden()) {
            throw new IllegalArgumentException(
                    contract.getName() + " must be an ordinary interface, with a method for each kernel or RPC.");
        }
        // Not computeIfAbsent, under whose lock the user's class loader would run. Threads that race all get the first
        // class.
        if (!implementations.containsKey(contract)) {
            implementations.putIfAbsent(contract, implement(contract));
        }
        return requireNonNull(implementations.get(contract));
    }

    private UnaryOperator<Object> implement(Class<?> contract) {
        Origin.requireSameDeclarations(contract, app);
        Map<Method, Call> targets = new LinkedHashMap<>();
        Set<String> seen = new HashSet<>();
        for (Method method : contract.getMethods()) {
            MethodType type = methodType(method.getReturnType(), method.getParameterTypes());
            if (Modifier.isAbstract(method.getModifiers())
                    && !isOfObject(method)
                    && seen.add(method.getName() + type.descriptorString())) {
                String function = functionOf(method.getName(), app::has);
                targets.put(
                        method,
                        check(
                                new Signature(function, type, List.of()),
                                contract.getSimpleName() + "." + method.getName()));
            }
        }
        return BoundInterface.define(contract, targets);
    }

    /** {@return the function that a method stands for} Underscores at its end get round the names that Java reserves. */
    public static String functionOf(String compiledName, Predicate<String> exists) {
        // Kotlin adds a hyphen and a hash to the name of a method that has an unsigned type.
        String method = compiledName.split("-", 2)[0];
        if (exists.test(method)) {
            return method;
        }
        String snakeCase = method.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
        if (exists.test(snakeCase)) {
            return snakeCase;
        }
        String bare = method.replaceFirst("_+$", "");
        return exists.test(bare) ? bare : method;
    }

    /** Throws an {@link IllegalArgumentException} with the reason, if no Java method can call the function. */
    public static void requireCallable(CFunction function) {
        VariadicCall.requirePassable(function);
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

    /** Calls a function by name. What comes first is a launch, a timeout or nothing. */
    public Object invoke(Caller caller, String function, @Nullable Object first, Object[] given) {
        List<Object> arguments = new ArrayList<>();
        if (first != null) {
            arguments.add(first);
        }
        for (int i = 0; i < requireNonNull(given, "arguments").length; i++) {
            arguments.add(requireNonNull(given[i], "Argument " + (i + 1) + " of " + function + " is null."));
        }
        MethodType type = methodType(
                        launchTypes.description().isInstance(first) ? launchTypes.result() : long.class,
                        arguments.stream()
                                .<Class<?>>map(AppFunctions::declaredType)
                                .toList())
                .unwrap();
        List<Long> sizes = app.isChecked()
                ? List.of()
                : arguments.stream()
                        .filter(MemorySegment.class::isInstance)
                        .map(segment -> ((MemorySegment) segment).byteSize())
                        .toList();
        Signature signature = new Signature(requireNonNull(function, "function"), type, sizes);
        // Not computeIfAbsent, under whose lock the static initialiser of a user's enum would run.
        Call call = byName.get(signature);
        if (call == null) {
            call = check(signature, function);
            byName.put(signature, call);
        }
        return call.invoke(caller, first, given);
    }

    private static Class<?> declaredType(Object argument) {
        return switch (argument) {
            case MemorySegment _ -> MemorySegment.class;
            case Enum<?> constant -> constant.getDeclaringClass();
            default -> argument.getClass();
        };
    }

    private Call check(Signature call, String javaName) {
        Optional<CFunction> signature = app.signature(call.function);
        try {
            return Call.of(
                    signature.orElseGet(() -> assume(call)),
                    app.key(call.function).address(),
                    call.type,
                    launchTypes);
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
    private CFunction assume(Signature call) {
        Iterator<Long> sizes = call.segmentSizes.iterator();
        List<CFunction.Parameter> parameters = new ArrayList<>();
        for (Class<?> type : call.type.parameterList()) {
            KernelType handle = KernelType.of(type);
            String name = "argument" + (parameters.size() + 1);
            if (handle != null || Integers.isIntegral(type)) {
                parameters.add(new CFunction.Parameter(
                        name, CType.integer(true, handle == null ? Integers.bytes(type) : handle.bytes())));
            } else if (type == MemorySegment.class && sizes.hasNext()) {
                parameters.add(
                        new CFunction.Parameter(name, CType.opaque(CType.Kind.STRUCT, sizes.next(), 1, "a struct")));
            } else if (!parameters.isEmpty() || (type != launchTypes.description() && type != Duration.class)) {
                throw new IllegalArgumentException("a " + type.getSimpleName()
                        + " does not say what C takes; pass integers, resources or, in a call by name, segments");
            }
        }
        return new CFunction(call.function, !call.type.parameterList().contains(launchTypes.description()), parameters);
    }
}
