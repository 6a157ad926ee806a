package io.github.doca4j.testing;

import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_take_peak_launch_threads;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.junit.DocaExtension;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * A test with an open scope, on whichever backend the build chose. On the emulator it also fails if the test leaks a
 * native object, breaks a rule of DOCA's or, in strict mode, meets a hazard that it has not asserted.
 */
@ExtendWith(DocaExtension.class)
public abstract class DpaTest {
    public static final Duration SOON = Duration.ofSeconds(10);
    /** For waits that are expected to time out. */
    public static final Duration BRIEFLY = Duration.ofMillis(50);

    protected Doca doca;
    private Emulator emulator;
    private int expectedViolations;
    private int expectedHazards;

    @BeforeEach
    final void takeScope(Doca opened, Optional<Emulator> observed) {
        doca = opened;
        emulator = observed.orElse(null);
        if (emulator != null) {
            doca4j_emu_take_peak_launch_threads();
        }
    }

    /** Skips the rest of the test on hardware. */
    protected final Emulator emulator() {
        assumeTrue(emulator != null, "needs the test kit");
        return emulator;
    }

    protected final void assertViolation(String text) {
        assertThat(emulator().violations())
                .hasSize(++expectedViolations)
                .last()
                .asString()
                .contains(text);
        DocaExtension.expectViolation(emulator, text);
    }

    protected final void assertHazard(String... texts) {
        assertHazards(1, texts);
    }

    /** This many more have been listed, and the last has the texts. */
    protected final void assertHazards(int count, String... texts) {
        expectedHazards += count;
        assertThat(emulator().hazards())
                .hasSize(expectedHazards)
                .last()
                .asString()
                .contains(texts);
        DocaExtension.expectHazard(emulator, texts);
        for (int i = 1; i < count; i++) {
            DocaExtension.expectHazard(emulator);
        }
    }

    /** {@return the most threads that DOCA held for one context's launches}, since the test began or last asked */
    protected final int peakLaunchThreads() {
        emulator();
        return doca4j_emu_take_peak_launch_threads();
    }

    /** For a kernel that breaks a rule of DOCA's, which the emulator makes a fault. */
    protected final void assertKernelMisuse(String text, ThrowingCallable action) {
        emulator();
        assertThatThrownBy(action).isInstanceOf(DeviceFaultException.class).hasMessageContaining(text);
        assertViolation(text);
    }

    protected final Dpa start(String app) {
        return doca.dpaDevice().startDpa(Apps.get(app));
    }

    protected final Device childFunction() {
        Optional<DeviceInfo> child = doca.devices().stream()
                .filter(info -> info.supportsDpa()
                        && (info.functionType() == DeviceInfo.FunctionType.VF
                                || info.functionType() == DeviceInfo.FunctionType.SF))
                .findFirst();
        assumeTrue(child.isPresent(), "needs a VF or an SF");
        return doca.device(child.get());
    }

    public static void assertRefused(Class<? extends Throwable> type, ThrowingCallable action, String... texts) {
        assertThatThrownBy(action).isInstanceOf(type).hasMessageContainingAll(texts);
    }

    public static void eventually(BooleanSupplier condition) {
        Deadline deadline = Deadline.after(SOON);
        while (!condition.getAsBoolean()) {
            assertThat(deadline.pause()).as("the condition holds in time").isTrue();
        }
    }
}
