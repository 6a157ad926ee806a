package io.github.doca4j.generate;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Compares two texts of a generated interface, for calls that would still compile and mean something else. */
public final class Reorderings {
    /** A record's header or a function's method, each of which has one line. */
    private static final Pattern SIGNATURE =
            Pattern.compile("^ {4}(?:record|long|Launched) ([^\\s(]+)\\((.+)\\)(?: \\{|;)$", Pattern.MULTILINE);

    /** A literal fits several of these. */
    private static final Set<String> NUMBERS = Set.of("byte", "short", "char", "int", "long");

    private record Parameter(String type, String name) {}

    private record Signature(String name, List<Parameter> parameters) {
        List<String> names() {
            return parameters.stream().map(Parameter::name).toList();
        }

        @Override
        public String toString() {
            return name + "(" + String.join(", ", names()) + ")";
        }
    }

    private Reorderings() {}

    /** {@return a line for each constructor and method whose arguments have changed places unnoticed by javac} */
    public static List<String> between(String oldText, String newText) {
        Map<String, Signature> before = signatures(oldText);
        List<String> found = new ArrayList<>();
        signatures(newText).forEach((name, now) -> {
            Signature was = before.get(name);
            if (was != null && takesSameArguments(was, now) && hasMovedOne(was.names(), now.names())) {
                found.add(was + " becomes " + now);
            }
        });
        return found;
    }

    /** Of an RPC's two methods, the first stands for both. */
    private static Map<String, Signature> signatures(String text) {
        Map<String, Signature> signatures = new LinkedHashMap<>();
        SIGNATURE.matcher(text).results().forEach(match -> {
            List<Parameter> parameters = Arrays.stream(match.group(2).split("(?<!\\?), "))
                    .map(parameter -> parameter.split(" (?=\\S+$)", 2))
                    .map(words -> new Parameter(words[0], words[words.length - 1]))
                    .toList();
            signatures.putIfAbsent(match.group(1), new Signature(match.group(1), parameters));
        });
        return signatures;
    }

    private static boolean takesSameArguments(Signature was, Signature now) {
        return was.parameters.size() == now.parameters.size()
                && IntStream.range(0, now.parameters.size()).allMatch(i -> {
                    String oldType = was.parameters.get(i).type;
                    String newType = now.parameters.get(i).type;
                    return oldType.equals(newType) || (NUMBERS.contains(oldType) && NUMBERS.contains(newType));
                });
    }

    private static boolean hasMovedOne(List<String> was, List<String> now) {
        return was.stream().anyMatch(name -> now.contains(name) && now.indexOf(name) != was.indexOf(name));
    }
}
