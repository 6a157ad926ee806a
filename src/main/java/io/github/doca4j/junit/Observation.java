package io.github.doca4j.junit;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.load.Loader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** Watches the strict emulator for the length of one test, and judges the test when it closes. */
final class Observation implements AutoCloseable {
    /**
     * A JVM has one emulator, so tests that JUnit runs in parallel take turns. JUnit's resource locks cannot arrange that,
     * since only a test's own annotations can ask for one.
     */
    private static final ReentrantLock TURN = new ReentrantLock();

    private static volatile @Nullable Observation current;

    final Emulator emulator;
    final Findings violations = new Findings("violation");
    final Findings hazards = new Findings("hazard");

    private Observation(Emulator emulator) {
        this.emulator = emulator;
    }

    static Observation start() throws InterruptedException {
        if (TURN.isHeldByCurrentThread()) {
            throw new IllegalStateException(
                    "JUnit started this test inside another that has the emulator, as it may while it waits for dynamic tests. Mark that @TestFactory with @Execution(SAME_THREAD).");
        }
        TURN.lockInterruptibly();
        try {
            Observation started = new Observation(Emulator.open().strict(true));
            current = started;
            return started;
        } catch (RuntimeException | Error e) {
            TURN.unlock();
            throw e;
        }
    }

    static Observation of(Emulator emulator) {
        Observation running = current;
        if (running == null || !running.emulator.equals(emulator)) {
            throw new IllegalArgumentException(
                    "This is not the Emulator of the running test. Take it as a parameter, under DocaExtension.");
        }
        return running;
    }

    @Override
    public void close() {
        try (emulator) {
            List<String> problems = new ArrayList<>(violations.differences(emulator.violations(), false));
            // A test that has turned strict mode off wants its hazards to be warnings.
            problems.addAll(hazards.differences(emulator.hazards(), !Loader.isStrictEmulator()));
            Map<String, Long> leaked = emulator.liveObjects();
            if (!leaked.isEmpty()) {
                problems.add("a leak of " + leaked + ". Close each Doca that the test opens itself.");
            }
            if (!problems.isEmpty()) {
                throw new AssertionError(problems.stream().collect(joining("\n  - ", "On the emulator:\n  - ", "")));
            }
        } finally {
            current = null;
            TURN.unlock();
        }
    }
}
