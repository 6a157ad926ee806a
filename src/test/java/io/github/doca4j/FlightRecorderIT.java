package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.Child;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderIT extends DpaTest {
    @TempDir
    Path directory;

    /** Makes one call of each recorded kind. */
    static final class Squares {
        static long sum(Dpa dpa) {
            DeviceBuffer values = dpa.upload(new long[] {1, 2, 3});
            dpa.launch("square", Launch.threads(3), values).await(Duration.ofSeconds(10));
            return dpa.call("total", values, values.toLongArray().length);
        }

        public static void main(String[] arguments) {
            try (Doca doca = Doca.open()) {
                System.out.println("sum " + sum(doca.dpaDevice().startDpa(DpaApp.load(Path.of(arguments[0])))));
            }
        }
    }

    private List<RecordedEvent> record(Consumer<Recording> settings, Runnable work) throws IOException {
        Path file = directory.resolve("run.jfr");
        try (Recording recording = new Recording()) {
            settings.accept(recording);
            recording.start();
            work.run();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().startsWith("doca4j."))
                .filter(event -> !event.getEventType().getName().endsWith("Statistics"))
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .toList();
    }

    private static List<Tuple> fields(List<RecordedEvent> events, String type, String... names) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals(type))
                .map(event -> tuple(Arrays.stream(names).map(event::getValue).toArray()))
                .toList();
    }

    @Test
    void recordsLaunchesRpcsCopiesAndWaits() throws IOException {
        Dpa dpa = start("basics");
        String context = Internals.name(dpa);
        List<RecordedEvent> events = record(_ -> {}, () -> Squares.sum(dpa));
        assertThat(fields(events, "doca4j.Launch", "kernel", "context", "threads", "succeeded"))
                .containsExactly(tuple("square", context, 3, true));
        assertThat(fields(events, "doca4j.Rpc", "function", "context", "succeeded"))
                .containsExactly(tuple("total", context, true));
        assertThat(fields(events, "doca4j.Copy", "bytes", "toDevice", "succeeded"))
                .containsExactly(tuple(24L, true, true), tuple(24L, false, true));
        assertThat(fields(events, "doca4j.Wait", "awaited", "succeeded"))
                .containsExactly(tuple("the launch of square", true));
    }

    @Test
    void recordsFailuresAsSuch() throws IOException {
        Dpa dpa = start("basics");
        SyncEvent event = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        DeviceBuffer closed = dpa.allocate(8);
        DeviceBuffer open = dpa.upload(new byte[8]);
        closed.close();
        emulator().failCall("doca_dpa_rpc", 1, DocaError.DRIVER);
        List<RecordedEvent> events = record(_ -> {}, () -> {
            assertRefused(DocaTimeoutException.class, () -> event.awaitAtLeast(1, BRIEFLY), "did not reach");
            assertRefused(DocaCallException.class, () -> dpa.call("total", open, 1), "DRIVER");
            emulator().failCall("doca_dpa_kernel_launch_update_set", 1, DocaError.DRIVER);
            assertRefused(DocaCallException.class, () -> dpa.launch("square", Launch.threads(1), open), "DRIVER");
            assertRefused(IllegalStateException.class, closed::toLongArray, "closed");
        });
        assertThat(events).hasSize(4).noneMatch(failed -> failed.getBoolean("succeeded"));
        assertThat(events.getFirst().getDuration()).isPositive();
    }

    @Test
    void followsTheSettingsOfTheRecording() throws IOException {
        Dpa dpa = start("basics");
        List<RecordedEvent> events = record(
                recording -> {
                    recording.disable("doca4j.Copy");
                    recording.disable("doca4j.Launch");
                    recording.enable("doca4j.Wait").withThreshold(Duration.ofHours(1));
                    recording.enable("doca4j.Rpc").withStackTrace();
                },
                () -> Squares.sum(dpa));
        assertThat(events).hasSize(1);
        assertThat(events.getFirst().getStackTrace().getFrames())
                .anyMatch(frame -> frame.getMethod().getName().equals("sum"));
    }

    private static String runSquares(String option) {
        return Child.java(Squares.class, option).with(Apps.get("basics").path()).succeed();
    }

    @Test
    void leavesTheRecorderUnstartedWithoutARecording() {
        assertThat(runSquares("-Xlog:class+load").lines())
                .contains("sum 14")
                .filteredOn(line -> line.contains(" jdk.jfr."))
                .singleElement()
                .asString()
                .contains(" jdk.jfr.FlightRecorder ");
    }

    @Test
    void runsWithoutTheJfrModule() {
        assertThat(runSquares("--limit-modules=java.se")).isEqualTo("sum 14");
    }
}
