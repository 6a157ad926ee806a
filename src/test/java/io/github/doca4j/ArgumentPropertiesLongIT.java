package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.DpaTest;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Random signatures, compiled by the real toolchain and called through DOCA's variadic functions. */
class ArgumentPropertiesLongIT {
    private static final int SIGNATURES_PER_APP = 12;

    record Scalar(int bytes, boolean signed) {
        String type() {
            return (signed ? "int" : "uint") + bytes * 8 + "_t";
        }

        long clip(long bits) {
            int unused = 64 - bytes * 8;
            return signed ? bits << unused >> unused : bits << unused >>> unused;
        }
    }

    enum Shape {
        SCALAR,
        STRUCT,
        PACKED
    }

    record Parameter(Shape shape, List<Scalar> fields) {
        /** The offset of each field and then the size, by C's rules. */
        int[] layout() {
            int[] offsets = new int[fields.size() + 1];
            int end = 0;
            int widest = 1;
            for (int i = 0; i < fields.size(); i++) {
                int alignment = shape == Shape.PACKED ? 1 : fields.get(i).bytes;
                offsets[i] = Math.ceilDiv(end, alignment) * alignment;
                end = offsets[i] + fields.get(i).bytes;
                widest = Math.max(widest, alignment);
            }
            offsets[fields.size()] = Math.ceilDiv(end, widest) * widest;
            return offsets;
        }

        int size() {
            return layout()[fields.size()];
        }
    }

    private static Arbitrary<Scalar> scalars() {
        return Combinators.combine(Arbitraries.of(1, 2, 4, 8), Arbitraries.of(true, false))
                .as(Scalar::new);
    }

    private static Arbitrary<Parameter> integers() {
        return scalars().map(scalar -> new Parameter(Shape.SCALAR, List.of(scalar)));
    }

    private static Arbitrary<Parameter> structs(int maxFields) {
        return Combinators.combine(
                        Arbitraries.of(Shape.STRUCT, Shape.PACKED, Shape.PACKED),
                        scalars().list().ofMinSize(1).ofMaxSize(maxFields))
                .as(Parameter::new);
    }

    private static List<Parameter> within256Bytes(List<Parameter> parameters) {
        AtomicInteger bytes = new AtomicInteger();
        return parameters.stream()
                .takeWhile(parameter -> bytes.addAndGet(parameter.size()) <= 256)
                .toList();
    }

    @Provide
    Arbitrary<List<List<Parameter>>> apps() {
        Parameter eighty = new Parameter(Shape.STRUCT, Collections.nCopies(10, new Scalar(8, false)));
        Parameter packedEighty = new Parameter(
                Shape.PACKED,
                Stream.concat(
                                Stream.of(
                                        new Scalar(1, true),
                                        new Scalar(2, false),
                                        new Scalar(4, true),
                                        new Scalar(1, false)),
                                Collections.nCopies(9, new Scalar(8, true)).stream())
                        .toList());
        Arbitrary<List<Parameter>> manyIntegers =
                integers().list().ofMinSize(13).ofMaxSize(32);
        Arbitrary<List<Parameter>> twoLargeStructs = integers()
                .list()
                .ofSize(11)
                .flatMap(rest -> Arbitraries.shuffle(Stream.concat(Stream.of(eighty, packedEighty), rest.stream())
                        .toList()));
        Arbitrary<List<Parameter>> mixed = Arbitraries.oneOf(integers(), structs(3), structs(8))
                .list()
                .ofMaxSize(16)
                .map(ArgumentPropertiesLongIT::within256Bytes);
        return Combinators.combine(manyIntegers, twoLargeStructs, mixed.list().ofSize(SIGNATURES_PER_APP - 2))
                .as((first, second, rest) ->
                        Stream.concat(Stream.of(first, second), rest.stream()).toList());
    }

    @Property(
            tries = 12,
            seed = "20",
            shrinking = net.jqwik.api.ShrinkingMode.OFF,
            edgeCases = net.jqwik.api.EdgeCasesMode.NONE)
    void argumentsArriveIntact(@ForAll("apps") List<List<Parameter>> signatures, @ForAll long seed) {
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(source(signatures)));
            DeviceBuffer received = dpa.allocate(256 * Long.BYTES);
            dpa.call("record_into", received);
            Random random = new Random(seed);
            for (int i = 0; i < 2 * signatures.size(); i++) {
                List<Parameter> signature = signatures.get(i / 2);
                List<Long> sent = new ArrayList<>();
                Object[] arguments = signature.stream()
                        .map(parameter -> value(parameter, random, sent))
                        .toArray();
                if (i % 2 == 0) {
                    assertThat(dpa.call("rpc" + i / 2, arguments)).isEqualTo(sent.size());
                } else {
                    dpa.launch("kernel" + i / 2, Launch.threads(1), arguments).await(DpaTest.SOON);
                }
                assertThat(Arrays.stream(received.read(0, new long[sent.size()]))
                                .boxed()
                                .toList())
                        .as("%s", signature)
                        .isEqualTo(sent);
            }
        }
    }

    private static Object value(Parameter parameter, Random random, List<Long> sent) {
        ByteBuffer struct = ByteBuffer.allocate(parameter.size()).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < parameter.fields.size(); i++) {
            Scalar field = parameter.fields.get(i);
            sent.add(field.clip(random.nextInt(4) == 0 ? -1 : random.nextLong()));
            for (int b = 0; b < field.bytes; b++) {
                struct.put(parameter.layout()[i] + b, (byte) (sent.getLast() >> (8 * b)));
            }
        }
        if (parameter.shape != Shape.SCALAR) {
            return MemorySegment.ofArray(struct.array());
        }
        return switch (parameter.size()) {
            case 1 -> (Object) struct.get(0);
            case 2 -> (Object) struct.getShort(0);
            case 4 -> (Object) struct.getInt(0);
            default -> (Object) struct.getLong(0);
        };
    }

    private static String source(List<List<Parameter>> signatures) {
        StringBuilder c = new StringBuilder("""
                #include <doca_dpa_dev.h>
                #include <dpaintrin.h>
                static int64_t *out;
                __dpa_rpc__ uint64_t record_into(uint64_t address) { out = (int64_t *)address; return 0; }
                """);
        for (int f = 0; f < signatures.size(); f++) {
            StringJoiner parameters = new StringJoiner(", ").setEmptyValue("void");
            StringBuilder body = new StringBuilder("uint64_t n = 0;");
            for (int p = 0; p < signatures.get(f).size(); p++) {
                Parameter parameter = signatures.get(f).get(p);
                String struct = "struct s" + f + "_" + p;
                parameters.add((parameter.shape == Shape.SCALAR
                                ? parameter.fields.getFirst().type()
                                : struct) + " p" + p);
                c.append(struct).append(" {");
                for (int i = 0; i < parameter.fields.size(); i++) {
                    c.append(parameter.fields.get(i).type())
                            .append(" f")
                            .append(i)
                            .append(';');
                    body.append("out[n++] = p")
                            .append(p)
                            .append(parameter.shape == Shape.SCALAR ? "" : ".f" + i)
                            .append(';');
                }
                c.append(parameter.shape == Shape.PACKED ? "} __attribute__((packed))" : "}")
                        .append(" __dpa_global__;\n");
            }
            body.append("__dpa_thread_memory_writeback();");
            c.append("__dpa_rpc__ uint64_t rpc%d(%s) { %s return n; }\n".formatted(f, parameters, body));
            c.append("__dpa_global__ void kernel%d(%s) { %s (void)n; }\n".formatted(f, parameters, body));
        }
        return c.toString();
    }
}
