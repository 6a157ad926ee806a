package io.github.doca4j.generate;

import io.github.doca4j.internal.call.AppFunctions;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.lang.model.SourceVersion;

/** The Java names of one scope. A name that Java reserves, or that is taken, gets underscores until it is free. */
final class Names {
    /** Neither a record's component nor an interface's method may be named like these. */
    static final Set<String> OBJECT_METHODS =
            Set.of("clone", "equals", "finalize", "getClass", "hashCode", "notify", "notifyAll", "toString", "wait");

    private static final Pattern WORD_START = Pattern.compile("(?<=[A-Za-z0-9])_([a-z])");

    private final Set<String> cNames;
    private final Set<String> taken;

    /** @param cNames all of the scope's names in C, each of which is kept for its owner */
    Names(Collection<String> cNames, Collection<String> reserved) {
        this.cNames = Set.copyOf(cNames);
        taken = new HashSet<>(reserved);
    }

    String claim(String cName, String preferred) {
        String name = preferred;
        while (SourceVersion.isKeyword(name) || (cNames.contains(name) && !name.equals(cName)) || !taken.add(name)) {
            name += "_";
        }
        return name;
    }

    static String camelCase(String cName) {
        return WORD_START
                .matcher(cName)
                .replaceAll(start -> Matcher.quoteReplacement(start.group(1).toUpperCase(Locale.ROOT)));
    }

    /** Both {@code struct ring_slot} and {@code ring_slot_t} are {@code RingSlot}. */
    static String typeName(String spelling) {
        return capitalised(
                camelCase(spelling.replaceFirst("^(struct|union|enum) ", "").replaceFirst("(?<=.)_t$", "")));
    }

    static String capitalised(String name) {
        return name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
    }

    /** {@return the nicest name that binding takes for this function and for no other} */
    static Optional<String> method(String function, Set<String> functions) {
        return Stream.of(camelCase(function), function, function + "_", function + "__")
                .filter(name -> !SourceVersion.isKeyword(name) && !OBJECT_METHODS.contains(name) && !name.equals("app"))
                .filter(name ->
                        AppFunctions.functionOf(name, functions::contains).equals(function))
                .findFirst();
    }
}
