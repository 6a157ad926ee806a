package io.github.doca4j.internal.call;

import static java.lang.invoke.MethodType.methodType;
import static org.objectweb.asm.Opcodes.ACC_FINAL;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;

import io.github.doca4j.internal.base.Reflection;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes a hidden class that implements one interface. Its instances hold one object, their state. Its methods have no
 * branch, and reach Java code through constants, which the JIT inlines.
 */
final class HiddenClass {
    private static final String OBJECT = Type.getInternalName(Object.class);
    private static final MethodType LOOKUP = methodType(MethodHandles.Lookup.class);

    private final ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    private final String name;
    private final List<Object> constants = new ArrayList<>();
    private final Body initialiser;

    HiddenClass(String name, Class<?> contract) {
        this(name, new String[] {Type.getInternalName(contract)});
        writer.visitField(ACC_FINAL, "state", Object.class.descriptorString(), null, null);
        Body constructor = method("<init>", methodType(void.class, Object.class));
        constructor.code.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.code.visitMethodInsn(Opcodes.INVOKESPECIAL, OBJECT, "<init>", "()V", false);
        constructor.code.visitVarInsn(Opcodes.ALOAD, 0);
        constructor.parameter(0);
        constructor.code.visitFieldInsn(Opcodes.PUTFIELD, this.name, "state", Object.class.descriptorString());
        constructor.end();
    }

    private HiddenClass(String name, String[] interfaces) {
        this.name = name.replace('.', '/');
        writer.visit(Opcodes.V22, ACC_FINAL, this.name, null, OBJECT, interfaces);
        initialiser = new Body(ACC_STATIC, "<clinit>", methodType(void.class));
    }

    /** {@return an ordinary class whose static method "lookup" gives its own lookup} */
    static byte[] opener(String name) {
        HiddenClass opener = new HiddenClass(name, new String[0]);
        Body lookup = opener.new Body(ACC_PUBLIC | ACC_STATIC, "lookup", LOOKUP);
        lookup.invokeMethodHandles("lookup", LOOKUP);
        lookup.end();
        return opener.finish();
    }

    Body method(String method, MethodType type) {
        return new Body(ACC_PUBLIC, method, type);
    }

    /** Defines it beside the lookup's class, and returns what makes an instance from its state. */
    UnaryOperator<Object> define(MethodHandles.Lookup beside) {
        MethodHandle constructor;
        try {
            MethodHandles.Lookup defined = beside.defineHiddenClassWithClassData(finish(), constants, true);
            constructor = defined.findConstructor(defined.lookupClass(), methodType(void.class, Object.class))
                    .asType(methodType(Object.class, Object.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(name, e);
        }
        return state -> {
            try {
                return (Object) constructor.invokeExact(state);
            } catch (Throwable e) {
                throw Reflection.unchecked(e);
            }
        };
    }

    private byte[] finish() {
        initialiser.end();
        return writer.toByteArray();
    }

    /** The code of one method, as operations on the JVM's stack. */
    final class Body {
        private final MethodVisitor code;
        private final MethodType type;

        private Body(int access, String method, MethodType type) {
            this.type = type;
            code = writer.visitMethod(access, method, type.descriptorString(), null, null);
            code.visitCode();
        }

        /** Pushes the instance's state. */
        void state() {
            code.visitVarInsn(Opcodes.ALOAD, 0);
            code.visitFieldInsn(Opcodes.GETFIELD, name, "state", Object.class.descriptorString());
        }

        /** Pushes a parameter, counted from 0. */
        void parameter(int index) {
            int slot = 1;
            for (int i = 0; i < index; i++) {
                slot += Type.getType(type.parameterType(i)).getSize();
            }
            code.visitVarInsn(Type.getType(type.parameterType(index)).getOpcode(Opcodes.ILOAD), slot);
        }

        void integer(int value) {
            code.visitLdcInsn(value);
        }

        /** Pushes an object, which the class keeps in a static final field. */
        void constant(Class<?> declared, Object value) {
            String field = "CONSTANT_" + constants.size();
            writer.visitField(ACC_STATIC | ACC_FINAL, field, declared.descriptorString(), null, null);
            initialiser.invokeMethodHandles("lookup", LOOKUP);
            initialiser.code.visitLdcInsn("_");
            initialiser.code.visitLdcInsn(Type.getType(declared));
            initialiser.integer(constants.size());
            initialiser.invokeMethodHandles(
                    "classDataAt",
                    methodType(Object.class, MethodHandles.Lookup.class, String.class, Class.class, int.class));
            initialiser.cast(declared);
            initialiser.code.visitFieldInsn(Opcodes.PUTSTATIC, name, field, declared.descriptorString());
            constants.add(value);
            code.visitFieldInsn(Opcodes.GETSTATIC, name, field, declared.descriptorString());
        }

        /** Calls a method of the object that lies under its arguments. */
        void invoke(Class<?> owner, String method, MethodType called) {
            code.visitMethodInsn(
                    owner.isInterface() ? Opcodes.INVOKEINTERFACE : Opcodes.INVOKEVIRTUAL,
                    Type.getInternalName(owner),
                    method,
                    called.descriptorString(),
                    owner.isInterface());
        }

        private void invokeMethodHandles(String method, MethodType called) {
            code.visitMethodInsn(
                    Opcodes.INVOKESTATIC,
                    Type.getInternalName(MethodHandles.class),
                    method,
                    called.descriptorString(),
                    false);
        }

        void cast(Class<?> to) {
            code.visitTypeInsn(Opcodes.CHECKCAST, Type.getInternalName(to));
        }

        /** Adds an instruction that has no operand. */
        void instruction(int opcode) {
            code.visitInsn(opcode);
        }

        /** Returns the top of the stack, or nothing. */
        void end() {
            code.visitInsn(Type.getType(type.returnType()).getOpcode(Opcodes.IRETURN));
            code.visitMaxs(0, 0);
            code.visitEnd();
        }
    }
}
