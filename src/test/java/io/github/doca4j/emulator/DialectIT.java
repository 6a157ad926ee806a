package io.github.doca4j.emulator;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.emulator.CheckerTest.WithBothCompilers;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The emulator's tools take what NVIDIA's take. */
class DialectIT extends DpaTest {
    private static final int ONE = 1 << 16;

    @TempDir
    Path directory;

    @BeforeEach
    void needsTheEmulator() {
        emulator();
    }

    private static Path tool(String name) {
        return Loader.libraries().install().home().resolve("tools").resolve(name);
    }

    @ParameterizedTest
    @CsvSource({"gcc, nv-dpa-bf3, 0", "clang, 'nv-dpa-cx8,nv-dpa-bf3', 1"})
    void codeForTheRealToolchainBuildsAndRuns(String compiler, String target, long isLater) {
        Commands.Result built = Builds.make(compiler, Apps.source("dialect"), "DPA_STRICT=true", "DPA_MCPU=" + target)
                .with("DPA_CFLAGS=-mcmodel=medany -mno-relax -mabi=lp64", "APP=add")
                .env("CC", compiler + " -pipe")
                .run();
        assertThat(built.errors()).doesNotContain("warning", "error");
        Dpa dpa = doca.dpaDevice().startDpa(DpaApp.load(Path.of(built.output())));

        assertThat(dpa.call("static_rpc", 5)).isEqualTo(20);
        assertThat(dpa.call("is_later_chip")).isEqualTo(isLater);
        assertThat(dpa.call(
                        "functions",
                        MemorySegment.ofArray(LongStream.range(0, 24).toArray())))
                .isEqualTo(23);
        assertThat(dpa.call("reciprocal", -4 * ONE)).isEqualTo(-ONE / 4);
        assertThat(dpa.call("power", ONE / 2)).isEqualTo(92682);
        assertThat(dpa.call("logarithm", ONE / 8)).isEqualTo(-3 * ONE);

        DeviceBuffer bytes = dpa.allocate(16);
        dpa.launch("static_kernel", Launch.threads(1), bytes).await(SOON);
        assertThat(bytes.slice(0, 4).toByteArray()).containsExactly(1, 2, 3, 4);
        assertThat(dpa.call("describe", bytes, 42)).isEqualTo(407);
        assertThat(new String(bytes.slice(0, 7).toByteArray(), US_ASCII)).isEqualTo("n=42;ok");
    }

    private Child dpacc(String code, Object... options) throws IOException {
        Files.writeString(directory.resolve("k.c"), code);
        return Child.of(tool("dpacc"), "k.c", "--output-file", "k.a", "--mcpu", "nv-dpa-bf3", "--hostcc", "gcc")
                .with(options)
                .in(directory)
                .env("CC", "gcc")
                .env("DOCA4J_EMULATOR_STRICT", "");
    }

    @Test
    void anOptionTakesItsValueInEitherWayOrFromAFile() throws IOException {
        Files.writeString(Files.createDirectory(directory.resolve("inc")).resolve("v.h"), "#define V 1\n");
        Files.writeString(directory.resolve("options"), "--devicecc-options \"-O2 -DW=2\"\r\n-app-name=demo\r\n");
        String code = "#include <v.h>\n_Static_assert(V + W + X == 6, \"\");\n";
        dpacc(code, "--common-include-path", "inc", "-optf", "options", "-DX=3", "--device-libs", "-lm", "--flto")
                .succeed();
        assertThat(Child.of("nm", directory.resolve("k.a")).succeed()).contains(" B demo");
        assertThat(dpacc(code, "--app-name").fail(1)).contains("--app-name needs a value");
    }

    @Test
    void clangDecidesWhichWarningsFailABuild() throws IOException {
        Child.assumeInstalled("clang");
        String options = "--devicecc-options=-Wall,-Wextra,-Werror";
        dpacc("int f(int a, int b, int c) { return a + b & c; }", options + ",-Wshorten-64-to-32")
                .succeed();
        assertThat(dpacc("void f(void) { int idle; }", options).fail(1)).contains("idle", "unused-variable");
        assertThat(dpacc("int f(int x) { return __builtin_bitreverse32(x); }", options)
                        .fail(1))
                .contains("__builtin_bitreverse32", "CC=clang");
    }

    @Test
    void dpaccJudgesThePreprocessedText() throws IOException {
        Child.assumeInstalled("clang");
        String options = "--devicecc-options=-Wall,-Wextra,-Werror";
        assertThat(dpacc(
                                "#define SAME(a, b) ((a) == (b))\nint f(int x) { if (SAME(x, 1)) return 2; return 3; }",
                                options)
                        .fail(1))
                .contains("k.c:2", "-Wparentheses-equality");
        dpacc(
                        "#include <dpaintrin.h>\nvoid f(void) { __dpa_thread_system_fence(); __dpa_thread_window_read_inv(); }",
                        options)
                .succeed();
    }

    @WithBothCompilers
    void theOptionsOfTheMakefileTakeOrdinaryMacrosAndADeclarationAfterALabel(String compiler) {
        Path source = Path.of("dpa-src/probe/signatures.c").toAbsolutePath();
        Commands.Result built =
                Builds.make(compiler, source, "DPA_CFLAGS=-DMACRO_WARNINGS").run();
        assertThat(built.errors()).doesNotContain("warning:", "error");
        Dpa dpa = doca.dpaDevice().startDpa(DpaApp.load(Path.of(built.output())));

        assertThat(new long[] {dpa.call("use_macros", 3, 3), dpa.call("use_macros", 5, 2)})
                .containsExactly(3, 5);
    }

    @Test
    void theMarkerMayStandInFrontOfAStructAndMustNotBeMissing() throws IOException {
        String code = """
                typedef __dpa_global__ struct { long a, b; } terms;
                __dpa_global__
                struct factors { long a, b; };
                __dpa_rpc__ long work(terms t, struct factors f) { return t.a - t.b + f.a * f.b; }
                """;
        Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(code));
        assertThat(dpa.call(
                        "work", MemorySegment.ofArray(new long[] {9, 2}), MemorySegment.ofArray(new long[] {10, 20})))
                .isEqualTo(207);
        assertThat(dpacc(code.replace("__dpa_global__\n", "")).fail(1)).contains("work takes struct factors by value");
    }

    @Test
    void anEntryPointThatIsNamedLikeAFunctionOfTheCLibraryIsRefusedByName() throws IOException {
        String code = Stream.of("select", "time", "abs", "send", "step", "select_path")
                .map(name -> "__dpa_rpc__ long " + name + "(long x) { return x; }\n")
                .collect(joining());
        assertThat(dpacc(code, "--devicecc-options=-ffreestanding").fail(1))
                .containsPattern("error: \\S*k.c:1: the entry point select is named like")
                .containsPattern("error: .* entry point time is")
                .containsPattern("error: .* entry point abs is")
                .containsPattern("warning: .* entry point send is")
                .doesNotContain("step", "select_path");
    }

    @Test
    void withoutStrictModeWhatOnlyADeviceWouldGetWrongIsAWarning() throws IOException {
        Child.assumeInstalled("clang");
        Files.writeString(directory.resolve("k_a.c"), "__dpa_global__ void b(long x) {}");
        String code = """
                #include <dpaintrin.h>
                __dpa_global__ void a_b(int x) {
                    if (x) __dpa_thread_system_fence(); else __dpa_thread_memory_writeback();
                }
                """;
        Commands.Result result = dpacc(code, "k_a.c", "--no-strict").run();
        assertThat(result.status()).isZero();
        assertThat(result.errors()).contains("k.c:3: clang", "both get the weak symbol _dpacc_pack_k_a_b");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            \uFEFF---\\r\\nFeature_list :\\r\\n  "Generating_Empty_CQE": Yes # on\\r\\n...\\r\\n | 1
            {"Feature_list": {"Other": false,\\n"Generating_Empty_CQE": true}}                | 1
            Feature_list:\\r  Generating_Empty_CQE: off\\r  Other: on                         | 0
            Feature_list: ~                                                                  | 0
            Feature_list:\\n  generating_empty_cqe: true | a.yaml:2: letter case counts
            Feature_list:\\nGenerating_Empty_CQE: true   | a.yaml:2: Generating_Empty_CQE must be indented
            Feature_list:\\n  Generating_Empty_CQE: 2    | a.yaml:2: expected
            """)
    void attributesAreReadAsYamlIsWritten(String yaml, String expected) throws IOException {
        Files.writeString(directory.resolve("a.yaml"), yaml.translateEscapes());
        Child convert =
                Child.of(tool("dpa-app-attributes2blob"), "a.yaml", "a.blob").in(directory);
        if (expected.startsWith("a.yaml")) {
            assertThat(convert.fail(1)).startsWith(expected);
        } else {
            convert.succeed();
            assertThat(Files.readAllBytes(directory.resolve("a.blob"))).startsWith(Byte.parseByte(expected));
        }
    }
}
