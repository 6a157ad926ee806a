package io.github.doca4j.generate;

import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.call.Integers;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The Java types that the user chose with {@code --as}, for what C does not say, such as that an integer is an address. */
final class ChosenTypes {
    private final Map<String, String> choices;
    private final Set<String> unused;

    ChosenTypes(Map<String, String> choices) {
        this.choices = new TreeMap<>(choices);
        unused = new TreeSet<>(choices.keySet());
    }

    /**
     * {@return the class that was chosen for a parameter or field, or for its elements}
     *
     * @param owner the function or struct, as {@link Names#typeName} gives it, so that a tag and its typedef are one
     */
    Optional<Class<?>> find(String owner, String member, CType scalar) {
        for (Map.Entry<String, String> choice : choices.entrySet()) {
            String[] place = choice.getKey().split("\\.", -1);
            if (place.length == 2
                    && !place[0].isBlank()
                    && Names.typeName(place[0].strip()).equals(owner)
                    && place[1].equals(member)) {
                unused.remove(choice.getKey());
                return Optional.of(check(choice.getKey(), choice.getValue(), scalar));
            }
        }
        return Optional.empty();
    }

    private static Class<?> check(String place, String javaName, CType type) {
        Class<?> chosen = Optional.<Class<?>>ofNullable(Class.forPrimitiveName(javaName))
                .filter(Integers::isIntegral)
                .or(() -> Resources.named(javaName))
                .orElseThrow(() -> new IllegalArgumentException(
                        "--as %s takes an integer type or a resource such as DeviceBuffer, not '%s'."
                                .formatted(place, javaName)));
        boolean isAddress = type.kind() == CType.Kind.POINTER && chosen == long.class;
        if (!isAddress && !(chosen.isPrimitive() && type.isInteger())) {
            Codec.requireHandle(chosen, type, "--as " + place);
        }
        return chosen;
    }

    /** A choice that is left over is a misspelling, or has not kept up with the C. */
    void requireAllUsed() {
        if (!unused.isEmpty()) {
            throw new IllegalArgumentException(
                    "--as names %s, and the interface has no such parameter or field. Write FUNCTION.PARAMETER or STRUCT.FIELD, with the names of C."
                            .formatted(String.join(", ", unused)));
        }
    }
}
