package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A test of the checker of memory accesses. Each runs the right kernel first, where a finding would throw. */
abstract class CheckerTest extends DpaTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"gcc", "clang"})
    @interface WithBothCompilers {}

    private static final Map<String, DpaApp> BUILT = new ConcurrentHashMap<>();

    final DpaApp checkedApp(String compiler) {
        return checkedApp(compiler, "checked");
    }

    final DpaApp checkedApp(String compiler, String name) {
        emulator().strict(true);
        return BUILT.computeIfAbsent(
                compiler + " " + name,
                _ -> DpaApp.load(Path.of(Builds.make(compiler, Apps.source(name), "DPA_STRICT=true")
                        .succeed())));
    }

    final Dpa startChecked(String compiler) {
        DpaApp app = checkedApp(compiler);
        return doca.dpaDevice().startDpa(app);
    }

    static void run(Dpa dpa, String kernel, int threads, Object... arguments) {
        dpa.launch(kernel, Launch.threads(threads), arguments).await(SOON);
    }

    /** {@return how a finding names the line of checked.c that has the comment} */
    static String line(String comment) {
        return Apps.line("checked", comment);
    }

    /** The action throws one finding. A line among the texts must not be just the start of a longer number. */
    final void assertFinds(ThrowingCallable action, String... texts) {
        assertRefused(DocaException.class, action, texts);
        assertHazard(texts);
        for (String text : texts) {
            assertThat(emulator().hazards().getLast()).containsPattern("\\Q" + text + "\\E(?!\\d)");
        }
    }
}
