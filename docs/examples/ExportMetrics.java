import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.dpa.HandlerCycles;
import io.github.doca4j.dpa.RequestStream;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.function.Function;

/** Exports statistics through Micrometer, which your program depends on and doca4j does not. */
public class ExportMetrics {
    record Packet(long flow, long length) {}

    record Total(long bytes) {}

    /** This fits every resource that has statistics. Micrometer holds the resource weakly, so a meter leaks nothing. */
    static <T> void exportWork(MeterRegistry registry, String name, T resource, Function<T, WorkStatistics> snapshot) {
        registry.gauge(name + ".in.flight", resource, r -> snapshot.apply(r).inFlight());
        FunctionCounter.builder(
                        name + ".accepted", resource, r -> snapshot.apply(r).accepted())
                .register(registry);
        FunctionCounter.builder(
                        name + ".finished", resource, r -> snapshot.apply(r).finished())
                .register(registry);
        FunctionCounter.builder(
                        name + ".failed", resource, r -> snapshot.apply(r).failed())
                .register(registry);
        FunctionCounter.builder(
                        name + ".waits", resource, r -> snapshot.apply(r).waitsForRoom())
                .register(registry);
    }

    static void export(MeterRegistry registry, Dpa dpa) {
        exportWork(registry, "dpa.launches", dpa, Dpa::statistics);
        registry.gauge("dpa.faulted", dpa, d -> d.statistics().hasFaulted() ? 1 : 0);
        Gauge.builder("dpa.heap", dpa, d -> d.statistics().heapBytes())
                .baseUnit("bytes")
                .register(registry);
    }

    /** A dashboard divides the rate of the cycles by the rate of finished requests. */
    static void export(MeterRegistry registry, RequestStream<?, ?> stream) {
        exportWork(registry, "dpa.stream", stream, RequestStream::statistics);
        stream.statistics()
                .cycles()
                .ifPresent(first -> FunctionCounter.builder("dpa.stream.cycles", stream, ExportMetrics::cycles)
                        .tag("emulated", String.valueOf(first.isEmulated()))
                        .register(registry));
    }

    private static long cycles(RequestStream<?, ?> stream) {
        return stream.statistics().cycles().map(HandlerCycles::total).orElseThrow();
    }

    public static void main(String[] args) {
        MeterRegistry registry = new SimpleMeterRegistry();
        try (Doca doca = Doca.open()) {
            Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("dpa-src/stream/stream.c")));
            var counter = RequestStream.builder(dpa, "count_packet", Packet.class, Total.class)
                    .localStorage(dpa.upload(new long[256]))
                    .start();
            export(registry, dpa);
            export(registry, counter);

            counter.callAll(Collections.nCopies(500, new Packet(7, 64)), Duration.ofSeconds(10));
            System.out.println(
                    registry.get("dpa.stream.finished").functionCounter().count()); // prints 500.0
            System.out.println(registry.get("dpa.faulted").gauge().value()); // prints 0.0
            System.out.println(counter.statistics());
        }
    }
}
