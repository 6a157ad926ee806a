package io.github.doca4j.generate;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.dpa.Structs;
import io.github.doca4j.generate.RecordSource.Member;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Drift;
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
import org.jspecify.annotations.Nullable;

/** Gives each C type its Java type, and collects the declarations and imports that those need. */
final class JavaTypes {
    private static final Set<String> ALSO_IMPORTED =
            Set.of("DpaApp", "Duration", "Launch", "Launched", "MemorySegment", "RequestStream", "Structs");
    /** A constructor has room for 254 words, and a long takes two. */
    private static final int MAX_COMPONENTS = 126;

    private final String interfaceName;
    private final ChosenTypes chosen;
    private final Set<String> imports = new TreeSet<>();
    /** By Java name. Each makes its text from a name, so that two can be compared under one. */
    private final Map<String, Declaration> declarations = new TreeMap<>();

    private record Declaration(CType type, String comment, UnaryOperator<String> text) {}

    /** What the values of a type may hold. Nothing could keep a resource open from inside a union or a stream's ring. */
    enum Contents {
        RESOURCES_TOO,
        ONLY_DATA
    }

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

    void addRecordsTo(ManifestExcerpt excerpt) {
        declarations.forEach((name, declaration) -> {
            if (declaration.type.isAggregate()) {
                excerpt.addRecord(name, declaration.type);
            }
        });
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
    String of(CType type, String owner, String member, Contents contents) {
        CType element = type.nested().element();
        if (element != null) {
            return of(element, owner, member, contents) + "[]";
        }
        if (type.isOpaque()) {
            return "byte[]";
        }
        boolean takesResources = contents == Contents.RESOURCES_TOO;
        Optional<Class<?>> choice =
                chosen.find(owner, member, type).filter(java -> takesResources || java.isPrimitive());
        if (choice.isPresent()) {
            return use(choice.get());
        }
        boolean isUnnamed = type.spelling().contains("<") || type.spelling().equals("int");
        String name = isUnnamed ? owner + Names.typeName(member) : Names.typeName(type.spelling());
        if (type.isAggregate()) {
            return aggregate(type, name, contents);
        }
        if (type.isEnum() && hasDistinctConstants(type)) {
            return enumeration(type, name);
        }
        return use(resourceFor(type).filter(_ -> takesResources).orElse(primitive(type)));
    }

    private static Optional<Class<?>> resourceFor(CType scalar) {
        if (scalar.kind() == CType.Kind.POINTER) {
            return Optional.of(DeviceBuffer.class);
        }
        return scalar.bitField() == null ? Resources.usualFor(scalar) : Optional.empty();
    }

    private static Class<?> primitive(CType integer) {
        if (integer.kind() == CType.Kind.BOOL) {
            return boolean.class;
        }
        if (integer.bits() < integer.size() * Byte.SIZE) {
            // A bit-field gets a type that holds its value as it is, and that takes a literal without a cast.
            return integer.maximum().bitLength() < Integer.SIZE ? int.class : long.class;
        }
        return switch ((int) integer.size()) {
            case 1 -> byte.class;
            case 2 -> short.class;
            case 4 -> int.class;
            default -> long.class;
        };
    }

    /** {@return whether the record of a struct or union has a component for each field} Any other keeps its bytes. */
    static boolean hasComponents(CType type) {
        return type.kind() == CType.Kind.STRUCT
                && !type.hidesFields()
                && type.parts().size() <= MAX_COMPONENTS;
    }

    private static boolean usuallyHoldsResources(CType type) {
        if (type.element() != null) {
            return usuallyHoldsResources(type.element());
        }
        return type.isAggregate()
                ? hasComponents(type) && type.parts().stream().anyMatch(part -> usuallyHoldsResources(part.type()))
                : resourceFor(type).isPresent();
    }

    /** Declares the record of a struct or union, and returns its name. */
    String aggregate(CType type, String name, Contents contents) {
        boolean isVariant = contents == Contents.ONLY_DATA && usuallyHoldsResources(type);
        return record(type, isVariant ? name + "Data" : name, name, contents);
    }

    private String record(CType type, String name, String owner, Contents contents) {
        Members members = new Members(type, owner);
        List<Member> components = new ArrayList<>();
        List<Member> views = new ArrayList<>();
        if (hasComponents(type)) {
            for (CType.Field part : type.parts()) {
                if (type.field(part.name()) != null) {
                    components.add(members.of(part, contents, null));
                } else {
                    String union = record(part.type(), owner + Names.typeName(part.name()), owner, Contents.ONLY_DATA);
                    components.add(members.named(part, union, null));
                    views.addAll(members.viewsOf(part.type(), components.getLast()));
                }
            }
        } else {
            var _ = use(MemorySegment.class);
            views.addAll(members.viewsOf(type, null));
        }
        var _ = use(Structs.class);
        return declare(
                name,
                new Declaration(
                        type, "{@code " + type.definition() + "}", new RecordSource(type, components, views)::text));
    }

    /** Gives the members of one record their types and names. */
    private final class Members {
        private final String owner;
        private final Names names;
        private final Names withers = new Names(List.of(), List.of());

        Members(CType type, String owner) {
            this.owner = owner;
            Set<String> reserved = new HashSet<>(Names.OBJECT_METHODS);
            reserved.addAll(List.of("BYTES", "Structs"));
            if (!hasComponents(type)) {
                reserved.add(RecordSource.SEGMENT);
            }
            names = new Names(type.namedFields().stream().map(CType.Field::name).toList(), reserved);
        }

        Member of(CType.Field field, Contents contents, @Nullable Member union) {
            return named(field, JavaTypes.this.of(field.type(), owner, field.name(), contents), union);
        }

        Member named(CType.Field field, String javaType, @Nullable Member union) {
            String name = names.claim(field.name(), Names.camelCase(field.name()));
            return new Member(field, javaType, name, withers.claim("", "with" + Names.capitalised(name)), union);
        }

        List<Member> viewsOf(CType type, @Nullable Member union) {
            return type.namedFields().stream()
                    .map(field -> of(field, Contents.ONLY_DATA, union))
                    .toList();
        }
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
        return declare(
                name,
                new Declaration(
                        type, "{@code " + type.spelling() + "}", own -> "enum " + own + " {\n" + constants + "\n}"));
    }

    /** A type that comes again, as a typedef or from another source, is declared once. */
    private String declare(String preferred, Declaration declaration) {
        for (String name = preferred; ; name += "_") {
            if (!name.equals(interfaceName) && !name.equals("_") && !isImportable(name)) {
                Declaration known = declarations.putIfAbsent(name, declaration);
                if (known == null || isSame(known, declaration, name)) {
                    return name;
                }
            }
        }
    }

    private static boolean isSame(Declaration one, Declaration other, String name) {
        return one.text.apply(name).equals(other.text.apply(name))
                && (one.type.isEnum() || Drift.between(one.type, other.type, name) == null);
    }
}
