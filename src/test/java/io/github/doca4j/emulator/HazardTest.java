package io.github.doca4j.emulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.apache.logging.log4j.Level;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A test that chooses the emulator's mode itself. Most do the right thing first, and then the wrong one. */
abstract class HazardTest extends DpaTest {
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest(name = "strict: {0}")
    @ValueSource(booleans = {false, true})
    @interface InBothModes {}

    private boolean isStrict;

    /** These rules need no instrumentation, so the app has none in either mode. */
    final Dpa startIn(boolean strict) {
        emulator().strict(false);
        DpaApp app = Apps.get("hazards");
        isStrict = strict;
        emulator().strict(strict);
        return startLogging(app);
    }

    /** The suite's logger is off, and with it the kernels' log calls would do nothing. */
    final Dpa startLogging(DpaApp app) {
        return doca.dpaDevice().dpaBuilder(app).logLevel(Level.ERROR).start();
    }

    final void assertNoHazard() {
        assertThat(emulator().hazards()).isEmpty();
    }

    /** The action lists one more hazard, and throws it only in strict mode. */
    final void assertRaises(ThrowingCallable action, String... texts) {
        if (isStrict) {
            assertRefused(DocaException.class, action, texts);
        } else {
            assertThatCode(action).doesNotThrowAnyException();
        }
        assertHazard(texts);
    }

    /** {@return how a hazard names the line of hazards.c that has the comment} */
    static String place(String comment, String kernel) {
        return Apps.line("hazards", comment) + ", in " + kernel + ": ";
    }
}
