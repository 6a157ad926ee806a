package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.cluster.PeerListener;
import io.github.doca4j.cluster.PeerSecurity;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.rdma.HostRdma;
import io.github.doca4j.testing.DpaTest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatisticsEventsTest extends DpaTest {
    @TempDir
    Path directory;

    /** {@return the events of a recording that ends at once, by the name of their resource} */
    private Map<String, RecordedEvent> record() {
        Path file = directory.resolve("run.jfr");
        try (Recording recording = new Recording()) {
            for (String kind : List.of("Context", "Stream", "HostRdma", "Listener")) {
                recording.enable("doca4j." + kind + "Statistics").with("period", "endChunk");
            }
            recording.start();
            recording.stop();
            recording.dump(file);
            Map<String, RecordedEvent> events = new HashMap<>();
            RecordingFile.readAllEvents(file).stream()
                    .filter(event -> event.hasField("waitsForRoom"))
                    .forEach(event -> events.put(event.getString("resource"), event));
            return events;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<WeakReference<Resource>> recordOneOfEachAndCloseThem() {
        Dpa dpa = start("streams");
        RequestStream<Orders.Order, Orders.Receipt> stream = Orders.open(dpa, 2, Duration.ZERO).stream();
        stream.callAll(Orders.from(0, 5), SOON);
        HostRdma rdma = HostRdma.builder(dpa.device()).start();
        PeerListener listener = PeerListener.start(
                doca,
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                PeerSecurity.clearOnLoopback(),
                1,
                _ -> {});
        List<Resource> resources = List.of(dpa, stream, rdma, listener);
        List<String> names = resources.stream().map(Internals::name).toList();
        eventually(() -> record().keySet().containsAll(names));

        Map<String, RecordedEvent> events = record();
        RecordedEvent ofContext = events.get(names.get(0));
        assertThat(ofContext.getLong("heapBytes"))
                .isEqualTo(dpa.statistics().heapBytes())
                .isPositive();
        assertThat(ofContext.getBoolean("faulted")).isFalse();
        RecordedEvent ofStream = events.get(names.get(1));
        assertThat(List.of("handler", "accepted", "finished", "failed", "inFlight", "waitsForRoom", "emulated"))
                .map(field -> ofStream.<Object>getValue(field))
                .containsExactly("take_order", 5L, 5L, 0L, 0L, 1L, Emulator.isInUse());
        assertThat(ofStream.getLong("cycles")).isPositive();
        assertThat(events.get(names.get(2)).getInt("postedReceives")).isZero();
        assertThat(events.get(names.get(3)).getInt("peers")).isZero();

        resources.forEach(Resource::close);
        assertThat(record().keySet()).doesNotContainAnyElementsOf(names);
        return resources.stream().map(WeakReference::new).toList();
    }

    @Test
    void aRecorderWithoutARecordingCostsNoDocaCall() {
        assertThat(FlightRecorder.getFlightRecorder().getRecordings()).isEmpty();
        emulator().startTrace();
        start("basics");
        PeriodicEvents.scheduleIfRecording();
        assertThat(emulator().trace())
                .extracting(NativeCall::function)
                .contains("doca_dpa_start")
                .doesNotContain("doca_dpa_peek_at_last_error");
    }

    @Test
    void eachOpenResourceIsRecordedAndNoClosedOneIsKept() {
        List<WeakReference<Resource>> closed = recordOneOfEachAndCloseThem();
        eventually(() -> {
            System.gc();
            return closed.stream().allMatch(resource -> resource.refersTo(null));
        });
    }
}
