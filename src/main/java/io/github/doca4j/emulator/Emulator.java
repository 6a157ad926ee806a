package io.github.doca4j.emulator;

import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_clear_failures;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_clear_hazards;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_drop_copy;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_fail_call;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_free;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_hazards;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_live_objects;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_resources_create;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_set_profile;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_set_rpc_limit;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_set_tracing;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_set_watchdog;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_status;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_take_trace;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_take_violations;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_wire_reset;
import static io.github.doca4j.internal.sdk.EmulatorText.take;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_resources_destroy;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.Backend;
import io.github.doca4j.Device;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.ValidationResources;
import io.github.doca4j.internal.base.Settings;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.sdk.EmulatorText;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Steers and observes the emulator for the length of a test. The emulator is shared by the whole JVM, so only one of
 * these is open at a time; closing it restores the settings.
 *
 * {@snippet :
 * try (Emulator emulator = Emulator.open(); Doca doca = Doca.open()) {
 *     emulator.failCall("doca_dpa_mem_alloc", 2, DocaError.DRIVER);
 *     // run the code under test
 *     assert emulator.violations().isEmpty();
 * }
 * }
 */
public final class Emulator implements AutoCloseable {
    private static final int DEFAULT_WATCHDOG_MILLIS = 12_000;
    private static final int DEFAULT_RPC_LIMIT_MILLIS = 6_000;
    private static final AtomicReference<@Nullable Emulator> CURRENT = new AtomicReference<>();

    private final Map<String, Long> liveAtOpen;
    private final List<NativeCall> trace = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();

    private Emulator() {
        liveAtOpen = countLive();
    }

    /** {@return whether this JVM runs on the emulator}, for tests that skip on hardware. It loads the backend. */
    public static boolean isInUse() {
        return Backend.current().kind() == Backend.Kind.EMULATOR;
    }

    /**
     * Makes this JVM use the emulator as the given DOCA release, such as {@code "3.0"}, with only that release's
     * functions. Call it before anything loads the backend.
     *
     * @throws IllegalStateException if another backend or release is already loaded
     */
    public static void imitate(String release) {
        if (!Loader.isLoaded()) {
            System.setProperty(Settings.BACKEND, "emulator");
            System.setProperty(Settings.RELEASE, release);
        }
        if (!isInUse() || !(Backend.current().version() + ".").startsWith(release + ".")) {
            throw new IllegalStateException(
                    "This JVM already runs on %s, and has one backend for life. Test DOCA %s in a JVM of its own, with -D%s=%s."
                            .formatted(Backend.current(), release, Settings.RELEASE, release));
        }
    }

    /**
     * Starts observing, with no violations, no hazards and no failures planned.
     *
     * @throws IllegalStateException on hardware, or if another is open
     */
    public static Emulator open() {
        if (!isInUse()) {
            throw new IllegalStateException("The test kit needs the emulator, and this JVM runs on " + Backend.current()
                    + ". Set " + Settings.describe(Settings.BACKEND)
                    + " to emulator, or skip the test unless Emulator.isInUse().");
        }
        Emulator emulator = new Emulator();
        if (!CURRENT.compareAndSet(null, emulator)) {
            throw new IllegalStateException(
                    "Another Emulator is open. Close it first, and do not run such tests in parallel in one JVM.");
        }
        doca4j_emu_free(doca4j_emu_take_violations());
        doca4j_emu_clear_hazards();
        doca4j_emu_wire_reset();
        return emulator;
    }

    /** Chooses the devices that are listed from now on. */
    public Emulator profile(Profile profile) {
        requireOpen();
        setProfile(profile.toString());
        return this;
    }

    private static void setProfile(String name) {
        try (Arena arena = Arena.ofConfined()) {
            doca4j_emu_set_profile(arena.allocateFrom(name));
        }
    }

    /** Sets how long a kernel may run in contexts that start from now on. Zero means for ever. */
    public Emulator watchdog(Duration limit) {
        requireOpen();
        doca4j_emu_set_watchdog(milliseconds(limit, "The watchdog"));
        return this;
    }

    /** Sets how long an RPC may take before it is a hazard, in contexts that start from now on. Zero means for ever. */
    public Emulator rpcLimit(Duration limit) {
        requireOpen();
        doca4j_emu_set_rpc_limit(milliseconds(limit, "The limit of an RPC"));
        return this;
    }

    private static int milliseconds(Duration limit, String setting) {
        if (limit.isNegative() || limit.compareTo(Duration.ofMillis(Integer.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException(setting + " takes 0 to 24 days, not " + limit + ".");
        }
        return (int) Math.ceilDiv(limit.toNanos(), 1_000_000);
    }

    /**
     * Chooses the mode of the contexts that start from now on. In strict mode, the default, a {@linkplain #hazards hazard} is a
     * {@link DocaException} from the next call, wait, copy or close, and otherwise it is a warning.
     */
    public Emulator strict(boolean enabled) {
        requireOpen();
        Loader.setStrict(enabled);
        return this;
    }

    /** Makes the nth call of a C function from now, counting from 1, return the error and do nothing. */
    public Emulator failCall(String function, long nth, DocaError error) {
        return failCall(function, nth, error.code());
    }

    /** Makes the nth call of a C function from now, counting from 1, return the code and do nothing. */
    public Emulator failCall(String function, long nth, int code) {
        if (!Backend.current().has(function) || function.matches("doca_(log|error|version)(_.*)?")) {
            throw new IllegalArgumentException(
                    "The emulator has no function " + function + " that can be made to fail.");
        }
        try (Arena arena = Arena.ofConfined()) {
            return plan(arena.allocateFrom(function), nth, code);
        }
    }

    /** Makes the nth DOCA call from now fail, whichever function it is. */
    public Emulator failAnyCall(long nth, DocaError error) {
        return plan(MemorySegment.NULL, nth, error.code());
    }

    private Emulator plan(MemorySegment function, long nth, int code) {
        requireOpen();
        if (nth < 1 || code == 0) {
            throw new IllegalArgumentException("Calls count from 1, and a failure needs a code other than 0.");
        }
        doca4j_emu_fail_call(function, nth, code);
        return this;
    }

    /** Makes the nth asynchronous copy from now, counting from 1, report success to its kernel and move no bytes. */
    public Emulator dropCopy(long nth) {
        requireOpen();
        if (nth < 1) {
            throw new IllegalArgumentException("Copies count from 1.");
        }
        doca4j_emu_drop_copy(nth);
        return this;
    }

    /** Cancels the planned failures that have not happened, and returns how many there were. */
    public int cancelFailures() {
        requireOpen();
        return doca4j_emu_clear_failures();
    }

    /** Records every DOCA call from now on. Waits poll, so a long run makes a long trace. */
    public Emulator startTrace() {
        requireOpen();
        doca4j_emu_set_tracing(1);
        return this;
    }

    /** {@return the calls since {@link #startTrace}, in the order in which they ended} */
    public synchronized List<NativeCall> trace() {
        requireOpen();
        take(doca4j_emu_take_trace()).map(NativeCall::new).forEach(trace::add);
        return List.copyOf(trace);
    }

    /** {@return the misuses of DOCA since opening, by the host or a kernel, that could crash or corrupt on hardware} */
    public synchronized List<String> violations() {
        requireOpen();
        take(doca4j_emu_take_violations()).forEach(violations::add);
        return List.copyOf(violations);
    }

    /** {@return what has run since opening that would or might fail on a device}, once for each place */
    public List<String> hazards() {
        requireOpen();
        return take(doca4j_emu_hazards()).toList();
    }

    /** {@return for each kind of native object, how many more are alive than at opening} Empty means no leak. */
    public Map<String, Long> liveObjects() {
        requireOpen();
        Map<String, Long> live = countLive();
        live.replaceAll((kind, count) -> count - liveAtOpen.getOrDefault(kind, 0L));
        live.values().removeIf(count -> count <= 0);
        return Collections.unmodifiableMap(live);
    }

    /** {@return each reason why work of the context does not go on now}, as the message of a timeout gives them */
    public List<String> stalls(Dpa dpa) {
        requireOpen();
        return EmulatorText.stalls(Internals.node(dpa).pointer());
    }

    /**
     * {@return the states and counters of a DPA thread, a completion, async ops, an RDMA context or a verbs queue} A state
     * is 0 or 1. A closed resource, and one of any other kind, has none.
     */
    public Map<String, Long> counters(Resource resource) {
        requireOpen();
        Node node = Internals.node(resource);
        return node.group() == null || !node.isAlive() || node.pointer().address() == 0
                ? Map.of()
                : Collections.unmodifiableMap(
                        counts(doca4j_emu_status(Context.of(node).base().pointer(), node.pointer())));
    }

    private static Map<String, Long> countLive() {
        return counts(doca4j_emu_live_objects());
    }

    private static Map<String, Long> counts(MemorySegment text) {
        return take(text)
                .map(line -> line.split("\t", -1))
                .collect(Collectors.toMap(line -> line[0], line -> Long.valueOf(line[1]), Long::sum, TreeMap::new));
    }

    /** {@return the wire of the device's port}, which was empty at opening and works until this is closed */
    public Wire wire(Device device) {
        requireOpen();
        return new Wire(this, device.info().interfaceName());
    }

    /** Creates validation resources, which on hardware only native code can. */
    public ValidationResources newValidationResources(Scope scope, List<Integer> executionUnits, List<Integer> groups) {
        requireOpen();
        Internals.node(scope).requireUsable();
        Function<List<Integer>, int[]> ids =
                list -> list.stream().mapToInt(Integer::intValue).toArray();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment resources = doca4j_emu_resources_create(
                    arena.allocateFrom(JAVA_INT, ids.apply(executionUnits)),
                    executionUnits.size(),
                    arena.allocateFrom(JAVA_INT, ids.apply(groups)),
                    groups.size());
            if (resources.address() == 0) {
                throw new DocaException(
                        "The emulator refused the resources: they name more execution units or groups than its device has, or a failure was injected.");
            }
            try {
                return ValidationResources.adoptUnchecked(scope, resources);
            } catch (RuntimeException scopeClosed) {
                var _ = doca_dpa_resources_destroy(resources);
                throw scopeClosed;
            }
        }
    }

    void requireOpen() {
        if (!equals(CURRENT.get())) {
            throw new IllegalStateException("This Emulator is closed.");
        }
    }

    /** Stops observing, and restores the profile, the time limits and the mode that the settings give. */
    @Override
    public synchronized void close() {
        if (equals(CURRENT.get())) {
            doca4j_emu_clear_failures();
            doca4j_emu_drop_copy(0);
            doca4j_emu_wire_reset();
            doca4j_emu_set_tracing(0);
            doca4j_emu_free(doca4j_emu_take_trace());
            setProfile(Settings.get(Settings.PROFILE).orElse(Profile.BLUEFIELD_3.toString()));
            doca4j_emu_set_watchdog(Settings.milliseconds(Settings.WATCHDOG).orElse(DEFAULT_WATCHDOG_MILLIS));
            doca4j_emu_set_rpc_limit(Settings.milliseconds(Settings.RPC_LIMIT).orElse(DEFAULT_RPC_LIMIT_MILLIS));
            Loader.setStrict(Settings.isStrict());
            CURRENT.set(null);
        }
    }
}
