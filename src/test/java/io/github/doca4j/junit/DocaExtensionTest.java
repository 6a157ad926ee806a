package io.github.doca4j.junit;

import static io.github.doca4j.junit.DocaExtension.expectHazard;
import static io.github.doca4j.junit.DocaExtension.expectViolation;
import static io.github.doca4j.raw.doca_sync_event_h.doca_sync_event_destroy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.github.doca4j.Doca;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Launch;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.Affinity;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.internal.app.Variant;
import io.github.doca4j.internal.base.Directories;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.raw.doca_sync_event_h;
import io.github.doca4j.testing.Apps;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.logging.log4j.Level;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests that a user might write through JUnit itself, in parallel, and looks at their verdicts. */
class DocaExtensionTest {
    private static final String SOURCE = "src/test/resources/kernels/hazards.c";
    private static final String PACKAGED = "extension_sample";
    private static final String PASSED = "SUCCESSFUL";

    private static Map<String, String> verdicts;
    private static Dpa closedUnderHazard;

    /** The suite does not run these classes by themselves, since their names do not end in Test. */
    @ExtendWith(DocaExtension.class)
    static class Samples {
        private static Doca leaked;
        private static Dpa kept;
        private Dpa prepared;

        @BeforeEach
        void prepare(@App(sources = SOURCE) Dpa dpa) {
            prepared = dpa;
        }

        @AfterAll
        static void everythingElseWasClosed() {
            leaked.close();
            assertThat(kept.isOpen()).isFalse();
        }

        private static void destroyTwice() {
            MemorySegment event = Out.pointer("create", doca_sync_event_h::doca_sync_event_create);
            assertThat(doca_sync_event_destroy(event)).isZero();
            assertThat(doca_sync_event_destroy(event)).isNotZero();
        }

        private static DpaThread startOnAMissingUnit(Dpa dpa) {
            return DpaThread.builder(dpa, "setting_thread")
                    .affinity(new Affinity.ExecutionUnit(190))
                    .start();
        }

        @Test
        void clean(Doca doca, @App(sources = SOURCE) Dpa dpa, Emulator emulator, Optional<Emulator> optional) {
            kept = dpa;
            assertThat(dpa).isSameAs(prepared);
            SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
            dpa.call("produce_now", event);
            assertThat(event.get()).isEqualTo(1);
            assertThat(doca.tree()).contains("Dpa#");
            assertThat(optional).containsSame(emulator);
        }

        @Test
        void byName(@App(PACKAGED) Dpa dpa) {
            assertThat(dpa).isNotSameAs(prepared);
            assertThat(dpa.call("produce_now", dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST)))
                    .isZero();
        }

        @Test
        void leak() {
            leaked = Doca.open();
            leaked.dpaDevice();
        }

        @Test
        void violation() {
            destroyTwice();
        }

        @Test
        void expectedViolation(Emulator emulator) {
            expectViolation(emulator, "after it was destroyed");
            destroyTwice();
        }

        @Test
        void oneViolationTooMany(Emulator emulator) {
            expectViolation(emulator, "after it was destroyed");
            destroyTwice();
            destroyTwice();
        }

        @Test
        void missingViolation(Emulator emulator) {
            expectViolation(emulator, "never happens");
        }

        @Test
        void caughtHazard() {
            assertThatThrownBy(() -> startOnAMissingUnit(prepared)).isInstanceOf(DocaException.class);
        }

        @Test
        void hazardAtTheClose() {
            closedUnderHazard = prepared.device()
                    .dpaBuilder(prepared.app())
                    .logLevel(Level.ERROR)
                    .start();
            var _ = closedUnderHazard.launch("say", Launch.threads(1), 0);
        }

        @Test
        void expectedHazard(Emulator emulator) {
            assertThatThrownBy(() -> startOnAMissingUnit(prepared)).isInstanceOf(DocaException.class);
            expectHazard(emulator, "unit 190");
        }

        @Test
        void toleratedHazard(Emulator emulator) {
            emulator.strict(false);
            startOnAMissingUnit(prepared.device().startDpa(prepared.app()));
            assertThat(emulator.hazards()).hasSize(1);
        }

        @Test
        void noApp(Dpa dpa) {
            assertThat(dpa).isNull();
        }
    }

    @ExtendWith(DocaExtension.class)
    static class TooEarly {
        @BeforeAll
        static void share(Doca doca) {
            doca.dpaDevice();
        }

        @Test
        void unreached(Doca doca) {
            assertThat(doca.isOpen()).isTrue();
        }
    }

    /** Each waits for fork-join tasks, during which a worker of JUnit's pool would start other tests. */
    @ExtendWith(DocaExtension.class)
    static class Forking {
        private Arena confined;

        private static long slowly(long number) {
            LockSupport.parkNanos(1_000_000);
            return number;
        }

        @BeforeEach
        void open() {
            confined = Arena.ofConfined();
        }

        @AfterEach
        void closeOnTheSameThread() {
            confined.close();
        }

        @RepeatedTest(value = 12, name = "stream {currentRepetition}")
        void stream() {
            assertThat(ForkJoinTask.inForkJoinPool()).isFalse();
            assertThat(LongStream.range(0, 16).parallel().map(Forking::slowly).sum())
                    .isEqualTo(120);
        }

        @RepeatedTest(value = 12, name = "task {currentRepetition}")
        void task() throws Exception {
            assertThat(ForkJoinPool.commonPool().submit(() -> slowly(7)).get()).isEqualTo(7);
        }

        @Test
        @Timeout(value = 50, unit = TimeUnit.MILLISECONDS)
        void endless() throws InterruptedException {
            new CountDownLatch(1).await();
        }
    }

    @BeforeAll
    static void runSamples() throws Exception {
        assumeTrue(Emulator.isInUse());
        Path classes = Path.of(Samples.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        Directories.writeAtomically(
                classes.resolve(Variant.of(Loader.libraries(), false).resource(PACKAGED)),
                Files.readAllBytes(Apps.get("hazards").path()));
        verdicts = new ConcurrentSkipListMap<>();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(
                                        selectClass(Samples.class),
                                        selectClass(TooEarly.class),
                                        selectClass(Forking.class))
                                // The samples run with JUnit's defaults, as a user's tests do, and not with this
                                // build's.
                                .enableImplicitConfigurationParameters(false)
                                .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                                .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                                .configurationParameter(
                                        "junit.jupiter.execution.parallel.config.fixed.parallelism", "4")
                                .build(),
                        new TestExecutionListener() {
                            @Override
                            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                                verdicts.put(
                                        test.getDisplayName().replaceAll("\\(.*|.*\\$", ""),
                                        result.getStatus()
                                                + result.getThrowable()
                                                        .map(failure -> ": " + failure.getMessage())
                                                        .orElse(""));
                            }
                        });
    }

    @Test
    void aCleanTestPassesAndItsResourcesAreClosed() {
        assertThat(verdicts)
                .containsEntry("clean", PASSED)
                .containsEntry("byName", PASSED)
                .containsEntry("Samples", PASSED);
    }

    @Test
    void leaksViolationsAndHazardsFailTheirOwnTest() {
        assertThat(verdicts.get("leak")).startsWith("FAILED").contains("a leak of {dev");
        assertThat(verdicts.get("violation")).startsWith("FAILED").contains("a violation: ", "after it was destroyed");
        assertThat(verdicts.get("caughtHazard")).startsWith("FAILED").contains("a hazard: ", "unit 190");
    }

    @Test
    void aHazardThatFailsTheCloseLeavesNothingOpen() {
        assertThat(verdicts.get("hazardAtTheClose")).startsWith("FAILED").contains("log line");
        assertThat(closedUnderHazard.isOpen()).isFalse();
    }

    @Test
    void anExpectationAccountsForExactlyOneFinding() {
        assertThat(verdicts)
                .containsEntry("expectedViolation", PASSED)
                .containsEntry("expectedHazard", PASSED)
                .containsEntry("toleratedHazard", PASSED);
        assertThat(verdicts.get("oneViolationTooMany")).startsWith("FAILED").containsOnlyOnce("a violation: ");
        assertThat(verdicts.get("missingViolation")).startsWith("FAILED").contains("did not occur: [never happens]");
    }

    @Test
    void parallelTestsMayForkTasksAndTimeOut() {
        for (int i = 1; i <= 12; i++) {
            assertThat(verdicts).containsEntry("stream " + i, PASSED).containsEntry("task " + i, PASSED);
        }
        assertThat(verdicts.get("endless")).startsWith("FAILED").contains("timed out");
    }

    @Test
    void misuseSaysWhatToDo() {
        assertThat(verdicts.get("noApp")).startsWith("FAILED").contains("must name its app");
        assertThat(verdicts.get("TooEarly")).startsWith("FAILED").contains("share cannot take one", "@BeforeEach");
        try (Emulator own = Emulator.open()) {
            assertThatThrownBy(() -> expectHazard(own, "x")).hasMessageContaining("Take it as a parameter");
        }
    }
}
