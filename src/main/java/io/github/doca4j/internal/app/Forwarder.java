package io.github.doca4j.internal.app;

import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.internal.classfile.ClassWriter;
import io.github.doca4j.internal.classfile.Code;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Implements an interface with a class whose methods each call one constant method handle, which the JIT inlines. The
 * class stands in the interface's package, from where only a handle reaches doca4j's internals.
 */
public final class Forwarder {
    private static final AtomicLong OPENERS = new AtomicLong();

    private static final ClassValue<MethodHandles.Lookup> LOOKUPS = new ClassValue<>() {
        @Override
        protected MethodHandles.Lookup computeValue(Class<?> type) {
            try {
                return lookupBeside(type);
            } catch (ReflectiveOperationException e) {
                throw cannotImplement(type, e);
            }
        }
    };

    private Forwarder() {}

    /**
     * Defines the class. Its instances print as the interface's name and methods.
     *
     * @param targets for each method, a handle that takes the instance's state as an Object, and then the arguments
     * @return a constructor that takes the state and returns an Object
     */
    public static MethodHandle define(Class<?> contract, Map<Method, MethodHandle> targets) {
        ClassWriter bound = new ClassWriter(contract.getName() + "$Bound");
        ClassWriter.Field state = bound.addField(0, Object.class);
        MethodType constructor = methodType(void.class, Object.class);
        bound.addMethod(Modifier.PUBLIC, "<init>", constructor)
                .load(0)
                .invoke(Object.class, "<init>", methodType(void.class), 0)
                .load(0)
                .load(1)
                .put(state)
                .returnResult();
        Set<String> names = new TreeSet<>();
        for (Map.Entry<Method, MethodHandle> target : targets.entrySet()) {
            addForward(bound, state, target.getKey(), target.getValue());
            names.add(target.getKey().getName());
        }
        bound.addMethod(Modifier.PUBLIC, "toString", methodType(String.class))
                .get(bound.addConstant(String.class, contract.getSimpleName() + names))
                .returnResult();
        try {
            MethodHandles.Lookup defined = bound.defineHidden(LOOKUPS.get(contract), contract);
            return defined.findConstructor(defined.ensureInitialized(defined.lookupClass()), constructor)
                    .asType(methodType(Object.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw cannotImplement(contract, e);
        }
    }

    private static void addForward(ClassWriter bound, ClassWriter.Field state, Method method, MethodHandle target) {
        Code code = bound.addMethod(
                        Modifier.PUBLIC,
                        method.getName(),
                        methodType(method.getReturnType(), method.getParameterTypes()))
                .get(bound.addConstant(MethodHandle.class, target))
                .load(0)
                .get(state);
        for (int i = 1; i <= method.getParameterCount(); i++) {
            code.load(i);
        }
        code.invokeExact(target.type()).returnResult();
    }

    /** Only a lookup of the module itself can define a hidden class, so in another a tiny class is put there to ask. */
    private static MethodHandles.Lookup lookupBeside(Class<?> contract) throws ReflectiveOperationException {
        Module own = Forwarder.class.getModule();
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
        ClassWriter opener = new ClassWriter(contract.getName() + "$Opener" + OPENERS.incrementAndGet());
        MethodType type = methodType(MethodHandles.Lookup.class);
        opener.addMethod(Modifier.PUBLIC | Modifier.STATIC, "lookup", type)
                .invoke(MethodHandles.class, "lookup", type, Modifier.STATIC)
                .returnResult();
        return opener.finish();
    }

    private static Class<?> defineInOwnLoader(ClassLoader parent, byte[] bytes) {
        return new ClassLoader(parent) {
            Class<?> define() {
                return defineClass(null, bytes, 0, bytes.length);
            }
        }.define();
    }

    private static IllegalArgumentException cannotImplement(Class<?> contract, Exception cause) {
        return new IllegalArgumentException("Cannot implement " + contract.getName(), cause);
    }
}
