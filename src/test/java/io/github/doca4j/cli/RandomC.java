package io.github.doca4j.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;

/** Random C structs and unions. The model knows their names and widths, and nothing of their layout. */
final class RandomC {
    sealed interface Shape {}

    /** An integer of the declared size, which is a bit-field unless its width is 0. */
    record Scalar(int bytes, boolean signed, int width) implements Shape {
        long clip(long bits) {
            int unused = Long.SIZE - (width == 0 ? bytes * Byte.SIZE : width);
            return signed ? bits << unused >> unused : bits << unused >>> unused;
        }

        String type() {
            return (signed ? "int" : "uint") + bytes * Byte.SIZE + "_t";
        }
    }

    /** A bit-field without a name, whose width may be 0. */
    record Padding(Scalar unit, int width) implements Shape {}

    record Array(Shape element, int length) implements Shape {}

    record Aggregate(boolean isUnion, boolean isPacked, boolean isUnnamed, List<Shape> members) implements Shape {}

    /**
     * An integer somewhere inside a struct.
     *
     * @param path names of fields and indexes
     * @param isActive whether it is in the chosen member of each union around it
     */
    record Leaf(List<Object> path, Scalar scalar, boolean isActive) {
        String inC() {
            StringBuilder text = new StringBuilder("(*value)");
            path.forEach(step -> text.append(step instanceof Integer ? "[" + step + "]" : "." + step));
            return text.toString();
        }
    }

    private RandomC() {}

    static Arbitrary<Aggregate> aggregates(int depth) {
        Arbitrary<Scalar> plain = Combinators.combine(Arbitraries.of(1, 2, 4, 8), Arbitraries.of(true, false))
                .as((bytes, signed) -> new Scalar(bytes, signed, 0));
        Arbitrary<Scalar> bits = plain.flatMap(unit -> Arbitraries.oneOf(
                        Arbitraries.integers().between(1, unit.bytes * Byte.SIZE),
                        Arbitraries.of(1, 3, 7, unit.bytes * Byte.SIZE - 1, unit.bytes * Byte.SIZE))
                .map(width -> new Scalar(unit.bytes, unit.signed, width)));
        Arbitrary<? extends Shape> inner = depth == 0 ? plain : aggregates(depth - 1);
        Arbitrary<Shape> arrays = Combinators.combine(Arbitraries.<Shape>oneOf(plain, inner), Arbitraries.of(1, 2, 3))
                .as(Array::new);
        Arbitrary<Shape> named = Arbitraries.oneOf(plain, bits, bits, bits, inner, inner, arrays);
        Arbitrary<Shape> padding = bits.map(unit -> new Padding(unit, unit.width - 1));
        return Combinators.combine(
                        Arbitraries.of(true, false, false),
                        Arbitraries.of(true, false, false),
                        Arbitraries.of(true, false),
                        Arbitraries.oneOf(named, named, named, named, padding)
                                .list()
                                .ofMaxSize(3),
                        named)
                .as((isUnion, isPacked, isUnnamed, first, last) -> new Aggregate(
                        isUnion,
                        isPacked,
                        isUnnamed,
                        Stream.concat(first.stream(), Stream.of(last))
                                // Padding means nothing in a union.
                                .filter(member -> !(isUnion && member instanceof Padding))
                                .toList()));
    }

    /** {@return the type, written out} Each field's name is its owner's and a digit, so unnamed members cannot clash. */
    static String definition(Aggregate type, String owner) {
        StringBuilder text = new StringBuilder(type.isUnion ? "union " : "struct ")
                .append(type.isPacked ? "__attribute__((packed)) { " : "{ ");
        for (int i = 0; i < type.members.size(); i++) {
            Shape member = type.members.get(i);
            String name = owner + i;
            text.append(
                            member instanceof Aggregate inner && inner.isUnnamed
                                    ? definition(inner, name)
                                    : declaration(member, name, name))
                    .append("; ");
        }
        return text.append('}').toString();
    }

    private static String declaration(Shape shape, String name, String declarator) {
        return switch (shape) {
            case Scalar scalar -> scalar.type() + " " + declarator + (scalar.width == 0 ? "" : " : " + scalar.width);
            case Padding padding -> padding.unit.type() + " : " + padding.width;
            case Array array -> declaration(array.element, name, declarator + "[" + array.length + "]");
            case Aggregate aggregate -> definition(aggregate, name) + " " + declarator;
        };
    }

    static List<Leaf> leaves(Aggregate type, String owner, Random choices) {
        List<Leaf> leaves = new ArrayList<>();
        collect(type, owner, List.of(), true, choices, leaves);
        return leaves;
    }

    private static void collect(
            Shape shape, String name, List<Object> path, boolean isActive, Random choices, List<Leaf> leaves) {
        switch (shape) {
            case Scalar scalar -> leaves.add(new Leaf(path, scalar, isActive));
            case Padding _ -> {}
            case Array array -> {
                for (int i = 0; i < array.length; i++) {
                    collect(array.element, name, extended(path, i), isActive, choices, leaves);
                }
            }
            case Aggregate aggregate -> {
                int chosen = choices.nextInt(aggregate.members.size());
                for (int i = 0; i < aggregate.members.size(); i++) {
                    Shape member = aggregate.members.get(i);
                    boolean isUnnamed = member instanceof Aggregate inner && inner.isUnnamed;
                    collect(
                            member,
                            name + i,
                            isUnnamed ? path : extended(path, name + i),
                            isActive && (!aggregate.isUnion || i == chosen),
                            choices,
                            leaves);
                }
            }
        }
    }

    private static List<Object> extended(List<Object> path, Object step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }
}
