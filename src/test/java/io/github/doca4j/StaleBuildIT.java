package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An app is always that of the files as they are now. */
class StaleBuildIT extends DpaTest {
    @TempDir
    Path directory;

    private long answerOf(DpaApp app) {
        try (Dpa dpa = doca.dpaDevice().startDpa(app)) {
            return dpa.call("answer");
        }
    }

    private Path writeVersion(String name, int answer) throws IOException {
        return Files.writeString(directory.resolve(name), "__dpa_rpc__ long answer(void) { return " + answer + "; }\n");
    }

    /** Builds k.c with a compiler that runs the script first, as an editor might at that moment. */
    private Child makeWith(String script) throws IOException {
        emulator();
        Path compiler = directory.resolve("editing-cc");
        if (!Files.exists(compiler)) {
            Files.writeString(compiler, "#!/bin/sh\n(cd \"${0%/*}\"\n" + script + "\n)\nexec cc \"$@\"\n");
            assertThat(compiler.toFile().setExecutable(true)).isTrue();
        }
        return Child.of("make", "-s", "-f", Path.of("Makefile.dpa").toAbsolutePath(), "SRC=k.c", "DPA_STRICT=false")
                .in(directory)
                .env("CC", compiler)
                .env("DOCA4J_BACKEND", "native")
                .env("DOCA_HOME", doca.backend().home());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anEditDuringTheBuildDoesNotOutliveItsUndoing(boolean isUndoneDuringTheBuild) throws IOException {
        writeVersion("k.c", 1);
        writeVersion("edit", 2);
        if (isUndoneDuringTheBuild) {
            writeVersion("undo", 1);
        }
        // The source is compiled for the emulator between these two.
        Child make = makeWith("""
                case "$*" in
                  *device0.c*) [ ! -e edit ] || { cat edit >k.c; rm edit; } ;;
                  *-pie*) [ ! -e undo ] || { cat undo >k.c; rm undo; } ;;
                esac""");

        assertThat(answerOf(DpaApp.load(Path.of(make.succeed())))).isEqualTo(isUndoneDuringTheBuild ? 1 : 2);
        assertThat(directory.resolve("edit")).doesNotExist();
        writeVersion("k.c", 1);
        assertThat(answerOf(DpaApp.load(Path.of(make.succeed())))).isEqualTo(1);
    }

    @Test
    void anotherCompilerIsAChange() throws IOException {
        writeVersion("k.c", 1);
        Child make = makeWith(":");
        String before = DpaApp.load(Path.of(make.succeed())).registeredName();
        Path compiler = directory.resolve("editing-cc");
        Files.writeString(compiler, Files.readString(compiler) + "# upgraded\n");

        assertThat(DpaApp.load(Path.of(make.succeed())).registeredName()).isNotEqualTo(before);
    }

    @Test
    void aFileThatTheAssemblerReadsIsAnInput() throws IOException {
        Path table = Files.write(directory.resolve("table.bin"), new byte[] {1});
        DpaCompiler compiler = DpaApp.compiler().text("""
                #define EMBED(file) __asm__(".pushsection .rodata\\ntable: .incbin \\"" file "\\"\\n.popsection")
                EMBED("%s");
                extern const unsigned char table[] __attribute__((visibility("hidden")));
                __dpa_rpc__ long answer(void) { return table[0]; }
                """.formatted(table));
        assertThat(answerOf(compiler.compile())).isEqualTo(1);

        Files.write(table, new byte[] {2});
        assertThat(answerOf(compiler.compile())).isEqualTo(2);
    }
}
