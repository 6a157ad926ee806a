package io.github.doca4j.generate;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Manifest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The declarations that an interface is generated from, in the manifest's format, for the interface to carry. */
final class ManifestExcerpt {
    /** A class file holds a string of up to 65,535 bytes, and a character takes up to three. */
    private static final int MAX_LITERAL_LENGTH = 20_000;

    private final List<String> lines = new ArrayList<>(List.of(line("doca4j-manifest", Manifest.VERSION)));
    private final Map<CType, Integer> numbers = new HashMap<>();

    void addConstant(String name, Manifest.Constant constant) {
        lines.add(line("constant", name, constant.value(), constant.size()));
    }

    void addFunction(CFunction function) {
        List<String> parameters = function.parameters().stream()
                .map(parameter -> line("param", parameter.name(), number(parameter.type())))
                .toList();
        lines.add(line("function", function.isRpc() ? "rpc" : "kernel", function.name()));
        lines.addAll(parameters);
    }

    void addStruct(String name, CType type) {
        lines.add(line("struct", name, number(type)));
    }

    void addRecord(String javaName, CType type) {
        lines.add(line("record", javaName, number(type)));
    }

    private int number(CType type) {
        Integer known = numbers.get(type);
        if (known != null) {
            return known;
        }
        List<String> parts = new ArrayList<>();
        type.fields().forEach(field -> parts.add(fieldLine(field)));
        if (type.hasHiddenFields()) {
            parts.add(line("bitfield", CType.UNNAMED));
        }
        if (!type.dimensions().isEmpty()) {
            parts.add("dimensions\t" + line(type.dimensions().toArray()));
        }
        type.enumerators().forEach(constant -> parts.add(line("enumerator", constant.name(), constant.value())));
        Object detail = type.element() == null ? "-" : number(type.element());
        int number = numbers.size() + 1;
        numbers.put(type, number);
        lines.add(line("type", number, type.kind().name().toLowerCase(Locale.ROOT), type.size(), 0, type, detail));
        lines.addAll(parts);
        return number;
    }

    private String fieldLine(CType.Field field) {
        CType.BitField bits = field.type().bitField();
        if (bits == null) {
            return line("field", field.name(), number(field.type()), field.offset());
        }
        long start = field.offset() * Byte.SIZE + bits.shift();
        return line("bitfield", field.name(), number(field.type().withBitField(null)), start, bits.width());
    }

    private static String line(Object... fields) {
        return Arrays.stream(fields).map(String::valueOf).collect(joining("\t"));
    }

    /** {@return a Java expression for the text} */
    String expression() {
        List<StringBuilder> literals = new ArrayList<>(List.of(new StringBuilder()));
        for (String line : lines) {
            if (literals.getLast().length() + line.length() > MAX_LITERAL_LENGTH) {
                literals.add(new StringBuilder());
            }
            literals.getLast().append(line).append('\n');
        }
        List<String> blocks = literals.stream()
                .map(text -> text.toString().replace("\\", "\\\\").replace("\"", "\\\""))
                .map(text -> "\"\"\"\n" + text.indent(8) + "        \"\"\"")
                .toList();
        return blocks.getFirst()
                + blocks.stream().skip(1).map(block -> ".concat(" + block + ")").collect(joining());
    }
}
