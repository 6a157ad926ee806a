package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.github.doca4j.DpaApp;
import io.github.doca4j.DpaAppException;
import io.github.doca4j.DpaCompiler;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A build adds up the frames that clang gives each chain of calls on RISC-V. */
class DeviceStackTest extends DpaTest {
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

    private static String refusalOf(DpaCompiler compiler) {
        return String.valueOf(
                assertThrows(DpaAppException.class, compiler::compile).getMessage());
    }
}
