package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_kernel_max_run_time;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_max_threads_per_kernel;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_log_file_set_path;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_app;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_log_level;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_validation_resources;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_stop;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_trace_file_set_path;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.DocaException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeGroup;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.DeviceOutput;
import io.github.doca4j.internal.sdk.EmulatorText;
import io.github.doca4j.internal.sdk.Scratch;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A base DPA context: one process on the DPA. Its extensions and all their resources share its lock, its heap
 * and its fault state.
 */
public final class Context implements NodeGroup {
    private static final long STAGING_BYTES = 1 << 20;
    private static final int STALLS_IN_MESSAGE = 6;
    private static final Set<Context> OPEN = ConcurrentHashMap.newKeySet();

    /**
     * What DOCA takes only before a context starts.
     *
     * @param deviceName for messages
     * @param validation the node of a {@code doca_dpa_resources}
     */
    public record Options(
            AppImage app,
            Node device,
            String deviceName,
            int logLevel,
            Consumer<long[]> traces,
            @Nullable Node validation) {}

    private final ReentrantLock lock;
    private final AppImage app;
    private final Node base;
    private final Node device;
    private final long pointer;
    private final Scratch result = new Scratch(Long.BYTES);
    private final DeviceOutput output;
    private final Faults faults;
    private final HeapInUse heapInUse;
    private final ScopeMemory stagingMemory;
    private final int maxThreadsPerLaunch;
    private final Duration maxKernelRunTime;

    /** What was given to RPCs that the driver gave up on, and whose code may still run. Guarded by the lock. */
    private final Set<Node> heldByLostRpcs = new HashSet<>();

    private @Nullable String lostRpc;

    /** The RPC that holds the lock. Other threads read it without the lock, so it suits only messages. */
    private @Nullable String runningRpc;

    private volatile boolean hasAbandonedWork;
    private @Nullable MemorySegment staging;
    private volatile boolean hasPeers;

    /** Starts a context, and has the function wrap it while its node is still being built. */
    public static <T> T start(Options options, Function<Setup, T> wrap) {
        // Fair, so that a thread which makes RPCs in a loop starves no other call.
        ReentrantLock lock = new ReentrantLock(true);
        List<Node> needs =
                options.validation == null ? List.of(options.device) : List.of(options.device, options.validation);
        return new NodeSpec("Dpa", needs).withLock(lock).create(setup -> {
            setup.startGroup(new Context(setup, lock, options));
            return wrap.apply(setup);
        });
    }

    private Context(Setup setup, ReentrantLock lock, Options options) {
        this.lock = lock;
        app = options.app;
        device = options.device;
        base = setup.node();
        output = DeviceOutput.open(options.traces);
        setup.onCloseRun(output::close);
        setup.afterClose(output::flush);
        // Left to the collector, the staging memory of closed contexts would pile up.
        stagingMemory = new ScopeMemory(setup);

        MemorySegment dpa = startProcess(setup, options, output);
        pointer = dpa.address();
        faults = new Faults(this, output);
        // This ends the context's hold on the app: after all threads, and before the context goes.
        setup.onCloseStop("doca_dpa_stop", () -> doca_dpa_stop(dpa));
        setup.onCloseRun(faults::stopPolling);
        heapInUse = new HeapInUse(this, setup);
        maxThreadsPerLaunch = (int)
                setup.out("doca_dpa_get_max_threads_per_kernel", out -> doca_dpa_get_max_threads_per_kernel(dpa, out));
        maxKernelRunTime = Duration.ofSeconds(
                setup.out("doca_dpa_get_kernel_max_run_time", out -> doca_dpa_get_kernel_max_run_time(dpa, out)));
        OPEN.add(this);
        setup.onCloseRun(() -> OPEN.remove(this));
    }

    private static MemorySegment startProcess(Setup setup, Options options, DeviceOutput output) {
        MemorySegment dpa = setup.acquire(
                "doca_dpa_create",
                out -> doca_dpa_create(options.device.pointer(), out),
                "doca_dpa_destroy",
                doca_dpa_h::doca_dpa_destroy);
        setup.check("doca_dpa_set_app", doca_dpa_set_app(dpa, options.app.pointer()));
        setup.check("doca_dpa_set_log_level", doca_dpa_set_log_level(dpa, options.logLevel));
        try (Arena arena = Arena.ofConfined()) {
            setup.check(
                    "doca_dpa_log_file_set_path",
                    doca_dpa_log_file_set_path(
                            dpa, arena.allocateFrom(output.logFile().toString())));
            setup.check(
                    "doca_dpa_trace_file_set_path",
                    doca_dpa_trace_file_set_path(
                            dpa, arena.allocateFrom(output.traceFile().toString())));
        }
        if (options.validation != null) {
            setup.check(
                    "doca_dpa_set_validation_resources",
                    doca_dpa_set_validation_resources(dpa, options.validation.pointer()));
        }
        int code = doca_dpa_start(dpa);
        if (code != 0) {
            throw Status.failedStart(code, options.deviceName);
        }
        return dpa;
    }

    /** {@return the context that the node belongs to} */
    public static Context of(Node node) {
        return (Context) requireNonNull(node.group());
    }

    public static Context of(Resource resource) {
        return of(Internals.node(resource));
    }

    /** Held for every call that takes the context, an RPC included. */
    @Override
    public Lock lock() {
        return lock;
    }

    public AppImage app() {
        return app;
    }

    public Node base() {
        return base;
    }

    /** {@return the node of the physical function that it runs on} */
    public Node device() {
        return device;
    }

    /** {@return the address of its {@code doca_dpa}} */
    public long pointer() {
        return pointer;
    }

    public DeviceOutput output() {
        return output;
    }

    public Faults faults() {
        return faults;
    }

    public HeapInUse heapInUse() {
        return heapInUse;
    }

    /** {@return where DOCA stores the result of an RPC} For the holder of the lock. */
    public MemorySegment resultCell() {
        return result.memory();
    }

    /** Records the RPC that the holder of the lock is making, or with null that it has ended. */
    public void noteRpc(@Nullable String name) {
        runningRpc = name;
    }

    /** {@return whether no call holds the context} */
    boolean isIdle() {
        return !lock.isLocked();
    }

    /** Records that it is being closed under device code that will never be seen to end. */
    public void noteAbandonedWork() {
        hasAbandonedWork = true;
    }

    public int maxThreadsPerLaunch() {
        return maxThreadsPerLaunch;
    }

    public Duration maxKernelRunTime() {
        return maxKernelRunTime;
    }

    /** Native memory through which heap data is copied in pieces. For the holder of the lock. */
    MemorySegment staging() {
        if (staging == null) {
            staging = stagingMemory.arena().allocate(STAGING_BYTES, 64);
        }
        return staging;
    }

    /** Checks a resource that a kernel is to be given, and returns what the kernel gets. */
    public long admit(Resource resource) {
        Node node = Internals.node(resource);
        node.requireUsable();
        node.requireMemberOf(this);
        node.share();
        return Internals.forKernel(resource);
    }

    public void check(String function, int code) {
        if (code != 0) {
            throw failure(function, code);
        }
    }

    @Override
    public @Nullable Failure fault(boolean asksDoca) {
        return faults.fault(asksDoca);
    }

    @Override
    public DocaCallException failure(String function, int code) {
        return faults.failure(function, code);
    }

    /**
     * {@return the exception for a failed RPC} A device's driver gives up on an RPC after some seconds while its code
     * goes on, and nothing tells when that has ended. So what it was given then stays until the context closes.
     */
    public DocaCallException failedRpc(String name, int code, Arguments arguments) {
        if (code != DocaError.DRIVER.code() || faults.poll()) {
            return failure("doca_dpa_rpc", code);
        }
        lostRpc = name;
        heldByLostRpcs.addAll(Node.withAllNamed(arguments.nodes()));
        return Status.failure(
                "doca_dpa_rpc",
                code,
                "A device's driver gives up on an RPC after about 6 s, and " + name
                        + " may still be running. Give long work to a launch or a DPA thread.");
    }

    @Override
    public void requireDestroyable(Node node) {
        if (lostRpc != null
                && base.isOpen()
                && (node.mayBeUsedUnnamed() || heldByLostRpcs.contains(node))
                && !faults.poll()) {
            throw new DocaException("The driver gave up on the RPC " + lostRpc + ", which may still be using " + node
                    + ". It goes when " + base + " is closed.");
        }
    }

    /** {@return whether it is being closed under device code whose end nobody has seen} For the holder of the lock. */
    boolean isEndingUnderWork() {
        return !base.isOpen() && (lostRpc != null || hasAbandonedWork);
    }

    /** {@return the functions that have been started and not seen to end} */
    List<String> running() {
        return Stream.concat(Stream.of(base.describeWork()), Stream.ofNullable(runningRpc))
                .filter(name -> !name.isEmpty())
                .toList();
    }

    @Override
    public String describeCall() {
        return "A call on " + base
                + Optional.ofNullable(runningRpc).map(rpc -> " (" + rpc + ")").orElse("");
    }

    public void notePeer() {
        hasPeers = true;
    }

    /** {@return why a wait may have timed out: first what is known, and then the given advice and general advice} */
    public String explainTimeout(String advice) {
        return EmulatorText.stalls(base.pointer()).stream()
                        .limit(STALLS_IN_MESSAGE)
                        .map(stall -> stall + " ")
                        .collect(joining())
                + output.lastError()
                        .map(line -> "A kernel last reported: " + line + ". ")
                        .orElse("")
                + Optional.ofNullable(runningRpc)
                        .map(rpc -> "The RPC " + rpc + " holds the context. ")
                        .orElse("")
                + advice + " "
                + (hasPeers
                        ? "Check that each peer is alive and connected, and that the two GIDs can reach each other. Only kernels see error completions, so have them log those. "
                        : "")
                + "If the watchdog ends a kernel, its crash file appears in "
                + output.logFile().getParent() + ". " + Status.DEBUG_TOOLS;
    }

    /** Delivers the logs of each open context and removes its files, which the end of the process would not. */
    static void prepareForExit(Deadline deadline) {
        OPEN.forEach(context -> context.output.removeFilesAfterHooks());
        OPEN.forEach(context -> context.output.flush(deadline));
    }

    @Override
    public String toString() {
        return base.toString();
    }
}
