package io.github.doca4j.internal.app;

import static java.lang.invoke.MethodType.methodType;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Implements an interface with a class whose methods each call one constant method handle, which the JIT inlines.
 * The methods have no branches, so the class file is simple enough to write here without a bytecode library.
 */
public final class Forwarder {
    private static final int JAVA_22 = 66;
    private static final int PUBLIC = 0x1;
    private static final int STATIC = 0x8;
    private static final int FINAL = 0x10;
    private static final String HANDLE = "java/lang/invoke/MethodHandle";
    private static final String HANDLES = "java/lang/invoke/MethodHandles";
    private static final String LOOKUP_METHOD = "()L" + HANDLES + "$Lookup;";
    private static final AtomicLong OPENERS = new AtomicLong();

    private static final ClassValue<MethodHandles.Lookup> LOOKUPS = new ClassValue<>() {
        @Override
        protected MethodHandles.Lookup computeValue(Class<?> type) {
            return lookupBeside(type);
        }
    };

    private static final class Op {
        static final int SIPUSH = 0x11,
                LDC_W = 0x13,
                ILOAD = 0x15,
                LLOAD = 0x16,
                ALOAD = 0x19,
                IRETURN = 0xac,
                LRETURN = 0xad,
                ARETURN = 0xb0,
                RETURN = 0xb1,
                GETSTATIC = 0xb2,
                PUTSTATIC = 0xb3,
                GETFIELD = 0xb4,
                PUTFIELD = 0xb5,
                INVOKEVIRTUAL = 0xb6,
                INVOKESPECIAL = 0xb7,
                INVOKESTATIC = 0xb8,
                CHECKCAST = 0xc0;
    }

    private static final class Tag {
        static final int UTF8 = 1, CLASS = 7, STRING = 8, FIELD = 9, METHOD = 10, NAME_AND_TYPE = 12;
    }

    private static final class Bytes extends ByteArrayOutputStream {
        private int items;

        Bytes u1(int value) {
            write(value);
            return this;
        }

        Bytes u2(int value) {
            return u1(value >> 8).u1(value);
        }

        Bytes u4(int value) {
            return u2(value >> 16).u2(value);
        }

        Bytes append(Bytes other) {
            writeBytes(other.toByteArray());
            return this;
        }

        /** Counts one more entry of a table. */
        Bytes item() {
            items++;
            return this;
        }
    }

    private final String name;
    private final Map<String, Integer> types = new HashMap<>();
    private final Bytes pool = new Bytes();
    private final Bytes fields = new Bytes();
    private final Bytes methods = new Bytes();

    private Forwarder(String name) {
        this.name = name.replace('.', '/');
    }

    /**
     * Defines the class. Its instances print as the interface's name and methods.
     *
     * @param targets for each method, a handle of its type with a leading parameter for the instance's state
     * @return a constructor that takes the state and returns an Object
     */
    public static MethodHandle define(Class<?> contract, Map<Method, MethodHandle> targets) {
        MethodHandles.Lookup lookup = LOOKUPS.get(contract);
        List<String> names = new ArrayList<>();
        List<MethodHandle> handles = new ArrayList<>();
        targets.forEach((method, handle) -> {
            names.add(method.getName());
            handles.add(handle.asType(handle.type().changeParameterType(0, Object.class)));
        });
        String description = contract.getSimpleName() + new TreeSet<>(names);
        names.add("toString");
        handles.add(MethodHandles.dropArguments(MethodHandles.constant(String.class, description), 0, Object.class));
        Forwarder file = new Forwarder(contract.getName() + "$Bound");
        file.addState();
        file.addForwards(names, handles);
        try {
            MethodHandles.Lookup defined = lookup.defineHiddenClassWithClassData(file.toBytes(contract), handles, true);
            return defined.findConstructor(defined.lookupClass(), methodType(void.class, Object.class))
                    .asType(methodType(Object.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot implement " + contract.getName(), e);
        }
    }

    /** Only a class of the package itself can define a hidden class there, so a tiny one is put there to ask. */
    private static MethodHandles.Lookup lookupBeside(Class<?> contract) {
        Forwarder opener = new Forwarder(contract.getName() + "$Opener" + OPENERS.incrementAndGet());
        opener.addMethod(
                PUBLIC | STATIC,
                "lookup",
                LOOKUP_METHOD,
                1,
                new Bytes()
                        .u1(Op.INVOKESTATIC)
                        .u2(opener.member(Tag.METHOD, HANDLES, "lookup", LOOKUP_METHOD))
                        .u1(Op.ARETURN));
        byte[] bytes = opener.toBytes();
        Module own = Forwarder.class.getModule();
        try {
            Class<?> defined;
            if (contract.getModule().isOpen(contract.getPackageName(), own)) {
                own.addReads(contract.getModule());
                defined = MethodHandles.privateLookupIn(contract, MethodHandles.lookup())
                        .defineClass(bytes);
            } else if (Modifier.isPublic(contract.getModifiers())
                    && contract.getModule().isExported(contract.getPackageName())) {
                defined = new ClassLoader(contract.getClassLoader()) {
                    Class<?> define() {
                        return defineClass(null, bytes, 0, bytes.length);
                    }
                }.define();
            } else {
                throw new IllegalArgumentException(
                        "doca4j cannot implement %s: make it public in an exported package, or add 'opens %s to io.github.doca4j;' to its module."
                                .formatted(contract.getName(), contract.getPackageName()));
            }
            Method lookup = defined.getDeclaredMethod("lookup");
            lookup.setAccessible(true);
            return (MethodHandles.Lookup) lookup.invoke(null);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot implement " + contract.getName(), e);
        }
    }

    private int stateField() {
        return member(Tag.FIELD, name, "state", "Ljava/lang/Object;");
    }

    private void addState() {
        addField(FINAL, "state", "Ljava/lang/Object;");
        addMethod(
                PUBLIC,
                "<init>",
                "(Ljava/lang/Object;)V",
                2,
                new Bytes()
                        .u1(Op.ALOAD)
                        .u1(0)
                        .u1(Op.INVOKESPECIAL)
                        .u2(member(Tag.METHOD, "java/lang/Object", "<init>", "()V"))
                        .u1(Op.ALOAD)
                        .u1(0)
                        .u1(Op.ALOAD)
                        .u1(1)
                        .u1(Op.PUTFIELD)
                        .u2(stateField())
                        .u1(Op.RETURN));
    }

    private void addForwards(List<String> names, List<MethodHandle> handles) {
        Bytes initialiser = new Bytes();
        for (int i = 0; i < handles.size(); i++) {
            addField(STATIC | FINAL, "target" + i, "L" + HANDLE + ";");
            int field = member(Tag.FIELD, name, "target" + i, "L" + HANDLE + ";");
            initialiser.u1(Op.INVOKESTATIC).u2(member(Tag.METHOD, HANDLES, "lookup", LOOKUP_METHOD));
            initialiser
                    .u1(Op.LDC_W)
                    .u2(constant(Tag.STRING, text("_")))
                    .u1(Op.LDC_W)
                    .u2(type(HANDLE))
                    .u1(Op.SIPUSH)
                    .u2(i);
            initialiser
                    .u1(Op.INVOKESTATIC)
                    .u2(member(
                            Tag.METHOD,
                            HANDLES,
                            "classDataAt",
                            "(L" + HANDLES + "$Lookup;Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/Object;"));
            initialiser.u1(Op.CHECKCAST).u2(type(HANDLE)).u1(Op.PUTSTATIC).u2(field);
            addForward(names.get(i), handles.get(i).type(), field);
        }
        addMethod(STATIC, "<clinit>", "()V", 4, initialiser.u1(Op.RETURN));
    }

    private void addForward(String method, MethodType target, int field) {
        MethodType own = target.dropParameterTypes(0, 1);
        Bytes code = new Bytes()
                .u1(Op.GETSTATIC)
                .u2(field)
                .u1(Op.ALOAD)
                .u1(0)
                .u1(Op.GETFIELD)
                .u2(stateField());
        int slot = 1;
        for (Class<?> parameter : own.parameterList()) {
            code.u1(parameter == long.class ? Op.LLOAD : parameter.isPrimitive() ? Op.ILOAD : Op.ALOAD)
                    .u1(slot);
            slot += parameter == long.class ? 2 : 1;
        }
        code.u1(Op.INVOKEVIRTUAL).u2(member(Tag.METHOD, HANDLE, "invokeExact", target.descriptorString()));
        Class<?> result = own.returnType();
        code.u1(
                result == void.class
                        ? Op.RETURN
                        : result == long.class ? Op.LRETURN : result.isPrimitive() ? Op.IRETURN : Op.ARETURN);
        addMethod(PUBLIC, method, own.descriptorString(), slot + 1, code);
    }

    private void addField(int access, String field, String descriptor) {
        fields.item().u2(access).u2(text(field)).u2(text(descriptor)).u2(0);
    }

    private void addMethod(int access, String method, String descriptor, int slots, Bytes code) {
        Bytes attribute = new Bytes()
                .u2(slots)
                .u2(slots)
                .u4(code.size())
                .append(code)
                .u2(0)
                .u2(0);
        methods.item()
                .u2(access)
                .u2(text(method))
                .u2(text(descriptor))
                .u2(1)
                .u2(text("Code"))
                .u4(attribute.size())
                .append(attribute);
    }

    private int text(String value) {
        try {
            new DataOutputStream(pool.item().u1(Tag.UTF8)).writeUTF(value);
        } catch (IOException tooLong) {
            throw new UncheckedIOException(tooLong);
        }
        return pool.items;
    }

    private int constant(int tag, int... references) {
        pool.item().u1(tag);
        Arrays.stream(references).forEach(pool::u2);
        return pool.items;
    }

    private int type(String internalName) {
        // A hidden class can name itself only by the one entry that also declares it.
        return types.computeIfAbsent(internalName, _ -> constant(Tag.CLASS, text(internalName)));
    }

    private int member(int tag, String owner, String member, String descriptor) {
        return constant(tag, type(owner), constant(Tag.NAME_AND_TYPE, text(member), text(descriptor)));
    }

    private byte[] toBytes(Class<?>... interfaces) {
        Bytes body = new Bytes()
                .u2(FINAL)
                .u2(type(name))
                .u2(type("java/lang/Object"))
                .u2(interfaces.length);
        Arrays.stream(interfaces)
                .forEach(contract -> body.u2(type(contract.getName().replace('.', '/'))));
        body.u2(fields.items).append(fields).u2(methods.items).append(methods).u2(0);
        return new Bytes()
                .u4(0xcafebabe)
                .u2(0)
                .u2(JAVA_22)
                .u2(pool.items + 1)
                .append(pool)
                .append(body)
                .toByteArray();
    }
}
