package io.github.doca4j.cli.generate;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.internal.app.CType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Gives each C type its Java type, and collects the declarations and imports that those need. */
final class JavaTypes {
    private static final Set<String> ALSO_IMPORTED =
            Set.of("DpaApp", "Duration", "Launch", "Launched", "MemorySegment");
    /** A constructor has room for 254 words, and a long takes two. */
    private static final int MAX_COMPONENTS = 126;

    private final String interfaceName;
    private final ChosenTypes chosen;
    private final Set<String> imports = new TreeSet<>();
    /** By Java name. Each makes its text from a name, so that two can be compared under one. */
    private final Map<String, Declaration> declarations = new TreeMap<>();

    private record Declaration(String comment, UnaryOperator<String> text) {}

    JavaTypes(String interfaceName, ChosenTypes chosen) {
        this.interfaceName = interfaceName;
        this.chosen = chosen;
    }

    /** {@return whether generated code may import a type of this name} */
    static boolean isImportable(String name) {
        return ALSO_IMPORTED.contains(name) || Resources.named(name).isPresent();
    }

    Collection<String> imports() {
        return imports;
    }

    List<String> declarations() {
        List<String> texts = new ArrayList<>();
        declarations.forEach((name, declaration) ->
                texts.add("/** " + declaration.comment + " */\n" + declaration.text.apply(name)));
        return texts;
    }

    /** Imports the class, and returns how to write it. */
    String use(Class<?> type) {
        if (!type.isPrimitive()) {
            imports.add(type.getName());
        }
        int variables = type.getTypeParameters().length;
        return type.getSimpleName()
                + (variables == 0 ? "" : "<" + String.join(", ", Collections.nCopies(variables, "?")) + ">");
    }

    /** {@return the Java type of a parameter or field} The owner is as {@link Names#typeName} gives it. */
    String of(CType type, String owner, String member) {
        CType element = type.nested().element();
        if (element != null) {
            return hasJavaType(element) ? of(element, owner, member) + "[]" : use(MemorySegment.class);
        }
        Optional<Class<?>> choice = chosen.find(owner, member, type);
        if (choice.isPresent()) {
            return use(choice.get());
        }
        boolean isUnnamed = type.spelling().contains("<") || type.spelling().equals("int");
        String name = isUnnamed ? owner + Names.typeName(member) : Names.typeName(type.spelling());
        if (type.isAggregate()) {
            return aggregate(type, name);
        }
        if (type.isEnum() && hasDistinctConstants(type)) {
            return enumeration(type, name);
        }
        if (type.kind() == CType.Kind.POINTER) {
            return use(DeviceBuffer.class);
        }
        return use(Resources.usualFor(type).orElse(primitive(type)));
    }

    private static Class<?> primitive(CType integer) {
        return switch ((int) integer.size()) {
            case 1 -> integer.kind() == CType.Kind.BOOL ? boolean.class : byte.class;
            case 2 -> short.class;
            case 4 -> int.class;
            default -> long.class;
        };
    }

    private static boolean hasJavaType(CType type) {
        return type.isInteger() || type.isAggregate() || type.element() != null || type.kind() == CType.Kind.POINTER;
    }

    /** Declares a struct or union, and returns the type of its values. */
    String aggregate(CType type, String name) {
        String size = "    public static final long BYTES = " + type.size() + "L;\n";
        boolean fitsRecord = type.kind() == CType.Kind.STRUCT
                && !type.hasBitFields()
                && type.fields().size() <= MAX_COMPONENTS
                && type.fields().stream().allMatch(field -> !field.name().equals("-") && hasJavaType(field.type()));
        if (!fitsRecord) {
            var _ = declare(
                    name,
                    "The size of {@code " + type + "}. No record fits it, so its values are segments.",
                    own -> "final class " + own + " {\n" + size + "\n    private " + own + "() {}\n}");
            return use(MemorySegment.class);
        }
        Set<String> reserved = new HashSet<>(Names.OBJECT_METHODS);
        reserved.add("BYTES");
        Names names = new Names(type.fields().stream().map(CType.Field::name).toList(), reserved);
        List<String> components = new ArrayList<>();
        for (CType.Field field : type.fields()) {
            components.add(of(field.type(), name, field.name()) + " "
                    + names.claim(field.name(), Names.camelCase(field.name())));
        }
        return declare(
                name,
                "{@code " + type.definition() + "}",
                own -> "record " + own + "(" + String.join(", ", components) + ") {\n" + size + "}");
    }

    /** Constants pair up whatever their case and underscores, so two that differ in nothing else cannot be told apart. */
    private static boolean hasDistinctConstants(CType type) {
        return type.enumerators().stream()
                        .map(constant -> constant.name().replace("_", "").toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                == type.enumerators().size();
    }

    private String enumeration(CType type, String name) {
        Names names = new Names(List.of(), List.of());
        String constants = type.enumerators().stream()
                .map(constant -> "    " + names.claim(constant.name(), constant.name()))
                .collect(joining(",\n"));
        return declare(name, "{@code " + type + "}", own -> "enum " + own + " {\n" + constants + "\n}");
    }

    /** A type that comes again, as a typedef or from another source, is declared once. */
    private String declare(String preferred, String comment, UnaryOperator<String> text) {
        for (String name = preferred; ; name += "_") {
            if (!name.equals(interfaceName) && !name.equals("_") && !isImportable(name)) {
                Declaration known = declarations.putIfAbsent(name, new Declaration(comment, text));
                if (known == null || known.text.apply(name).equals(text.apply(name))) {
                    return name;
                }
            }
        }
    }
}
