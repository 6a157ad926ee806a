package io.github.doca4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.cli.RandomC.Aggregate;
import io.github.doca4j.cli.RandomC.Leaf;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.emulator.Builds;
import io.github.doca4j.generate.InterfaceSource;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Manifest;
import io.github.doca4j.internal.load.Install;
import io.github.doca4j.internal.load.Kit;
import io.github.doca4j.testing.Child;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** Random structs get their Java from the generator, and real kernels read and write each of their fields. */
class StructPropertiesIT {
    private static final int STRUCTS_PER_APP = 16;
    private static final int MAX_LEAVES = 24;

    @Provide
    Arbitrary<List<Aggregate>> structs() {
        return RandomC.aggregates(2)
                .filter(type -> RandomC.leaves(type, "f", new Random(0)).size() <= MAX_LEAVES)
                .list()
                .ofSize(STRUCTS_PER_APP);
    }

    @Property(tries = 1, seed = "791", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void javaAndCAgreeOnEachField(@ForAll("structs") List<Aggregate> types, @ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<List<Leaf>> leaves =
                types.stream().map(type -> RandomC.leaves(type, "f", random)).toList();
        Path directory = Files.createDirectories(Kit.cache().resolve("random-structs"));
        Path source = Files.writeString(directory.resolve("random.c"), source(types, leaves));

        // The Java of the first compiler must serve the second's app too.
        List<Path> apps = new ArrayList<>();
        for (String compiler : Child.isInstalled("clang") ? List.of("gcc", "clang") : List.of("gcc")) {
            apps.add(Path.of(Builds.make(compiler, source).succeed()));
        }
        Manifest manifest = Manifest.of(apps.getFirst());
        Path java = Files.writeString(
                directory.resolve("Generated.java"),
                InterfaceSource.write(manifest, "Generated", List.of(), Map.of(), _ -> {}));
        Invocation.javac(directory, java).succeed();

        try (URLClassLoader loader =
                        new URLClassLoader(new URL[] {directory.toUri().toURL()});
                Doca doca = Doca.open()) {
            Class<?> generated = loader.loadClass("Generated");
            assertThat(generated.getMethods())
                    .as("most are passed by value, each with two methods")
                    .filteredOn(method -> method.getName().startsWith("pass"))
                    .hasSizeGreaterThan(types.size());
            for (Path app : apps) {
                Dpa dpa = doca.dpaDevice().startDpa(DpaApp.load(app));
                dpa.app().check(generated);
                for (int i = 0; i < types.size(); i++) {
                    String what = app + ": " + RandomC.definition(types.get(i), "f");
                    exchange(dpa, generated, i, leaves.get(i), random, what);
                }
            }
        }
        // On Arm, a bit-field without a name also aligns its struct, so the emulator's layouts may differ there.
        if (Child.isInstalled("clang") && Install.architecture().equals("x86_64")) {
            assertThat(layouts(forRiscV(source))).hasSize(types.size()).isEqualTo(layouts(manifest));
        }
    }

    private static String source(List<Aggregate> types, List<List<Leaf>> leaves) {
        StringBuilder text = new StringBuilder("""
                #include <stdint.h>
                #ifdef __DPA__
                #include <doca_dpa_dev.h>
                #include <dpaintrin.h>
                #else
                #define __dpa_thread_memory_writeback()
                #endif
                """);
        for (int i = 0; i < types.size(); i++) {
            StringBuilder reads = new StringBuilder();
            StringBuilder writes = new StringBuilder();
            for (int k = 0; k < leaves.get(i).size(); k++) {
                Leaf leaf = leaves.get(i).get(k);
                reads.append("fields[%d] = (uint64_t)%s; ".formatted(k, leaf.inC()));
                if (leaf.isActive()) {
                    writes.append("%s = (%s)fields[%d]; "
                            .formatted(leaf.inC(), leaf.scalar().type(), k));
                }
            }
            text.append("""
                    typedef %2$s __dpa_global__ s%1$d;
                    static __attribute__((noinline)) uint64_t copy%1$d(const s%1$d *value, uint64_t *fields) {
                        %3$s
                        __dpa_thread_memory_writeback();
                        return 0;
                    }
                    __dpa_rpc__ uint64_t pass%1$d(s%1$d value, uint64_t out) { return copy%1$d(&value, (uint64_t *)out); }
                    __dpa_rpc__ uint64_t read%1$d(uint64_t in, uint64_t out) { return copy%1$d((s%1$d *)in, (uint64_t *)out); }
                    __dpa_rpc__ uint64_t write%1$d(uint64_t out, uint64_t in) {
                        s%1$d *value = (s%1$d *)out;
                        const uint64_t *fields = (const uint64_t *)in;
                        (void)value, (void)fields;
                        %4$s
                        __dpa_thread_memory_writeback();
                        return 0;
                    }
                    """.formatted(i, RandomC.definition(types.get(i), "f"), reads, writes));
        }
        return text.toString();
    }

    private static void exchange(Dpa dpa, Class<?> generated, int index, List<Leaf> leaves, Random random, String what)
            throws Exception {
        Class<? extends Record> record =
                generated.getClassLoader().loadClass("Generated$S" + index).asSubclass(Record.class);
        Record value = (Record) record.getMethod("zero").invoke(null);
        long[] fields = new long[leaves.size()];
        for (int k = 0; k < fields.length; k++) {
            fields[k] = leaves.get(k).scalar().clip(random.nextLong());
            if (leaves.get(k).isActive()) {
                value = (Record) with(value, record, leaves.get(k).path(), fields[k]);
            }
        }
        // What the other members of a union then hold is for Java to say, and for the kernel to confirm.
        for (int k = 0; k < fields.length; k++) {
            if (!leaves.get(k).isActive()) {
                fields[k] = leaves.get(k).scalar().clip(get(value, leaves.get(k).path()));
            }
        }

        DeviceBuffer out = dpa.upload(new long[fields.length]);
        dpa.call("read" + index, DeviceStruct.upload(dpa, "s" + index, value), out);
        assertThat(out.toLongArray()).as(what).isEqualTo(fields);

        if (Arrays.stream(generated.getMethods())
                .anyMatch(method -> method.getName().equals("pass" + index))) {
            out = dpa.upload(new long[fields.length]);
            dpa.call("pass" + index, value, out);
            assertThat(out.toLongArray()).as("by value, " + what).isEqualTo(fields);
        }

        DeviceStruct<? extends Record> written = DeviceStruct.allocate(dpa, "s" + index, record);
        dpa.call("write" + index, written, out);
        assertThat(written.read())
                .as(what)
                .isEqualTo(value)
                .hasSameHashCodeAs(value)
                .hasToString(value.toString());
    }

    private static long get(Object value, List<Object> path) throws Exception {
        for (Object step : path) {
            value = step instanceof Integer index
                    ? Array.get(value, index)
                    : value.getClass().getMethod((String) step).invoke(value);
        }
        return ((Number) value).longValue();
    }

    private static Object with(Object value, Class<?> type, List<Object> path, long bits) throws Exception {
        if (path.isEmpty()) {
            return Map.of(byte.class, (byte) bits, short.class, (short) bits, int.class, (int) bits, long.class, bits)
                    .get(type);
        }
        List<Object> rest = path.subList(1, path.size());
        if (path.getFirst() instanceof Integer index) {
            Array.set(value, index, with(Array.get(value, index), type.getComponentType(), rest, bits));
            return value;
        }
        Method getter = type.getMethod((String) path.getFirst());
        return type.getMethod("withF" + getter.getName().substring(1), getter.getReturnType())
                .invoke(value, with(getter.invoke(value), getter.getReturnType(), rest, bits));
    }

    private static Manifest forRiscV(Path source) throws Exception {
        String lines = Child.of(Kit.root().resolve("toolchain/signatures"), source, "", "clang")
                .with("--target=riscv64-unknown-elf", "-march=rv64imac", "-ffreestanding")
                .succeed();
        return Manifest.excerpt("doca4j-manifest\t1\n" + lines);
    }

    private static Map<String, String> layouts(Manifest manifest) {
        Map<String, String> layouts = new TreeMap<>();
        manifest.structs().forEach((name, types) -> layouts.put(name, layout(types.getFirst(), 0)));
        return layouts;
    }

    /** {@return the first bit and the width of the type and of all its parts} */
    private static String layout(CType type, long offset) {
        long start = offset * Byte.SIZE
                + (type.bitField() == null ? 0 : type.bitField().shift());
        return type.kind() + " " + start + "+" + type.bits()
                + (type.element() == null ? "" : " of " + layout(type.element(), offset))
                + type.fields().stream()
                        .map(field -> field.name() + " " + layout(field.type(), offset + field.offset()))
                        .toList();
    }
}
