package io.github.doca4j;

import static io.github.doca4j.testing.DpaTest.BRIEFLY;
import static io.github.doca4j.testing.DpaTest.SOON;
import static io.github.doca4j.testing.DpaTest.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.SyncEvent.Direction;
import io.github.doca4j.emulator.Emulator;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Closing a context while a launch waits behind a gate. Abandoning one breaks DOCA's rules, so this is no DpaTest. */
@EnabledIf("io.github.doca4j.emulator.Emulator#isInUse")
class GatesTest {
    private Emulator emulator;
    private Doca doca;
    private Dpa dpa;
    private CoreApp.Flags flags;

    @BeforeEach
    void openScope() {
        emulator = Emulator.open();
        doca = Doca.open();
    }

    @AfterEach
    void closeScope() {
        try (Emulator observed = emulator) {
            doca.close(Duration.ofSeconds(1));
            assertThat(observed.liveObjects()).isEmpty();
        }
    }

    private SyncEvent startWithGate(Direction direction, Duration watchdog) {
        emulator.watchdog(watchdog);
        dpa = CoreApp.start(doca);
        flags = CoreApp.Flags.of(doca, dpa);
        return dpa.newEvent(direction);
    }

    private void launchBehind(SyncEvent gate) {
        dpa.launch("mark", Launch.threads(1).after(gate, 1), flags.asArguments());
    }

    private void assertRan() {
        assertThat(flags.isMarked()).isTrue();
        assertThat(emulator.violations()).isEmpty();
    }

    private void assertClosingAbandons(Duration timeout) {
        assertRefused(CloseException.class, () -> dpa.close(timeout), "is closed", "gave up launches", "mark");
        assertThat(flags.isMarked()).isFalse();
        assertThat(doca.tree()).doesNotContain("Dpa");
        assertThat(emulator.violations()).isNotEmpty();
    }

    @Test
    void aGateThatTheHostCanSetOutlastsTheWatchdog() {
        SyncEvent gate = startWithGate(Direction.HOST_TO_DPA, Duration.ofSeconds(1));
        launchBehind(gate);
        assertRefused(CloseException.class, () -> dpa.close(Duration.ofMillis(1300)), "mark");
        gate.set(1);
        dpa.close();
        assertRan();
    }

    @ParameterizedTest
    @EnumSource(names = {"DPA_TO_DPA", "REMOTE_TO_DPA"})
    void aGateThatNothingWasGivenIsAbandonedWithoutWaitingForTheWatchdog(Direction direction) {
        launchBehind(startWithGate(direction, Duration.ofMinutes(1)));
        assertClosingAbandons(Duration.ofSeconds(3));
    }

    @Test
    void aGateThatAKernelWasGivenIsAbandonedOnlyAfterTheWatchdog() {
        SyncEvent gate = startWithGate(Direction.DPA_TO_DPA, Duration.ofSeconds(1));
        dpa.call("ignore_event", gate);
        launchBehind(gate);
        assertRefused(CloseException.class, () -> dpa.close(BRIEFLY), "mark");
        assertClosingAbandons(SOON);
    }

    @Test
    void aGateThatARunningLaunchWillSetIsWaitedFor() {
        SyncEvent gate = startWithGate(Direction.DPA_TO_DPA, SOON);
        dpa.launch("linger_then_trace", Launch.threads(1).thenSet(gate, 1), 300_000);
        launchBehind(gate);
        dpa.close();
        assertRan();
    }

    @Test
    void closingLessThanTheContextAbandonsNothing() {
        SyncEvent gate = startWithGate(Direction.DPA_TO_DPA, SOON);
        launchBehind(gate);
        assertRefused(CloseException.class, () -> flags.memory().close(BRIEFLY), "mark");
        // An RPC opens it, since a launch must not depend on a later one.
        dpa.call("open_gate", gate);
        flags.memory().close();
        assertRan();
    }
}
