package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.emulator.CheckerTest.WithBothCompilers;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the device's compiler would refuse fails a build, and is a warning in one that is not strict. */
class DeviceRulesIT extends DpaTest {
    private static final Path SOURCE = Apps.source("refused");

    @TempDir
    Path directory;

    @BeforeEach
    void needsTheEmulator() {
        emulator();
    }

    private static List<String> refusals(String severity) {
        return List.of(
                        List.of("a host header", "the device has no <stdlib.h>"),
                        List.of("assembly", "this assembly is for the host's CPU"),
                        List.of("compare-and-swap", "nv-dpa-bf3 has no compare-and-swap"),
                        List.of("a large frame", "look_up needs about \\d+ bytes of stack"),
                        List.of("static data", "the app has \\d+ bytes of static data"))
                .stream()
                .map(rule -> severity + ": \\S*" + Apps.line("refused", rule.get(0)) + ": " + rule.get(1))
                .toList();
    }

    private Child make(String compiler, Object... variables) {
        return Builds.make(compiler, SOURCE, variables).with("OUT=" + directory);
    }

    @WithBothCompilers
    void eachIsFoundWithItsLineAndItsTwinBuildsInSilence(String compiler) {
        Commands.Result right = make(compiler, "DPA_STRICT=true").run();
        assertThat(right.errors()).doesNotContain("refused.c");
        assertThat(right.status()).isZero();

        String errors = make(compiler, "DPA_STRICT=true", "DPA_CFLAGS=-DWRONG").fail(2);
        refusals("error").forEach(assertThat(errors)::containsPattern);
        assertThat(errors).containsOnlyOnce("has no compare-and-swap");
    }

    @Test
    void withoutStrictModeTheyAreWarningsAndLaterDevicesHaveCompareAndSwap() {
        Commands.Result result = make("gcc", "DPA_STRICT=false", "DPA_CFLAGS=-DWRONG", "DPA_MCPU=nv-dpa-cx8")
                .run();

        assertThat(result.status()).isZero();
        assertThat(result.errors())
                .containsPattern(refusals("warning").getFirst())
                .doesNotContain("compare-and-swap");
        assertThat(make("gcc", "DPA_STRICT=maybe").fail(2)).contains("DPA_STRICT", "true or false");
    }

    private Child rules(String compiler, String code) throws IOException {
        Child.assumeInstalled(compiler);
        Path script = Loader.libraries().install().home().resolve("tools/dpacc-device-rules");
        return Child.of(
                        script,
                        directory.resolve("checked"),
                        Files.writeString(directory.resolve("kernel.c"), code),
                        "nv-dpa-bf3")
                .env("CC", compiler);
    }

    @WithBothCompilers
    void aBuiltinOfTheHostIsFoundAndAPortableOneIsNot(String compiler) throws IOException {
        assertThat(rules(compiler, "int f(int x) {\nreturn __builtin_popcount(x); }")
                        .succeed())
                .doesNotContain("kernel.c");
        assertThat(rules(compiler, "void f(void) {\n__builtin_ia32_pause(); }").succeed())
                .contains("kernel.c:2: __builtin_ia32_pause is a builtin of the host's CPU");
    }

    @Test
    void clangCompilesForTheDeviceOrItsAbsenceIsNoted() throws IOException {
        Child.assumeInstalled("clang");
        String onlyForGcc = "int f(int x) {\nint nested(void) { return x; }\nreturn nested(); }";
        assertThat(rules("gcc", onlyForGcc).succeed()).contains("kernel.c:2: clang", "RV64IMAC");

        Path programs = Files.createDirectory(directory.resolve("bin"));
        String link = "for name; do ln -s \"$(command -v \"$name\")\" \"$0\"; done";
        Child.of("sh", "-c", link, programs, "bash", "gcc", "awk", "sed", "grep", "cat", "rm")
                .succeed();
        assertThat(rules("gcc", onlyForGcc).env("PATH", programs).succeed())
                .startsWith("note: ")
                .contains("Install clang");
        assertThat(rules("gcc", "#include <stdlib.h>\n").env("PATH", programs).succeed())
                .contains("kernel.c:1: the device has no <stdlib.h>");
    }
}
