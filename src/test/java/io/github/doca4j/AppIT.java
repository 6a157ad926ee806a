package io.github.doca4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Manifest;
import io.github.doca4j.internal.load.Kit;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppIT extends DpaTest {
    @TempDir
    Path directory;

    private static String returning(String expression) {
        return "#include <doca_dpa_dev.h>\n__dpa_rpc__ uint64_t answer(void) { return " + expression + "; }\n";
    }

    private long answer(DpaApp app) {
        try (Dpa dpa = doca.dpaDevice().startDpa(app)) {
            return dpa.call("answer");
        }
    }

    private Path write(String name, String text) throws IOException {
        Path file = directory.resolve(name);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    @Test
    void anAppRebuiltAtTheSamePathRunsTheNewCode() throws IOException {
        Path source = write("kernels/answer.c", "#include \"../value.h\"\n" + returning("VALUE"));
        write("value.h", "#define VALUE 1\n");
        DpaApp first = DpaApp.compile(source);
        Dpa stillRunning = doca.dpaDevice().startDpa(first);
        write("value.h", "#define VALUE 2\n");
        DpaApp second = DpaApp.compile(source);
        assertThat(second.path()).isEqualTo(first.path());
        assertThat(List.of(answer(second), answer(DpaApp.load(first.path())), stillRunning.call("answer")))
                .containsExactly(2L, 2L, 1L);
        assertThat(second.registeredName()).startsWith("answer_").isNotEqualTo(first.registeredName());
        assertThat(second).hasToString("DpaApp answer\n  __dpa_rpc__ uint64_t answer()");
    }

    @Test
    void theManifestHasTheStructsThatOnlyFieldsPointTo() {
        DpaApp app = DpaApp.compile("""
                #include <doca_dpa_dev.h>
                struct leaf { uint32_t value; struct leaf *next; };
                struct branch { struct leaf *first; };
                struct unused { uint64_t value; };
                struct root { struct branch *branch; };
                __dpa_rpc__ uint64_t first(uint64_t address) {
                    struct root *root = (struct root *)address;
                    return root->branch->first->value;
                }
                """);
        assertThat(app.image.struct("branch").size()).isEqualTo(8);
        assertThat(app.image.struct("leaf").size()).isEqualTo(16);
        assertRefused(IllegalArgumentException.class, () -> app.image.struct("unused"), "no struct unused");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Feature_list:\n  A_feature: true\n", "  Feature_list:\r\n    A_feature: True # why\r\n"})
    void anAttributeFileMayBeIndented(String yaml) throws IOException {
        emulator();
        DpaCompiler compiler = DpaApp.compiler().text(returning("7"));
        assertThat(answer(compiler.attributes(write("good.yaml", yaml)).compile()))
                .isEqualTo(7);
        compiler.attributes(write("bad.yaml", yaml + "a_feature\n"));
        assertRefused(DpaAppException.class, compiler::compile, ":3: expected");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b/c d.c", "it's \"q\"/k.c", "$HOME/$(touch pwned)`touch pwned`.c", "-x,y;z#%*\\&/1.C"})
    void anyPathWorksAndStaysText(String name) throws IOException {
        Path source = write(name, "#include \"my value.h\"\n" + returning("VALUE"));
        Path header = Files.writeString(source.resolveSibling("my value.h"), "#define VALUE 3\n");
        assertThat(answer(DpaApp.compile(source))).isEqualTo(3);
        Files.writeString(header, "#define VALUE undeclared\n");
        assertRefused(DpaAppException.class, () -> DpaApp.compile(source), source + ":3", "undeclared");
        assertThat(Kit.root().resolve("pwned")).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void sourcesFromWindowsWork(String encoding) throws IOException {
        String text =
                "\uFEFF// Gr\u00f6\u00dfe \u65e5\u672c\n#define SUM(a, b) \\\n ((a) + (b))\n" + returning("SUM(2, 2)");
        assertThat(answer(DpaApp.compile(Files.write(
                        directory.resolve("windows.c"),
                        text.replace("\n", "\r\n").getBytes(java.nio.charset.Charset.forName(encoding))))))
                .isEqualTo(4);
    }

    @Test
    void severalSourcesOptionsAndIncludesCombine() throws IOException {
        write("inc lude/shared.h", "#include <stdint.h>\nuint64_t helper(void);\n");
        DpaApp app = DpaApp.compiler()
                .source(write("a/k.c", "#include <shared.h>\n" + returning("helper() + EXTRA")))
                .source(write("b/k.c", "#include <shared.h>\nuint64_t helper(void) { return 40; }\n"))
                .include(directory.resolve("inc lude"))
                .options("-DEXTRA=2")
                .compile();
        assertThat(answer(app)).isEqualTo(42);
        assertThat(app.functions()).map(DpaFunction::name).containsExactly("answer");
    }

    @Test
    void badSourcesGetTheReason() {
        assertRefused(
                DpaAppException.class, () -> DpaApp.compile(returning("1 +")), "kernels.c:2", "expected expression");
        assertRefused(
                DpaAppException.class, () -> DpaApp.compile(directory.resolve("absent.c")), "cannot read", "absent.c");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compile("int helper(void) { return 1; }"),
                "no __dpa_global__ or __dpa_rpc__");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compile("__dpa_global__ int k(void) { return 1; }"),
                "must return void");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compile("__dpa_rpc__ int r(void) { return 1; }"),
                "must return uint64_t");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compiler().text(returning("1")).structs("absent").compile(),
                "STRUCTS names 'absent'");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compiler()
                        .text(returning("1"))
                        .options("-DX=$(id)")
                        .compile(),
                "plain words");
    }

    @Test
    void theEmulatorRefusesWhatADpaLacks() {
        emulator();
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compile("#include <stdio.h>\n" + returning("(uint64_t)printf(\"%d\", 1)")),
                "undefined on the DPA: printf");
        assertThatThrownBy(() -> DpaApp.compile("volatile double x = 2;\n" + returning("(uint64_t)(x * x)")))
                .isInstanceOf(DpaAppException.class)
                .hasMessageFindingMatch("SSE|floating");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.compile("struct s { int a; };\n__dpa_global__ void k(struct s s) { (void)s; }"),
                "needs __dpa_global__");
    }

    @Test
    void filesThatAreNoAppAreRefused() throws IOException {
        assertRefused(DpaAppException.class, () -> DpaApp.load(directory.resolve("absent.so")), "no such file");
        assertRefused(DpaAppException.class, () -> DpaApp.load(directory), "no app file");
        assertRefused(
                DpaAppException.class, () -> DpaApp.load(write("empty.so", "")), "no shared object", "Makefile.dpa");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.load(Path.of(System.getProperty("java.home"), "lib/libzip.so")),
                "DPA app");
        byte[] app = Files.readAllBytes(Apps.get("basics").path());
        for (int length = 4; length < app.length; length = length * 3 / 2) {
            Path cut = Files.write(directory.resolve("cut.so"), Arrays.copyOf(app, length));
            assertRefused(DpaAppException.class, () -> DpaApp.load(cut), "truncated");
        }
        app[18] = (byte) 243;
        Apps.renewChecksum(app);
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.load(Files.write(directory.resolve("riscv.so"), app)),
                "for RISC-V");
    }

    private Path edited(String pattern, String replacement) throws IOException {
        String bytes = Files.readString(Apps.get("basics").path(), ISO_8859_1);
        String changed = bytes.replaceFirst(pattern, replacement);
        assertThat(changed.length() == bytes.length() && !changed.equals(bytes)).isTrue();
        return Files.write(directory.resolve("edited.so"), Apps.renewChecksum(changed.getBytes(ISO_8859_1)));
    }

    @Test
    void appsForAnotherBackendReleaseOrManifestVersionAreRefused() {
        emulator();
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.load(edited("backend\temulator\n", "backend\tnative\t\t\n")),
                "built for DOCA hardware",
                "emulator",
                "Rebuild");
        assertRefused(
                DpaAppException.class,
                () -> DpaApp.load(edited("doca\t3\\.6", "doca\t3.2")),
                "built for DOCA 3.2",
                "3.6");
        assertRefused(
                DpaAppException.class, () -> DpaApp.load(edited("manifest\t1", "manifest\t2")), "version 2", "Upgrade");
        assertRefused(
                DpaAppException.class, () -> DpaApp.load(edited("\nparam\t(\\w+)\t\\d", "\nparam\t$1\tx")), "damaged");
    }

    @Test
    void anAppWithoutAManifestLoadsOnlyUnchecked() {
        Path built = Path.of(Child.of(
                        "make",
                        "-s",
                        "-f",
                        "Makefile.dpa",
                        "SRC=" + Apps.source("basics"),
                        "APP=bare",
                        "OUT=" + directory)
                .env("DOCA_HOME", doca.backend().home())
                .succeed());
        Child.of("objcopy", "--rename-section", ".doca4j_manifest=.other", built)
                .succeed();
        assertRefused(DpaAppException.class, () -> DpaApp.load(built), "no signature manifest", "loadUnchecked");
        Dpa dpa = doca.dpaDevice().startDpa(DpaApp.loadUnchecked(built));
        DeviceBuffer values = dpa.upload(new long[] {2, 3});
        dpa.launch("square", Launch.threads(2), values).await(SOON);
        assertThat(dpa.call("total", values, 2)).isEqualTo(13);
        assertRefused(IllegalArgumentException.class, () -> dpa.call("printf"), "no function printf");
    }

    @Test
    void aVersion1ManifestStillReads() throws IOException {
        Manifest manifest = new Manifest(Files.readString(Path.of("src/test/resources/formats/manifest-1.txt")));
        assertThat(manifest.property("app")).isEqualTo("types");
        assertThat(manifest.functions().get("tight_sum"))
                .hasToString("__dpa_rpc__ uint64_t tight_sum(struct tight first, uint32_t scale, struct tight second)");
        CType shape = manifest.functions().get("area").parameters().getFirst().type();
        assertThat(List.of(shape.size(), shape.alignment())).containsExactly(40L, 8L);
        assertThat(shape.fields()).map(CType.Field::offset).containsExactly(0L, 2L, 16L, 24L, 36L);
        assertThat(manifest.structs()).containsOnlyKeys("only_named");
    }
}
