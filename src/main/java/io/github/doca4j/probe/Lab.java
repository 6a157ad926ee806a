package io.github.doca4j.probe;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Device;
import io.github.doca4j.Doca;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.load.Kit;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The scope of one experiment, with a device and a context that are opened when it asks for them. */
final class Lab implements AutoCloseable {
    /** How long to wait for what should happen. */
    static final Duration PATIENCE = Duration.ofSeconds(10);
    /** How long to watch for what should not. */
    static final Duration WATCH = Duration.ofMillis(300);

    private static final Map<List<String>, DpaApp> APPS = new HashMap<>();

    final Place place;
    final Doca doca = Doca.open();
    private final Deque<Runnable> releases = new ArrayDeque<>();
    private @Nullable Device device;
    private @Nullable Dpa dpa;

    Lab(Place place) {
        this.place = place;
    }

    static Path source(String file) {
        return Kit.root().resolve("dpa-src/probe").resolve(file);
    }

    static DpaApp app() {
        return app("probe.c", "network.c");
    }

    static synchronized DpaApp app(String... files) {
        return APPS.computeIfAbsent(
                List.of(files),
                _ -> DpaApp.compile(Stream.of(files).map(Lab::source).toArray(Path[]::new)));
    }

    static boolean isRoot() {
        return "root".equals(System.getProperty("user.name"));
    }

    Device device() {
        if (device == null) {
            device = place.device().isEmpty() ? doca.dpaDevice() : doca.device(place.device());
        }
        return device;
    }

    Device verbsDevice() {
        return place.rdmaDevice().isEmpty() ? device() : doca.device(place.rdmaDevice());
    }

    /** {@return the port at end 0 or 1 of the cable} */
    Device cabled(int end) {
        return doca.device(place.cable().get(end));
    }

    /** For objects of DOCA's that the binding does not own. They go first, the latest before the others. */
    void onClose(Runnable release) {
        releases.push(release);
    }

    Dpa dpa() {
        if (dpa == null) {
            dpa = device().startDpa(app());
        }
        return dpa;
    }

    /** {@return whether the DOCA release is this one or a later one} */
    boolean isAtLeast(String release) {
        return Arrays.compare(numbers(doca.backend().version()), numbers(release)) >= 0;
    }

    private static int[] numbers(String release) {
        return Pattern.compile("\\d+")
                .matcher(release)
                .results()
                .mapToInt(number -> Integer.parseInt(number.group()))
                .toArray();
    }

    SyncEvent gate() {
        return dpa().newEvent(SyncEvent.Direction.HOST_TO_DPA);
    }

    SyncEvent done() {
        return dpa().newEvent(SyncEvent.Direction.DPA_TO_HOST);
    }

    /** {@return two cache lines of the host's memory, whose first word has the value} */
    HostMemory memory(long firstWord) {
        HostMemory memory = HostMemory.allocate(dpa(), 2 * HostMemory.WINDOW_ALIGNMENT);
        memory.segment().set(JAVA_LONG, 0, firstWord);
        return memory;
    }

    /** Ends hold_launch or hold_rpc from another thread, while this one may be inside DOCA. */
    static CompletableFuture<Void> releaseAfter(Duration delay, HostMemory memory) {
        return CompletableFuture.runAsync(
                () -> memory.segment().set(JAVA_LONG, 0, 1),
                CompletableFuture.delayedExecutor(delay.toMillis(), TimeUnit.MILLISECONDS));
    }

    static boolean within(Duration time, BooleanSupplier condition) {
        Deadline deadline = Deadline.after(time);
        while (!condition.getAsBoolean()) {
            if (!deadline.pause()) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        try {
            releases.forEach(Runnable::run);
        } finally {
            doca.close(PATIENCE);
        }
    }
}
