package io.github.doca4j.internal.call;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.internal.app.CType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Pairs the components of a record with the fields of a C type by name, whatever their order, case and underscores. A
 * record has all the fields of a struct, and one member of a union.
 */
final class FieldPairing {
    private final Class<?> record;
    private final CType whole;
    private final Set<String> plainNames = new HashSet<>();
    private final List<CType.Field> unpaired = new ArrayList<>();

    private FieldPairing(Class<?> record, CType whole) {
        this.record = record;
        this.whole = whole;
    }

    /** {@return the field of each component} */
    static List<CType.Field> of(Class<?> record, CType type) {
        return new FieldPairing(record, type).pair();
    }

    static String plain(String name) {
        return name.replace("_", "").toLowerCase(Locale.ROOT);
    }

    private List<CType.Field> pair() {
        RecordComponent[] components = record.getRecordComponents();
        for (RecordComponent component : components) {
            plainNames.add(plain(component.getName()));
        }
        if (whole.hidesFields()) {
            throw mismatch(
                    "the app does not say where all its bit-fields are. If an earlier doca4j built it, build it again; else pass a MemorySegment");
        }
        expect(whole, 0);
        List<CType.Field> fields = new ArrayList<>();
        for (RecordComponent component : components) {
            String name = component.getName();
            CType.Field field = unpaired.stream()
                    .filter(candidate -> plain(candidate.name()).equals(plain(name)))
                    .min(Comparator.comparing(candidate -> !candidate.name().equals(name)))
                    .orElseThrow(() -> mismatch("C has no field for " + name));
            unpaired.removeIf(candidate -> candidate.name().equals(field.name()));
            fields.add(field);
        }
        if (!unpaired.isEmpty()) {
            throw mismatch("Java has no component for " + unpaired.getFirst().name());
        }
        return fields;
    }

    /** Collects the fields that the record must have. */
    private void expect(CType type, long offset) {
        if (type.kind() == CType.Kind.UNION) {
            CType.Field member = chosenMember(type);
            expect(member, member.name().equals(CType.UNNAMED), offset);
            return;
        }
        for (CType.Field part : type.parts()) {
            boolean isUnnamedUnion = part.type().kind() == CType.Kind.UNION && type.field(part.name()) == null;
            expect(part, isUnnamedUnion && !plainNames.contains(plain(part.name())), offset);
        }
    }

    private void expect(CType.Field field, boolean isOpened, long offset) {
        if (isOpened) {
            expect(field.type(), offset + field.offset());
        } else {
            unpaired.add(new CType.Field(field.name(), field.type(), offset + field.offset()));
        }
    }

    private CType.Field chosenMember(CType union) {
        List<CType.Field> chosen = union.fields().stream().filter(this::isNamed).toList();
        if (chosen.size() != 1) {
            throw mismatch("the members of %s share their bytes, so a record has exactly one of them, not %s"
                    .formatted(union.definition(), chosen.size()));
        }
        return chosen.getFirst();
    }

    private boolean isNamed(CType.Field member) {
        return member.name().equals(CType.UNNAMED)
                ? member.type().fields().stream().anyMatch(this::isNamed)
                : plainNames.contains(plain(member.name()));
    }

    private IllegalArgumentException mismatch(String reason) {
        String components = Arrays.stream(record.getRecordComponents())
                .map(component -> component.getType().getSimpleName() + " " + component.getName())
                .collect(joining(", "));
        return new IllegalArgumentException("record %s(%s) does not match %s: %s"
                .formatted(record.getSimpleName(), components, whole.definition(), reason));
    }
}
