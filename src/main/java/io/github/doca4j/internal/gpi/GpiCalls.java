package io.github.doca4j.internal.gpi;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.raw.doca_gpi_h;
import java.io.IOException;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Calls GPI's functions by name. Their C types are inferred, so nothing here is compiled against them: each argument
 * takes the type of the generated binding, and must fit both that and the installed header's.
 */
public final class GpiCalls {
    /** With no header to go by, queue depths keep to the narrowest type that they are thought to have. */
    private static final long UNVERIFIED_QUEUE_DEPTH = 0xffff;

    private static final String DESCRIPTOR = "$descriptor";

    private final Map<String, Prototype> installed = new HashMap<>();
    private final List<String> headerProblems = new ArrayList<>();

    /** Reads the install's header. */
    public GpiCalls(Install install) {
        try {
            Header header = Header.read(install.home());
            functions().forEach(function -> compare(function, header.find(function)));
        } catch (IOException e) {
            headerProblems.add(
                    "The header cannot be checked, which takes it and a C compiler: " + e.getMessage() + ".");
        }
    }

    private void compare(String function, Optional<Prototype> declared) {
        Prototype bound = Prototype.of(generated(function + DESCRIPTOR, FunctionDescriptor.class));
        if (declared.isEmpty()) {
            headerProblems.add("The installed doca_gpi.h does not declare " + function + ".");
        } else if (declared.get().canBeCalledAs(bound)) {
            installed.put(function, declared.get());
        } else {
            headerProblems.add("%s is %s in the installed doca_gpi.h, and %s in doca4j's bindings."
                    .formatted(function, declared.get(), bound));
        }
    }

    public static List<String> functions() {
        return Stream.of(doca_gpi_h.class.getMethods())
                .map(Method::getName)
                .filter(name -> name.endsWith(DESCRIPTOR))
                .map(name -> name.replace(DESCRIPTOR, ""))
                .sorted()
                .toList();
    }

    public List<String> headerProblems() {
        return List.copyOf(headerProblems);
    }

    private static <T> T generated(String accessor, Class<T> type) {
        try {
            return type.cast(doca_gpi_h.class.getMethod(accessor).invoke(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("The bindings have no " + accessor, e);
        }
    }

    /** The arguments are segments and longs. */
    public int call(String function, Object... arguments) {
        return prepare(function, arguments).getAsInt();
    }

    /** Does all of a call that can block or fail in Java. */
    public IntSupplier prepare(String function, Object... arguments) {
        List<MemoryLayout> layouts =
                generated(function + DESCRIPTOR, FunctionDescriptor.class).argumentLayouts();
        MethodHandle handle = generated(function + "$handle", MethodHandle.class);
        if (layouts.size() != arguments.length) {
            throw new DocaException("The bindings give " + function + " " + layouts.size()
                    + " arguments, and doca4j knows of " + arguments.length + ". This GPI needs a newer doca4j.");
        }
        Prototype declared = installed.get(function);
        List<Object> converted = IntStream.range(0, arguments.length)
                .mapToObj(i -> arguments[i] instanceof Long value
                        ? narrow(
                                function,
                                value,
                                layouts.get(i),
                                declared == null
                                        ? unverified(function)
                                        : declared.parameters().get(i).most())
                        : arguments[i])
                .toList();
        boolean hasStatus = declared == null || !declared.result().equals(CKind.VOID);
        return () -> {
            try {
                return handle.invokeWithArguments(converted) instanceof Integer status && hasStatus ? status : 0;
            } catch (Throwable e) {
                throw Reflection.unchecked(e);
            }
        };
    }

    private static long unverified(String function) {
        return function.endsWith("_wqe_num") ? UNVERIFIED_QUEUE_DEPTH : Long.MAX_VALUE;
    }

    private static Object narrow(String function, long value, MemoryLayout layout, long mostInHeader) {
        long most = Math.min(CKind.of(layout).most(), mostInHeader);
        if (value < 0 || value > most) {
            throw new IllegalArgumentException(
                    value + " does not fit the C type that " + function + " takes, which holds 0 to " + most + ".");
        }
        return switch (layout) {
            case ValueLayout.OfBoolean _ -> value != 0;
            case ValueLayout.OfByte _ -> (byte) value;
            case ValueLayout.OfShort _ -> (short) value;
            case ValueLayout.OfInt _ -> (int) value;
            default -> value;
        };
    }
}
