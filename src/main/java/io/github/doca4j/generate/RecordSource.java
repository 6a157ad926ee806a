package io.github.doca4j.generate;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.CType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of the record for one struct or union. It names java.lang's types in full, since C may have a struct string. */
record RecordSource(CType type, List<Member> components, List<Member> views) {
    /** The one component of a record that keeps its bytes. */
    static final String SEGMENT = "segment";

    /**
     * A component, or a view: a member of a union, which has methods but is stored in the union's bytes.
     *
     * @param union the component that holds a view, or null if that is the record itself
     */
    record Member(
            CType.Field field,
            String javaType,
            String name,
            String wither,
            @Nullable Member union) {}

    private boolean keepsBytes() {
        return !JavaTypes.hasComponents(type);
    }

    String text(String name) {
        List<String> parts = new ArrayList<>();
        parts.add("public static final long BYTES = " + type.size() + "L;");
        if (keepsBytes()) {
            parts.add("/** Copies the bytes. */\npublic %s {\n    segment = Structs.copy(%1$s.class, segment);\n}"
                    .formatted(name));
        }
        parts.add("/** All zeros, as a start for the {@code with} methods. */\n"
                + method("static " + name + " " + zeroName() + "()", "Structs.zero(" + name + ".class)"));
        String arguments = components.stream().map(Member::name).collect(joining(", "));
        for (Member component : components) {
            parts.add(wither(name, component, "new " + name + "(" + arguments + ")"));
        }
        views.forEach(view -> addView(parts, name, view));
        boolean hasArrays = components.stream().anyMatch(RecordSource::isArray);
        if (keepsBytes() || hasArrays) {
            parts.add(override("boolean equals(java.lang.Object other)", "Structs.equal(this, other)"));
            parts.add(override("int hashCode()", "Structs.hash(this)"));
        }
        if (keepsBytes() || hasArrays || components.stream().anyMatch(RecordSource::hasUnsignedBits)) {
            parts.add(override("java.lang.String toString()", "Structs.print(this)"));
        }
        String header = keepsBytes()
                ? "MemorySegment " + SEGMENT
                : components.stream()
                        .map(component -> component.javaType + " " + component.name)
                        .collect(joining(", "));
        // Error Prone warns that arrays spoil a record's equality, and this record overrides that.
        return (hasArrays ? "@java.lang.SuppressWarnings(\"ArrayRecordComponent\")\n" : "") + "record " + name + "("
                + header + ") {\n" + InterfaceSource.indented(parts) + "\n}";
    }

    private static boolean isArray(Member component) {
        return component.javaType.endsWith("]");
    }

    private static boolean hasUnsignedBits(Member component) {
        CType.Kind kind = component.field.type().kind();
        return kind == CType.Kind.UNSIGNED || kind == CType.Kind.POINTER;
    }

    /** A field keeps its name, so the method gives way. */
    private String zeroName() {
        List<String> taken = new ArrayList<>();
        components.forEach(component -> taken.add(component.name));
        views.forEach(view -> taken.add(view.name));
        return new Names(List.of(), taken).claim("zero", "zero");
    }

    private static void addView(List<String> parts, String name, Member view) {
        Member union = view.union;
        String member =
                "%s, \"%s\", %s.class".formatted(union == null ? "this" : union.name, view.field.name(), view.javaType);
        parts.add(method(view.javaType + " " + view.name + "()", "Structs.get(" + member + ")"));
        String changed = "Structs.with(" + member + ", " + view.name + ")";
        parts.add(wither(name, view, union == null ? changed : union.wither + "(" + changed + ")"));
    }

    private static String wither(String name, Member member, String result) {
        return method(name + " " + member.wither + "(" + member.javaType + " " + member.name + ")", result);
    }

    private static String override(String signature, String result) {
        return "@java.lang.Override\n" + method(signature, result);
    }

    private static String method(String signature, String result) {
        return "public " + signature + " {\n    return " + result + ";\n}";
    }
}
