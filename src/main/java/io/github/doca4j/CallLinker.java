package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_add;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_set;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_rpc;

import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.Handles;
import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Codec;
import io.github.doca4j.internal.app.Integers;
import io.github.doca4j.internal.app.VariadicCall;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the method handle for one Java signature of one C function: from the {@link Calls} and the Java arguments,
 * through the checks and the lock, to DOCA's variadic call. On a platform thread an RPC neither boxes nor allocates.
 */
final class CallLinker {
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final CFunction function;
    private final MemorySegment key;
    private final MethodType type;
    private final boolean hasTimeout;
    /** The Java types of the C function's own parameters. */
    private final List<Class<?>> arguments;

    private final List<MethodHandle> converters = new ArrayList<>();

    /** Makes every check of the signature, so that linking cannot fail on one. */
    CallLinker(CFunction function, MemorySegment key, MethodType type) {
        this.function = function;
        this.key = key;
        this.type = type;
        Class<?> first = type.parameterCount() == 0 ? void.class : type.parameterType(0);
        hasTimeout = first == Duration.class;
        arguments = type.parameterList().subList(hasTimeout || first == Launch.class ? 1 : 0, type.parameterCount());
        if (function.isRpc() == (first == Launch.class)) {
            throw new IllegalArgumentException(
                    function.isRpc()
                            ? "it is an RPC, not a kernel, so it is called without a Launch"
                            : "it is a kernel, not an RPC, so it must be launched, with a Launch as the first argument");
        }
        VariadicCall.requirePassable(function);
        if (arguments.size() != function.parameters().size()) {
            throw new IllegalArgumentException("it takes %s, not %s"
                    .formatted(
                            function.parameters().size()
                                    + (function.parameters().size() == 1 ? " argument" : " arguments"),
                            arguments.size()));
        }
        for (int i = 0, frameWord = 0; i < arguments.size(); i++) {
            CFunction.Parameter parameter = function.parameters().get(i);
            converters.add(converter(arguments.get(i), parameter, frameWord));
            frameWord += parameter.type().isAggregate() ? VariadicCall.words(parameter.type()) : 0;
        }
        requireResultType(type.returnType());
    }

    private void requireResultType(Class<?> result) {
        if (function.isRpc()
                && !List.of(long.class, int.class, boolean.class, void.class).contains(result)) {
            throw new IllegalArgumentException("an RPC's method returns long, int, boolean or void");
        }
        if (!function.isRpc() && result != Launched.class && result != void.class) {
            throw new IllegalArgumentException("a kernel's method returns Launched or void");
        }
    }

    /** Linking takes tens of milliseconds in a young JVM, and a program may never call most of what it binds. */
    MethodHandle linkAtFirstCall() {
        return Handles.lazy(type.insertParameterTypes(0, Calls.class), this::link);
    }

    MethodHandle link() {
        MethodHandle call = function.isRpc() ? linkRpc() : linkLaunch();
        return type.returnType() == void.class ? MethodHandles.dropReturn(call) : call;
    }

    private static MethodHandle own(String name) {
        return Handles.find(LOOKUP, CallLinker.class, name);
    }

    private static MethodHandle ofCalls(String name) {
        return Handles.find(LOOKUP, Calls.class, name);
    }

    private MethodHandle linkRpc() {
        MethodHandle call = MethodHandles.insertArguments(
                variadic(layouts -> doca_dpa_rpc.makeInvoker(layouts).handle(), 3), 1, key);
        call = withArguments(supply(call, List.of(own("context"), own("resultCell"))));
        call = merge(MethodHandles.collectArguments(ofCalls("result"), 1, call));
        call = MethodHandles.tryFinally(call, own("endRpc"));
        MethodHandle direct = MethodHandles.foldArguments(
                call, MethodHandles.insertArguments(ofCalls("beginRpc"), 1, function.name()));

        MethodHandle offloaded = MethodHandles.insertArguments(
                        own("offload"), 0, function.name(), direct.asSpreader(Object[].class, arguments.size()))
                .asCollector(Object[].class, arguments.size())
                .asType(direct.type().insertParameterTypes(1, Duration.class));
        MethodHandle chosen = hasTimeout
                ? offloaded
                : MethodHandles.guardWithTest(
                        own("isVirtual"),
                        MethodHandles.insertArguments(
                                offloaded, 1, java.time.temporal.ChronoUnit.FOREVER.getDuration()),
                        direct);
        Class<?> result = type.returnType();
        if (result == int.class || result == boolean.class) {
            return MethodHandles.filterReturnValue(
                    chosen, result == int.class ? own("toInt").bindTo(function.name()) : own("toBoolean"));
        }
        return chosen;
    }

    private MethodHandle linkLaunch() {
        List<MethodHandle> fixed = Stream.of("context", "waitEvent", "threshold", "doneEvent", "count", "threads")
                .map(CallLinker::own)
                .toList();
        Function<Function<MemoryLayout[], MethodHandle>, MethodHandle> launch =
                linker -> supply(MethodHandles.insertArguments(variadic(linker, 7), 6, key), fixed);
        MethodHandle call = withArguments(MethodHandles.guardWithTest(
                own("adds"),
                launch.apply(layouts ->
                        doca_dpa_kernel_launch_update_add.makeInvoker(layouts).handle()),
                launch.apply(layouts ->
                        doca_dpa_kernel_launch_update_set.makeInvoker(layouts).handle())));
        // From (Calls, Launch, Calls, arguments...) to (Calls, Launch, arguments...).
        call = share(MethodHandles.collectArguments(own("finish").bindTo(function.name()), 2, call), 2);
        return MethodHandles.foldArguments(
                MethodHandles.tryFinally(call, own("endLaunch")),
                own("beginLaunch").bindTo(function.name()));
    }

    private MethodHandle variadic(Function<MemoryLayout[], MethodHandle> linker, int fixedCount) {
        return VariadicCall.link(
                linker,
                fixedCount,
                function.parameters().stream().map(CFunction.Parameter::type).toList());
    }

    /** Replaces the leading parameters with one Calls, from which the getters take them. */
    private static MethodHandle supply(MethodHandle call, List<MethodHandle> getters) {
        MethodHandle supplied = MethodHandles.filterArguments(call, 0, getters.toArray(MethodHandle[]::new));
        for (int i = 1; i < getters.size(); i++) {
            supplied = merge(supplied);
        }
        return supplied;
    }

    private static MethodHandle merge(MethodHandle call) {
        return share(call, 1);
    }

    /** Removes the parameter at the position, and passes the first one there too. */
    private static MethodHandle share(MethodHandle call, int position) {
        int[] sources = IntStream.range(0, call.type().parameterCount())
                .map(i -> i < position ? i : i == position ? 0 : i - 1)
                .toArray();
        return MethodHandles.permuteArguments(call, call.type().dropParameterTypes(position, position + 1), sources);
    }

    /** From (Calls, C values...) to (Calls, Java values...). */
    private MethodHandle withArguments(MethodHandle call) {
        MethodHandle converted = call;
        for (int i = 0; i < converters.size(); i++) {
            MethodHandle converter = converters.get(i);
            converter = MethodHandles.explicitCastArguments(
                    converter, converter.type().changeReturnType(call.type().parameterType(1 + i)));
            converted = converter.type().parameterCount() == 1
                    ? MethodHandles.filterArguments(converted, 1 + i, converter)
                    : share(MethodHandles.collectArguments(converted, 1 + i, converter), 1 + i);
        }
        return converted;
    }

    /** {@return a handle from the Java value, or from the Calls and that value, to a long or a struct's segment} */
    private MethodHandle converter(Class<?> javaType, CFunction.Parameter parameter, int frameWord) {
        CType cType = parameter.type();
        String what = "parameter " + parameter.name() + " of " + function.name();
        if (cType.isInteger() && Integers.isIntegral(javaType)) {
            return Integers.toC(javaType, cType, what);
        }
        if (cType.isInteger() && javaType == BigInteger.class) {
            return MethodHandles.insertArguments(Handles.find(LOOKUP, Integers.class, "exact"), 0, cType, what);
        }
        MethodHandle converter;
        if (cType.isAggregate()) {
            converter = MethodHandles.insertArguments(
                    own("struct"),
                    0,
                    Codec.of(javaType, cType, what),
                    function.isRpc(),
                    frameWord,
                    VariadicCall.words(cType));
        } else {
            Codec.requireHandle(javaType, cType, what);
            converter = own(function.isRpc() ? "admit" : "hold").bindTo(what);
        }
        return converter.asType(converter.type().changeParameterType(1, javaType));
    }

    // The rest is called only through the handles above.

    static MemorySegment struct(
            Codec codec, boolean isRpc, int frameWord, int words, Calls calls, @Nullable Object value) {
        MemorySegment room = calls.struct(frameWord, words);
        codec.write(value, room, 0, isRpc ? calls.admitForRpc : calls.admitForLaunch);
        return room;
    }

    static long admit(String what, Calls calls, @Nullable Resource resource) {
        return calls.family.admit(Codec.present(resource, what));
    }

    static long hold(String what, Calls calls, @Nullable Resource resource) {
        return calls.launcher.hold(Codec.present(resource, what));
    }

    static boolean isVirtual() {
        return Thread.currentThread().isVirtual();
    }

    static long offload(String name, MethodHandle direct, Calls calls, Duration timeout, @Nullable Object[] values) {
        return calls.worker.call(name, direct, Deadline.after(timeout), values);
    }

    static long endRpc(@Nullable Throwable thrown, long result, Calls calls) {
        calls.endRpc(thrown == null);
        return result;
    }

    static int toInt(String name, long result) {
        if (result != (int) result && result >>> Integer.SIZE != 0) {
            throw new ArithmeticException(name + " returned " + Long.toUnsignedString(result)
                    + ", which does not fit an int. Let its method return long.");
        }
        return (int) result;
    }

    static boolean toBoolean(long result) {
        return result != 0;
    }

    static void beginLaunch(String name, Calls calls, Launch launch) {
        calls.launcher.begin(name, launch);
    }

    static Launched finish(String name, Calls calls, Launch launch, int code) {
        return calls.launcher.finish(name, code, launch);
    }

    static @Nullable Launched endLaunch(@Nullable Throwable thrown, @Nullable Launched result, Calls calls) {
        calls.launcher.end(thrown == null);
        return result;
    }

    static MemorySegment context(Calls calls) {
        return calls.dpa;
    }

    static MemorySegment resultCell(Calls calls) {
        return calls.resultCell;
    }

    static boolean adds(Calls calls) {
        return calls.launcher.adds();
    }

    static MemorySegment waitEvent(Calls calls) {
        return calls.launcher.waitEvent;
    }

    static long threshold(Calls calls) {
        return calls.launcher.threshold;
    }

    static MemorySegment doneEvent(Calls calls) {
        return calls.launcher.doneEvent;
    }

    static long count(Calls calls) {
        return calls.launcher.count;
    }

    static int threads(Calls calls) {
        return calls.launcher.threads;
    }
}
