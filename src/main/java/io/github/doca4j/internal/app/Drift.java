package io.github.doca4j.internal.app;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds where an app's declarations differ from those that Java was generated from. Each method gives the first
 * difference, or null. Spellings do not count, since they vary with the compiler.
 */
public final class Drift {
    private Drift() {}

    /** What the app does not list cannot be compared, and is refused where it is used. */
    public static @Nullable String between(Manifest was, Manifest now) {
        String difference = null;
        for (Map.Entry<String, List<Manifest.Constant>> constant :
                was.constants().entrySet()) {
            String name = constant.getKey();
            long value = constant.getValue().getFirst().value();
            for (Manifest.Constant other : now.constants().getOrDefault(name, List.of())) {
                if (other.value() != value) {
                    return changed("the constant " + name, value, other.value());
                }
            }
        }
        for (Map.Entry<String, List<CType>> struct : was.structs().entrySet()) {
            for (CType type : struct.getValue()) {
                if (difference == null && !holdsSdkStruct(type)) {
                    difference = fromAll(type, now.structs().getOrDefault(struct.getKey(), List.of()));
                }
            }
        }
        for (CFunction function : was.functions().values()) {
            CFunction other = now.functions().get(function.name());
            if (difference == null && other != null) {
                difference = between(function, other);
            }
        }
        return difference;
    }

    /** Sources may give one name to several structs, of which any may be the one that was meant. */
    private static @Nullable String fromAll(CType was, List<CType> candidates) {
        String difference = null;
        for (CType candidate : candidates) {
            difference = between(was, candidate, was.spelling());
            if (difference == null) {
                break;
            }
        }
        return difference;
    }

    private static @Nullable String between(CFunction was, CFunction now) {
        if (was.parameters().size() != now.parameters().size()) {
            return changed("the function " + was.name(), was, now);
        }
        for (int i = 0; i < was.parameters().size(); i++) {
            CFunction.Parameter parameter = was.parameters().get(i);
            String what = "parameter " + parameter.name() + " of " + was.name();
            for (int j = 0; j < now.parameters().size(); j++) {
                String name = now.parameters().get(j).name();
                if (j != i && !name.isEmpty() && name.equals(parameter.name())) {
                    return changed(what, "number " + (i + 1), "number " + (j + 1));
                }
            }
            String difference =
                    between(parameter.type(), now.parameters().get(i).type(), what);
            if (difference != null) {
                return difference;
            }
        }
        return null;
    }

    /** {@return the first difference between two types, or null} The text calls their values {@code what}. */
    public static @Nullable String between(CType was, CType now, String what) {
        if (was.kind() != now.kind() || (!was.isAggregate() && was.element() == null && was.bits() != now.bits())) {
            return changed(what, was, now);
        }
        if (now.hidesFields() && !was.hidesFields()) {
            return "an earlier doca4j built the app, and did not note where the bit-fields of " + what + " are";
        }
        String difference;
        if (was.element() != null) {
            // An app from before dimensions were noted has none.
            boolean isReshaped =
                    !now.dimensions().isEmpty() && !was.dimensions().equals(now.dimensions());
            difference = isReshaped || was.length() != now.length()
                    ? changed(what, was.nested(), now.nested())
                    : between(was.element(), requireNonNull(now.element()), "an element of " + what);
        } else {
            difference = was.isAggregate() ? inFields(was, now, what) : inEnumerators(was, now, what);
        }
        return difference != null || was.bits() == now.bits()
                ? difference
                : changed("the size of " + what, was.size(), now.size());
    }

    private static @Nullable String inFields(CType was, CType now, String what) {
        Map<String, CType.Field> added = new HashMap<>();
        for (CType.Field field : now.namedFields()) {
            added.put(field.name(), field);
        }
        String moved = null;
        for (CType.Field field : was.namedFields()) {
            String place = "field " + field.name() + " of " + what;
            CType.Field other = added.remove(field.name());
            String difference = other == null ? place + " is gone" : between(field.type(), other.type(), place);
            if (other == null || difference != null) {
                return difference;
            }
            if (moved == null && start(field) != start(other)) {
                moved = changed(place, position(field), position(other));
            }
        }
        // A new field is the cause, and the fields that it has moved are only the effect.
        for (CType.Field field : now.namedFields()) {
            if (added.containsKey(field.name())) {
                return "field " + field.name() + " of " + what + " is new";
            }
        }
        return moved;
    }

    /** The emulator's headers need not have all the constants of NVIDIA's, and the oldest apps list none. */
    private static @Nullable String inEnumerators(CType was, CType now, String what) {
        if (!was.isEnum() || !now.isEnum() || isSdks(was)) {
            return null;
        }
        Map<String, Long> values = new HashMap<>();
        for (CType.Enumerator constant : now.enumerators()) {
            values.put(constant.name(), constant.value());
        }
        for (CType.Enumerator constant : was.enumerators()) {
            Long value = values.get(constant.name());
            if (value == null || value != constant.value()) {
                String name = "the constant " + constant.name() + " of " + what;
                return value == null ? name + " is gone" : changed(name, constant.value(), value);
            }
        }
        return null;
    }

    /** Such a struct may differ between the emulator and a device, which matters only once its record is used. */
    private static boolean holdsSdkStruct(CType type) {
        boolean holds = type.element() == null ? type.isAggregate() && isSdks(type) : holdsSdkStruct(type.element());
        for (CType.Field field : type.fields()) {
            holds |= holdsSdkStruct(field.type());
        }
        return holds;
    }

    private static boolean isSdks(CType type) {
        String name = type.spelling().substring(type.spelling().indexOf(' ') + 1);
        return name.startsWith("doca_") || name.startsWith("flexio_");
    }

    private static long start(CType.Field field) {
        CType.BitField bits = field.type().bitField();
        return field.offset() * Byte.SIZE + (bits == null ? 0 : bits.shift());
    }

    private static String position(CType.Field field) {
        return field.type().bitField() == null ? "at byte " + field.offset() : "at bit " + start(field);
    }

    private static String changed(String what, Object was, Object now) {
        return what + " was " + was + ", and is " + now + " in the app";
    }
}
