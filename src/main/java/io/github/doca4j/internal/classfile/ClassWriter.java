package io.github.doca4j.internal.classfile;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/** Writes one final class. */
public final class ClassWriter {
    private static final int MAGIC = 0xcafebabe;
    private static final int JAVA_22 = 66;

    final String name;
    final ConstantPool pool = new ConstantPool();
    private final Bytes fields = new Bytes();
    private final List<Code> methods = new ArrayList<>();
    private final List<Object> constants = new ArrayList<>();
    private final Code initialiser;

    /** A field of this class. */
    public static final class Field {
        final int reference;
        final boolean isStatic;

        private Field(int reference, boolean isStatic) {
            this.reference = reference;
            this.isStatic = isStatic;
        }
    }

    public ClassWriter(String name) {
        this.name = name;
        initialiser = addMethod(Modifier.STATIC, "<clinit>", methodType(void.class));
    }

    /** Adds a final field. The JIT takes a static one for a constant. */
    public Field addField(int access, Class<?> type) {
        String field = "field" + fields.entries();
        fields.newEntry()
                .u2(access | Modifier.FINAL)
                .u2(pool.text(field))
                .u2(pool.text(type.descriptorString()))
                .u2(0);
        return new Field(
                pool.member(ConstantPool.FIELD, name, field, type.descriptorString()), Modifier.isStatic(access));
    }

    /** Adds a static field that holds the value. Only a hidden class can have one. */
    public <T> Field addConstant(Class<T> type, T value) {
        Field field = addField(Modifier.STATIC, type);
        initialiser
                .invoke(MethodHandles.class, "lookup", methodType(MethodHandles.Lookup.class), Modifier.STATIC)
                .push("_")
                .push(Object.class)
                .push(constants.size())
                .invoke(
                        MethodHandles.class,
                        "classDataAt",
                        methodType(Object.class, MethodHandles.Lookup.class, String.class, Class.class, int.class),
                        Modifier.STATIC)
                .cast(type)
                .put(field);
        constants.add(value);
        return field;
    }

    /** {@return the code that runs before the first call of a method} */
    public Code initialiser() {
        return initialiser;
    }

    public Code addMethod(int access, String method, MethodType type) {
        Code code = new Code(this, access, method, type);
        methods.add(code);
        return code;
    }

    /** Ends the class, and defines it beside the lookup's without initialising it. */
    public MethodHandles.Lookup defineHidden(MethodHandles.Lookup beside, Class<?>... interfaces)
            throws IllegalAccessException {
        return beside.defineHiddenClassWithClassData(finish(interfaces), constants, false);
    }

    /** Ends the class. */
    public byte[] finish(Class<?>... interfaces) {
        initialiser.returnResult();
        Bytes body = new Bytes()
                .u2(Modifier.FINAL)
                .u2(pool.type(name))
                .u2(pool.type(Object.class.getName()))
                .u2(interfaces.length);
        for (Class<?> contract : interfaces) {
            body.u2(pool.type(contract.getName()));
        }
        body.table(fields).u2(methods.size());
        for (Code method : methods) {
            body.append(method.finish());
        }
        return new Bytes()
                .u4(MAGIC)
                .u2(0)
                .u2(JAVA_22)
                .u2(pool.bytes.entries() + 1)
                .append(pool.bytes)
                .append(body.u2(0))
                .toByteArray();
    }
}
