package io.github.doca4j;

import static io.github.doca4j.internal.app.VariadicFunction.LAUNCH_AND_ADD;
import static io.github.doca4j.internal.app.VariadicFunction.LAUNCH_AND_SET;
import static io.github.doca4j.internal.app.VariadicFunction.RPC;
import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.CallSignature.Argument;
import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.app.Codec;
import io.github.doca4j.internal.app.Integers;
import io.github.doca4j.internal.app.VariadicCall;
import io.github.doca4j.internal.app.VariadicFunction;
import io.github.doca4j.internal.classfile.ClassWriter;
import io.github.doca4j.internal.classfile.Code;
import io.github.doca4j.internal.jfr.Span;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes the class for one Java signature of one C function: from the {@link Calls} and the Java arguments, through the
 * checks and the lock, to DOCA's variadic call. On a platform thread an RPC neither boxes nor allocates.
 *
 * <p>Combining method handles would do the same, but the JDK then writes a class for each step, at every start.
 */
final class CallLinker {
    private static final String ENTRY = "call";
    /** The stub's parameter for the Launch or the timeout. */
    private static final int LEADING = 1;

    private final CallSignature signature;
    private final String name;
    private final long key;
    private final ClassWriter stub = new ClassWriter(CallLinker.class.getName() + "$Stub");
    private final ClassWriter.Field self = stub.addConstant(CallLinker.class, this);

    private final MethodType entryType;
    private final Code code;
    private final int firstArgument;
    private final int calls;

    /** For the worker: the same RPC with no timeout, from the {@link Calls} and an array of the arguments. */
    private volatile @Nullable MethodHandle spread;

    private CallLinker(CallSignature signature, long key, Class<?> result, boolean hasTimeout) {
        this.signature = signature;
        name = signature.function.name();
        this.key = key;

        List<Class<?>> parameters = new ArrayList<>(List.of(Object.class));
        if (hasTimeout || !signature.function.isRpc()) {
            parameters.add(hasTimeout ? Duration.class : Launch.class);
        }
        firstArgument = parameters.size();
        for (Argument argument : signature.arguments) {
            // doca4j's class loader may not see a user's record.
            parameters.add(argument.struct() == null ? argument.javaType() : Object.class);
        }
        entryType = methodType(result, parameters);
        code = stub.addMethod(Modifier.STATIC, ENTRY, entryType);
        calls = code.load(0).cast(Calls.class).store(Calls.class);
        if (signature.function.isRpc()) {
            writeRpc(hasTimeout);
        } else {
            writeLaunch();
        }
    }

    /**
     * {@return a handle that takes the Calls as an Object, and then the Java arguments} It links DOCA's function at its
     * first call: that takes milliseconds in a young JVM, and a program may never call most of what it binds.
     */
    static MethodHandle link(CallSignature signature, MemorySegment key) {
        return new CallLinker(signature, key.address(), signature.result, signature.hasTimeout).define(false);
    }

    private MethodHandle define(boolean linkNow) {
        try {
            MethodHandles.Lookup defined = stub.defineHidden(MethodHandles.lookup());
            if (linkNow) {
                defined.ensureInitialized(defined.lookupClass());
            }
            return defined.findStatic(defined.lookupClass(), ENTRY, entryType);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The call of " + name, e);
        }
    }

    private void writeRpc(boolean hasTimeout) {
        if (hasTimeout) {
            code.get(self).load(calls).load(LEADING);
            offloadThrough("offloadWithin");
            return;
        }
        int onPlatformThread = code.invoke(CallLinker.class, "isVirtual").ifTrue();
        code.get(self).load(calls);
        offloadThrough("offload");
        code.otherwise(onPlatformThread);

        int span = code.load(calls).push(name).invoke(Calls.class, "beginRpc").store(Span.class);
        int start = code.position();
        code.load(calls).push(name).invoke(Calls.class, "admitCall");
        code.load(calls).get(downcall(RPC));
        code.load(calls).invoke(Calls.class, "context").push(key);
        code.load(calls).invoke(Calls.class, "resultCell");
        passArguments(RPC, calls, Calls.class);
        int end = code.invoke(Calls.class, "result").position();
        code.load(calls).load(span).push(true).invoke(Calls.class, "exit");
        returnRpcResult();
        code.onThrow(start, end).load(calls).load(span).push(false);
        code.invoke(Calls.class, "exit").rethrow();
    }

    private void offloadThrough(String method) {
        code.loadArray(firstArgument, signature.arguments.size()).invoke(CallLinker.class, method);
        returnRpcResult();
    }

    private void returnRpcResult() {
        Class<?> result = entryType.returnType();
        if (result == int.class) {
            code.push(name).invoke(CallLinker.class, "toInt");
        } else if (result == boolean.class) {
            code.invoke(CallLinker.class, "toBoolean");
        }
        // A method that returns nothing leaves the result on the stack.
        code.returnResult();
    }

    private void writeLaunch() {
        int span = code.load(calls)
                .load(LEADING)
                .push(name)
                .invoke(Launcher.class, "span")
                .store(Span.class);
        int slot = code.load(calls)
                .load(LEADING)
                .load(span)
                .invoke(Launcher.class, "begin")
                .store(LaunchTracker.Slot.class);
        int whenPlain = code.load(LEADING).invoke(Launcher.class, "isRelayed").ifTrue();
        int start = code.position();
        submitRelayed(slot);
        endLaunch(start, span);
        code.otherwise(whenPlain);
        start = code.position();
        submitPlain(slot);
        endLaunch(start, span);
    }

    private void submitPlain(int slot) {
        code.get(downcall(LAUNCH_AND_ADD)).load(calls).invoke(Calls.class, "context");
        code.load(LEADING).invoke(Launcher.class, "waitEvent").load(LEADING).invoke(Launcher.class, "threshold");
        code.load(slot).invoke(LaunchTracker.Slot.class, "event");
        code.load(slot).invoke(LaunchTracker.Slot.class, "amount");
        code.load(LEADING).invoke(Launcher.class, "threads").push(key);
        passArguments(LAUNCH_AND_ADD, slot, LaunchTracker.Slot.class);
        code.push(name).load(slot).load(calls).invoke(Launcher.class, "finish");
    }

    private void submitRelayed(int slot) {
        code.load(calls).invoke(Calls.class, "relay");
        code.get(downcall(LAUNCH_AND_SET)).load(calls).invoke(Calls.class, "context");
        for (String fixed : List.of("waitEvent", "threshold", "doneEvent", "count")) {
            code.load(calls).invoke(Calls.class, "relay").invoke(Relay.class, fixed);
        }
        code.load(LEADING).invoke(Launcher.class, "threads").push(key);
        passArguments(LAUNCH_AND_SET, slot, LaunchTracker.Slot.class);
        code.push(name).load(slot).load(LEADING).invoke(Relay.class, "finish");
    }

    private void endLaunch(int start, int span) {
        int end = code.position();
        // A method that returns nothing leaves the Launched on the stack.
        code.load(calls)
                .load(LEADING)
                .load(span)
                .push(true)
                .invoke(Launcher.class, "end")
                .returnResult();
        code.onThrow(start, end).load(calls).load(LEADING).load(span).push(false);
        code.invoke(Launcher.class, "end").rethrow();
    }

    /** {@return a constant that the stub links when it is first called} */
    private ClassWriter.Field downcall(VariadicFunction target) {
        ClassWriter.Field field = stub.addField(Modifier.STATIC, MethodHandle.class);
        ClassWriter.Field call = stub.addConstant(VariadicCall.class, new VariadicCall(target, signature.function));
        stub.initialiser().get(call).invoke(VariadicCall.class, "link").put(field);
        return field;
    }

    /**
     * Follows the fixed arguments with the function's own, and makes the downcall.
     *
     * @param admission the variable that checks resources, and keeps them alive
     */
    private void passArguments(VariadicFunction target, int admission, Class<? extends Codec.Admission> admissionType) {
        List<Class<?>> carriers = new ArrayList<>();
        int frameWord = 0;
        for (Argument argument : signature.arguments) {
            int variable = firstArgument + carriers.size();
            carriers.add(VariadicCall.carrier(argument.type()));
            if (argument.struct() != null) {
                int words = VariadicCall.words(argument.type());
                code.load(calls).get(stub.addConstant(Codec.class, argument.struct()));
                code.load(variable).push(frameWord).push(words).load(admission).invoke(Calls.class, "struct");
                frameWord += words;
            } else if (argument.integer() == null) {
                code.load(admission).load(variable).push(argument.what()).invoke(Codec.class, "present");
                code.cast(Resource.class).invoke(admissionType, "admit");
            } else {
                code.get(stub.addConstant(Integers.Conversion.class, argument.integer()))
                        .load(variable);
                if (argument.javaType() == BigInteger.class) {
                    code.invoke(Integers.Conversion.class, "exact");
                } else {
                    code.widen(argument.javaType()).invoke(Integers.Conversion.class, "toC");
                }
            }
        }
        code.invokeExact(target.fixed().toMethodType().appendParameterTypes(carriers));
    }

    // The rest is called only by stubs.

    static boolean isVirtual() {
        return Thread.currentThread().isVirtual();
    }

    long offload(Calls state, @Nullable Object[] values) {
        return state.worker().call(name, spread(), Deadline.never(), values);
    }

    long offloadWithin(Calls state, Duration timeout, @Nullable Object[] values) {
        // Linking is no part of the timeout.
        MethodHandle direct = spread();
        return state.worker().call(name, direct, Deadline.after(timeout), values);
    }

    /** Threads that race here link equal handles. */
    private MethodHandle spread() {
        MethodHandle handle = spread;
        if (handle == null) {
            handle = new CallLinker(signature, key, long.class, false)
                    .define(true)
                    .asSpreader(Object[].class, signature.arguments.size());
            spread = handle;
        }
        return handle;
    }

    static int toInt(long result, String function) {
        if (result != (int) result && result >>> Integer.SIZE != 0) {
            throw new ArithmeticException(function + " returned " + Long.toUnsignedString(result)
                    + ", which does not fit an int. Let its method return long.");
        }
        return (int) result;
    }

    static boolean toBoolean(long result) {
        return result != 0;
    }
}
