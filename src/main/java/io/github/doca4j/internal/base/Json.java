package io.github.doca4j.internal.base;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes JSON. doca4j never reads any, and its only required dependency is to stay Log4j's API. */
public final class Json {
    private Json() {}

    /** Takes maps, collections, numbers, booleans and null as they are, and anything else as its string. */
    public static String write(@Nullable Object value) {
        return write(value, "\n");
    }

    private static String write(@Nullable Object value, String newline) {
        String inner = newline + "  ";
        return switch (value) {
            case null -> "null";
            case Map<?, ?> map ->
                map.isEmpty()
                        ? "{}"
                        : map.entrySet().stream()
                                .map(entry ->
                                        quote(String.valueOf(entry.getKey())) + ": " + write(entry.getValue(), inner))
                                .collect(joining("," + inner, "{" + inner, newline + "}"));
            case Collection<?> items ->
                items.isEmpty()
                        ? "[]"
                        : items.stream()
                                .map(item -> write(item, inner))
                                .collect(joining("," + inner, "[" + inner, newline + "]"));
            case Number number -> Double.isFinite(number.doubleValue()) ? number.toString() : "null";
            case Boolean flag -> flag.toString();
            default -> quote(value.toString());
        };
    }

    /** All but printable ASCII is escaped, so the result survives any terminal's encoding. */
    private static String quote(String text) {
        return text.chars()
                .mapToObj(c -> c == '"' || c == '\\'
                        ? "\\" + (char) c
                        : c < ' ' || c > '~' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(joining("", "\"", "\""));
    }
}
