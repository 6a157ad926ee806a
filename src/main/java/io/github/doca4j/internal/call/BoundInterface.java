package io.github.doca4j.internal.call;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.ToLongBiFunction;
import java.util.function.UnaryOperator;
import org.objectweb.asm.Opcodes;

/**
 * Implements a user's interface. Every method has the same shape, and all decisions are in the Java code that it calls.
 * For {@code int sum(DeviceBuffer values, int count)}, it writes:
 *
 * {@snippet :
 * Object frame = CALL.apply(caller);
 * VALUES.accept(frame, values);
 * COUNT.accept(frame, (long) count);
 * return (int) SUM.applyAsLong(frame, null);
 * }
 *
 * <p>The constants are a {@link Call} and its parts: two {@link Parameter}s and an {@link Rpc}.
 */
final class BoundInterface {
    private static final AtomicLong OPENERS = new AtomicLong();

    private static final ClassValue<MethodHandles.Lookup> LOOKUPS = new ClassValue<>() {
        @Override
        protected MethodHandles.Lookup computeValue(Class<?> type) {
            try {
                return lookupBeside(type);
            } catch (ReflectiveOperationException e) {
                throw new IllegalArgumentException("Cannot implement " + type.getName(), e);
            }
        }
    };

    private BoundInterface() {}

    /** {@return what makes an instance from a {@link Caller}} Instances print as the interface's name and methods. */
    static UnaryOperator<Object> define(Class<?> contract, Map<Method, Call> calls) {
        HiddenClass bound = new HiddenClass(contract.getName() + "$Bound", contract);
        Set<String> names = new TreeSet<>();
        calls.forEach((method, call) -> {
            MethodType type = methodType(method.getReturnType(), method.getParameterTypes());
            write(bound.method(method.getName(), type), type, call);
            names.add(method.getName());
        });
        HiddenClass.Body toString = bound.method("toString", methodType(String.class));
        toString.constant(String.class, contract.getSimpleName() + names);
        toString.end();
        return bound.define(LOOKUPS.get(contract));
    }

    private static void write(HiddenClass.Body body, MethodType type, Call call) {
        body.constant(Function.class, call);
        body.state();
        body.invoke(Function.class, "apply", methodType(Object.class, Object.class));
        int index = call.hasLeading() ? 1 : 0;
        for (Parameter parameter : call.parameters()) {
            Class<?> javaType = type.parameterType(index);
            Class<?> consumer = javaType.isPrimitive() ? ObjLongConsumer.class : BiConsumer.class;
            // The frame stays on the stack, and a copy of it goes above the constant.
            body.instruction(Opcodes.DUP);
            body.constant(consumer, parameter);
            body.instruction(Opcodes.SWAP);
            body.parameter(index++);
            if (javaType.isPrimitive() && javaType != long.class) {
                body.instruction(Opcodes.I2L);
            }
            body.invoke(
                    consumer,
                    "accept",
                    methodType(void.class, Object.class, javaType.isPrimitive() ? long.class : Object.class));
        }
        boolean isRpc = call.target() instanceof Rpc;
        Class<?> function = isRpc ? ToLongBiFunction.class : BiFunction.class;
        body.constant(function, call.target());
        body.instruction(Opcodes.SWAP);
        if (call.hasLeading()) {
            body.parameter(0);
        } else {
            body.instruction(Opcodes.ACONST_NULL);
        }
        body.invoke(
                function,
                isRpc ? "applyAsLong" : "apply",
                methodType(isRpc ? long.class : Object.class, Object.class, Object.class));
        Class<?> result = type.returnType();
        if (result == int.class || result == boolean.class) {
            body.instruction(Opcodes.L2I);
        } else if (!result.isPrimitive()) {
            body.cast(result);
        }
        body.end();
    }

    /** Only a lookup of the module itself can define a hidden class, so in another a tiny class is put there to ask. */
    private static MethodHandles.Lookup lookupBeside(Class<?> contract) throws ReflectiveOperationException {
        Module own = BoundInterface.class.getModule();
        Class<?> opener;
        if (contract.getModule().isOpen(contract.getPackageName(), own)) {
            own.addReads(contract.getModule());
            MethodHandles.Lookup lookup = MethodHandles.privateLookupIn(contract, MethodHandles.lookup());
            if (lookup.hasFullPrivilegeAccess()) {
                return lookup;
            }
            opener = lookup.defineClass(opener(contract));
        } else if (Modifier.isPublic(contract.getModifiers())
                && contract.getModule().isExported(contract.getPackageName())) {
            opener = defineInOwnLoader(contract.getClassLoader(), opener(contract));
        } else {
            throw new IllegalArgumentException(
                    "doca4j cannot implement %s: make it public in an exported package, or add 'opens %s to io.github.doca4j;' to its module."
                            .formatted(contract.getName(), contract.getPackageName()));
        }
        Method lookup = opener.getDeclaredMethod("lookup");
        lookup.setAccessible(true);
        return (MethodHandles.Lookup) lookup.invoke(null);
    }

    private static byte[] opener(Class<?> contract) {
        return HiddenClass.opener(contract.getName() + "$Opener" + OPENERS.incrementAndGet());
    }

    private static Class<?> defineInOwnLoader(ClassLoader parent, byte[] bytes) {
        return new ClassLoader(parent) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
    }
}
