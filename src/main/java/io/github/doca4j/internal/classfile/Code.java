package io.github.doca4j.internal.classfile;

import static java.lang.invoke.MethodType.methodType;

import io.github.doca4j.internal.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;

/**
 * The instructions of one method. Its values are references, longs and what the JVM keeps as an int. Branches never
 * join: each ends by returning or throwing, and declares no variable.
 */
public final class Code {
    /** The stack holds little more than the arguments of one call, and the JVM's limit for those is 255 slots. */
    private static final int MAX_STACK = 300;

    private static final int SIPUSH = 0x11,
            LDC_W = 0x13,
            LDC2_W = 0x14,
            ILOAD = 0x15,
            ISTORE = 0x36,
            AASTORE = 0x53,
            DUP = 0x59,
            I2L = 0x85,
            IFEQ = 0x99,
            IRETURN = 0xac,
            RETURN = 0xb1,
            GETSTATIC = 0xb2,
            PUTSTATIC = 0xb3,
            GETFIELD = 0xb4,
            PUTFIELD = 0xb5,
            INVOKEVIRTUAL = 0xb6,
            INVOKESPECIAL = 0xb7,
            INVOKESTATIC = 0xb8,
            ANEWARRAY = 0xbd,
            ATHROW = 0xbf,
            CHECKCAST = 0xc0;
    private static final int FULL_FRAME = 255, ITEM_INTEGER = 1, ITEM_LONG = 4, ITEM_OBJECT = 7;

    private final ConstantPool pool;
    private final int access;
    private final String name;
    private final MethodType type;
    private final Bytes code = new Bytes();
    private final Bytes handlers = new Bytes();
    private final Bytes frames = new Bytes();
    private final List<Class<?>> variables = new ArrayList<>();
    private int lastFrame = -1;

    Code(ClassWriter owner, int access, String name, MethodType type) {
        this.pool = owner.pool;
        this.access = access;
        this.name = name;
        this.type = type;
        if (!Modifier.isStatic(access)) {
            variables.add(Object.class);
        }
        variables.addAll(type.parameterList());
    }

    /** The JVM numbers the forms of load, store and return in the order int, long, float, double, reference. */
    private static int form(int intOpcode, Class<?> value) {
        return intOpcode + (value == long.class ? 1 : value.isPrimitive() ? 0 : 4);
    }

    private int slotOf(int variable) {
        int slot = variable;
        for (int i = 0; i < variable; i++) {
            slot += variables.get(i) == long.class ? 1 : 0;
        }
        return slot;
    }

    private Code op(int opcode) {
        code.u1(opcode);
        return this;
    }

    private Code op(int opcode, int operand) {
        code.u1(opcode).u2(operand);
        return this;
    }

    /** Variables are numbered from the receiver, if there is one, through the parameters to those that were stored. */
    public Code load(int variable) {
        code.u1(form(ILOAD, variables.get(variable))).u1(slotOf(variable));
        return this;
    }

    /** {@return the new variable that takes the top of the stack} */
    public int store(Class<?> value) {
        code.u1(form(ISTORE, value)).u1(slotOf(variables.size()));
        variables.add(value);
        return variables.size() - 1;
    }

    public Code push(int value) {
        if (value != (short) value) {
            throw new IllegalArgumentException(value + " does not fit an instruction.");
        }
        return op(SIPUSH, value);
    }

    public Code push(long value) {
        return op(LDC2_W, pool.number(value));
    }

    public Code push(boolean value) {
        return push(value ? 1 : 0);
    }

    public Code push(String value) {
        return op(LDC_W, pool.string(value));
    }

    Code push(Class<?> value) {
        return op(LDC_W, pool.type(value.getName()));
    }

    public Code get(ClassWriter.Field field) {
        return op(field.isStatic ? GETSTATIC : GETFIELD, field.reference);
    }

    public Code put(ClassWriter.Field field) {
        return op(field.isStatic ? PUTSTATIC : PUTFIELD, field.reference);
    }

    public Code cast(Class<?> target) {
        return op(CHECKCAST, pool.type(target.getName()));
    }

    /** Makes a long of an integer of that type. */
    public Code widen(Class<?> integer) {
        return integer == long.class ? this : op(I2L);
    }

    /** Pushes an array of that many variables, boxed. */
    public Code loadArray(int first, int length) {
        push(length).op(ANEWARRAY, pool.type(Object.class.getName()));
        for (int i = 0; i < length; i++) {
            op(DUP).push(i).load(first + i);
            Class<?> value = variables.get(first + i);
            if (value.isPrimitive()) {
                Class<?> box = methodType(value).wrap().returnType();
                invoke(box, "valueOf", methodType(box, value), Modifier.STATIC);
            }
            op(AASTORE);
        }
        return this;
    }

    /** Calls the owner's one method of that name. */
    public Code invoke(Class<?> owner, String method) {
        Method found = Handles.method(owner, method);
        return invoke(
                owner, method, methodType(found.getReturnType(), found.getParameterTypes()), found.getModifiers());
    }

    /** Calls a method or a constructor of a class. */
    public Code invoke(Class<?> owner, String method, MethodType signature, int modifiers) {
        return op(
                Modifier.isStatic(modifiers) ? INVOKESTATIC : method.equals("<init>") ? INVOKESPECIAL : INVOKEVIRTUAL,
                pool.member(ConstantPool.METHOD, owner.getName(), method, signature.descriptorString()));
    }

    public Code invokeExact(MethodType signature) {
        return invoke(MethodHandle.class, "invokeExact", signature, 0);
    }

    public void returnResult() {
        op(type.returnType() == void.class ? RETURN : form(IRETURN, type.returnType()));
    }

    public void rethrow() {
        op(ATHROW);
    }

    public int position() {
        return code.size();
    }

    /** Takes a boolean from a stack that is otherwise empty. What follows runs if it is true, up to {@link #otherwise}. */
    public int ifTrue() {
        int branch = position();
        op(IFEQ, 0);
        return branch;
    }

    public void otherwise(int branch) {
        code.setU2(branch + 1, position() - branch);
        addFrame().u2(0);
    }

    /** What follows runs, with the throwable on the stack, if an instruction between the positions throws. */
    public Code onThrow(int start, int end) {
        handlers.newEntry().u2(start).u2(end).u2(position()).u2(0);
        addFrame().u2(1).u1(ITEM_OBJECT).u2(pool.type(Throwable.class.getName()));
        return this;
    }

    /** Tells the verifier the variables' types here. The caller adds the stack. */
    private Bytes addFrame() {
        frames.newEntry().u1(FULL_FRAME).u2(position() - lastFrame - 1).u2(variables.size());
        lastFrame = position();
        for (Class<?> variable : variables) {
            if (variable.isPrimitive()) {
                frames.u1(variable == long.class ? ITEM_LONG : ITEM_INTEGER);
            } else {
                frames.u1(ITEM_OBJECT).u2(pool.type(variable.getName()));
            }
        }
        return frames;
    }

    Bytes finish() {
        Bytes body = new Bytes()
                .u2(MAX_STACK)
                .u2(slotOf(variables.size()))
                .u4(code.size())
                .append(code)
                .table(handlers)
                .u2(1)
                .attribute(pool.text("StackMapTable"), new Bytes().table(frames));
        return new Bytes()
                .u2(access)
                .u2(pool.text(name))
                .u2(pool.text(type.descriptorString()))
                .u2(1)
                .attribute(pool.text("Code"), body);
    }
}
