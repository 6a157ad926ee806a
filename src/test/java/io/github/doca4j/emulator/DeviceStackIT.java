package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.doca4j.DpaApp;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.DpaCompiler;
import io.github.doca4j.internal.base.Commands;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A build adds up the frames that clang gives each chain of calls on RISC-V. */
class DeviceStackIT extends DpaTest {
    @BeforeEach
    void needsTheEmulatorAndClang() {
        emulator();
        Child.assumeInstalled("clang");
    }

    @Test
    void aChainOverTheLimitFailsTheBuildAndItsTwinRuns() {
        DpaCompiler compiler = DpaApp.compiler().source(Apps.source("deep"));
        assertThat(doca.dpaDevice().startDpa(compiler.compile()).call("recurse", 0))
                .isEqualTo(1);

        assertThat(refusalOf(compiler.options("-DWRONG")))
                .containsPattern(Apps.line("deep", "the chain") + ": descend needs 9\\d{3} bytes of stack.*: "
                        + "descend \\(30\\d\\d\\) -> middle \\(30\\d\\d\\) -> leaf \\(30\\d\\d\\)")
                .containsOnlyOnce("bytes of stack");
    }

    @Test
    void aChainCrossesSourcesAndATailCallGivesUpItsFrame() {
        String frame = "volatile char bytes[5000]; bytes[n] = 1;";
        String callee = "long callee(long n) {" + frame + " return bytes[0]; }";
        String callers = """
                long callee(long n);
                __dpa_rpc__ long keeps(long n) { FRAME return callee(n) + bytes[0]; }
                __dpa_rpc__ long leaves(long n) { FRAME return callee(bytes[0]); }
                """.replace("FRAME", frame);

        assertThat(refusalOf(DpaApp.compiler().text(callers).text(callee)))
                .containsPattern("keeps \\(50\\d\\d\\) -> callee")
                .doesNotContain("leaves");
    }

    @Test
    void withoutAClangForRiscVOnlySingleFramesCountAndTheBuildSaysSo(@TempDir Path programs) throws IOException {
        Path clang = Files.writeString(programs.resolve("clang"), "#!/bin/sh\nexit 1\n");
        assertThat(clang.toFile().setExecutable(true)).isTrue();
        String path = programs + ":" + System.getenv("PATH");

        Commands.Result chain = Builds.make("gcc", Apps.source("deep"), "DPA_CFLAGS=-DWRONG")
                .env("PATH", path)
                .run();
        assertThat(chain.errors()).contains("nor their stack use added up").doesNotContain("error");
        assertThat(chain.status()).isZero();
        assertThat(Builds.make("gcc", Apps.source("refused"), "DPA_CFLAGS=-DWRONG")
                        .env("PATH", path)
                        .fail(2))
                .contains(Apps.line("refused", "a large frame") + ": look_up needs about");
    }

    private static String refusalOf(DpaCompiler compiler) {
        return String.valueOf(
                assertThrows(DpaAppException.class, compiler::compile).getMessage());
    }
}
