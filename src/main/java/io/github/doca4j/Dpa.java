package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_device_extend;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_dpa_handle;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_log_file_set_path;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_app;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_log_level;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_set_validation_resources;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_stop;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_trace_file_set_path;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.DeviceLevels;
import io.github.doca4j.internal.Family;
import io.github.doca4j.internal.Handle;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
import io.github.doca4j.internal.Status;
import io.github.doca4j.internal.Teardown;
import io.github.doca4j.internal.log.DeviceOutput;
import io.github.doca4j.internal.log.HostLog;
import io.github.doca4j.internal.log.Logs;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.jspecify.annotations.Nullable;

/**
 * A started DPA context: one process on the DPA, with its app, heap and events. A kernel that crashes ends it for good,
 * and calls then throw {@link DeviceFaultException}. As a kernel argument it is a {@code doca_dpa_dev_t}.
 *
 * <p>DOCA takes one call on a context at a time, so other calls wait while an RPC runs. Events do not.
 */
public final class Dpa extends Resource {
    static {
        Handle.declare(Dpa.class, "doca_dpa_dev_t");
    }

    private final Device device;
    private final DpaApp app;
    private final Calls calls;
    private final @Nullable Dpa base;
    private final @Nullable ValidationResources validation;

    private Dpa(
            Node node,
            Device device,
            DpaApp app,
            Calls calls,
            @Nullable Dpa base,
            @Nullable ValidationResources validation) {
        super(node, node.out("doca_dpa_get_dpa_handle", out -> doca_dpa_get_dpa_handle(node.pointer(), out)));
        this.device = device;
        this.app = app;
        this.calls = calls;
        this.base = base;
        this.validation = validation;
    }

    /** {@return the device that it was started on, or extended to} */
    public Device device() {
        return device;
    }

    /** {@return the app that it runs} */
    public DpaApp app() {
        return app;
    }

    /** {@return what the device allows} */
    public DpaLimits limits() {
        return calls.limits;
    }

    /** {@return the least level at which kernels log} */
    public Level logLevel() {
        int level = (int) Internals.node(this).query("doca_dpa_get_log_level", doca_dpa_h::doca_dpa_get_log_level);
        return Stream.of(Level.ERROR, Level.WARN, Level.INFO, Level.DEBUG)
                .filter(known -> DeviceLevels.of(known) == level)
                .findFirst()
                .orElse(Level.OFF);
    }

    /** {@return the directory of DOCA's log, trace and crash files} Closing removes all but the crash files. */
    public Path outputDirectory() {
        return requireNonNull(calls.family.output().logFile().getParent());
    }

    /** {@return what its threads' affinities are checked against} */
    public Optional<ValidationResources> validationResources() {
        return Optional.ofNullable(base().validation);
    }

    /**
     * {@return the id of its doorbell page}
     *
     * @throws MissingFunctionException on DOCA 3.6, which has dropped the call
     */
    public int uarId() {
        return (int) Internals.node(this).query("doca_dpa_get_uar_id", doca_dpa_h::doca_dpa_get_uar_id);
    }

    /** {@return the context that this one extends, or itself} */
    public Dpa base() {
        return base == null ? this : base;
    }

    /**
     * Extends the context to a VF or SF, for threads and queues on that function. The two share their heap, events,
     * launches and fault state. A kernel selects one with {@code doca_dpa_dev_device_set} before it uses its objects.
     */
    public Dpa extend(Device other) {
        if (base != null) {
            throw new IllegalStateException(this + " is an extension, which cannot be extended. Extend its base().");
        }
        if (other.info().functionType() == DeviceInfo.FunctionType.PF) {
            throw new IllegalArgumentException("A context extends to a VF or an SF, and " + other.info()
                    + " is a PF. Start another context there.");
        }
        Node parent = Internals.node(this);
        Node function = Internals.node(other);
        return Node.create("Dpa", List.of(parent, function), node -> {
            node.acquire(
                    "doca_dpa_device_extend",
                    out -> doca_dpa_device_extend(parent.pointer(), function.pointer(), out),
                    "doca_dpa_destroy",
                    doca_dpa_h::doca_dpa_destroy);
            return new Dpa(node, other, app, calls, this, null);
        });
    }

    /** Allocates DPA heap. It is <b>not</b> zeroed. */
    public DeviceBuffer allocate(long byteSize) {
        return DeviceBuffer.allocate(this, byteSize);
    }

    /** Allocates DPA heap and copies the segment to it. */
    public DeviceBuffer upload(MemorySegment data) {
        DeviceBuffer buffer = allocate(data.byteSize());
        return Teardown.closingOnFailure(buffer, () -> buffer.write(0, data));
    }

    /** Allocates DPA heap and copies the array to it. */
    public DeviceBuffer upload(byte[] data) {
        return upload(MemorySegment.ofArray(data));
    }

    /** Allocates DPA heap and copies the array to it. */
    public DeviceBuffer upload(short[] data) {
        return upload(MemorySegment.ofArray(data));
    }

    /** Allocates DPA heap and copies the array to it. */
    public DeviceBuffer upload(int[] data) {
        return upload(MemorySegment.ofArray(data));
    }

    /** Allocates DPA heap and copies the array to it. */
    public DeviceBuffer upload(long[] data) {
        return upload(MemorySegment.ofArray(data));
    }

    /** Creates an event whose counter is 0. */
    public SyncEvent newEvent(SyncEvent.Direction direction) {
        return SyncEvent.create(
                Internals.node(this),
                Internals.node(requireNonNull(direction, "direction").isRemote() ? device : base().device),
                direction,
                new CallLock());
    }

    /** Creates a chain, whose launches run one after another with no help from the host. */
    public LaunchChain newChain() {
        return LaunchChain.create(this, calls);
    }

    /**
     * Implements an interface with the app's functions, and checks each method against its C signature.
     *
     * <ul>
     *   <li>A method stands for the function of its name, or of that name in snake case.
     *   <li>A kernel's method takes a {@link Launch} first, and returns {@link Launched} or nothing.
     *   <li>An RPC's method returns {@code long}, {@code int}, {@code boolean} or nothing. It may take a
     *       {@link Duration} first, as a timeout.
     *   <li>An integer of the C type's width passes its bits; any other must fit. A buffer, event or other resource
     *       passes its address or handle. A struct is a record with the same field names, or a segment of its size.
     * </ul>
     *
     * @throws IllegalArgumentException showing both signatures, if a method does not match
     */
    public <T> T bind(Class<T> kernels) {
        Internals.node(this).requireUsable();
        return app.kernels.bind(kernels, calls);
    }

    /**
     * Calls an RPC by name, with the checks of {@link #bind}. A {@link BigInteger} argument must fit exactly.
     *
     * @return the bits of its {@code uint64_t} result
     */
    public long call(String rpc, Object... arguments) {
        return (Long) invoke(rpc, null, arguments);
    }

    /**
     * Calls an RPC by name, and waits for at most the given time.
     *
     * @throws DocaTimeoutException if it has not returned by then. DOCA cannot cancel it, so it keeps the context busy
     */
    public long call(Duration timeout, String rpc, Object... arguments) {
        return (Long) invoke(rpc, requireNonNull(timeout, "timeout"), arguments);
    }

    /** Launches a kernel by name, with the checks of {@link #bind}, and returns at once. */
    public Launched launch(String kernel, Launch launch, Object... arguments) {
        return (Launched) invoke(kernel, requireNonNull(launch, "launch"), arguments);
    }

    private Object invoke(String function, @Nullable Object first, Object[] arguments) {
        Internals.node(this).requireUsable();
        return app.kernels.invoke(calls, function, first, arguments);
    }

    /** {@return whether a kernel has crashed or run past the watchdog} */
    public boolean hasFaulted() {
        return calls.family.pollFault();
    }

    /**
     * Reports a fault, for programs whose DPA threads run with no call waiting for them.
     *
     * @throws DeviceFaultException if there has been one
     */
    public void checkHealth() {
        Internals.node(this).requireUsable();
        calls.family.pollFault();
        calls.family.requireHealthy();
    }

    /** Delivers the log lines and traces that DOCA has written so far. That also happens by itself, many times a second. */
    public void flushLogs() {
        calls.family.output().drain();
        HostLog.drain();
    }

    @Override
    protected String details() {
        return app.name() + " on " + device.info().ibName() + (base == null ? "" : ", extends " + Internals.name(base))
                + (calls.family.hasFaulted() ? ", faulted" : "");
    }

    /** The settings of a context, which DOCA takes only before it starts. */
    public static final class Builder {
        private final Device device;
        private final DpaApp app;
        private @Nullable Level logLevel;
        private Consumer<DeviceTrace> traces = trace -> Logs.kernel().info("{}", trace);
        private @Nullable ValidationResources validation;

        Builder(Device device, DpaApp app) {
            this.device = device;
            this.app = app;
        }

        /** Sets the least level at which kernels log. The default follows the logger {@code io.github.doca4j.kernel}. */
        public Builder logLevel(Level level) {
            logLevel = requireNonNull(level, "level");
            return this;
        }

        /** Sends device traces to a listener, which should be quick, and not to the kernels' logger. */
        public Builder onTrace(Consumer<DeviceTrace> listener) {
            traces = requireNonNull(listener, "listener");
            return this;
        }

        /** Has DOCA check thread affinities against the resources. */
        public Builder validateAgainst(ValidationResources resources) {
            validation = requireNonNull(resources, "resources");
            return this;
        }

        /** Starts the context. */
        public Dpa start() {
            Family family = new Family(app.image);
            Node deviceNode = Internals.node(device);
            Node resources = validation == null ? null : Internals.node(validation);
            Consumer<DeviceTrace> listener = traces;
            int level = DeviceLevels.of(logLevel == null ? Logs.kernelLevel() : logLevel);
            Calls calls = new Calls(family, deviceNode);
            return Node.create(
                    "Dpa",
                    family,
                    family.lock,
                    resources == null ? List.of(deviceNode) : List.of(deviceNode, resources),
                    node -> {
                        DeviceOutput output = DeviceOutput.open(words ->
                                listener.accept(new DeviceTrace(words[0], words[1], words[2], words[3], words[4])));
                        node.afterClose(output::close);
                        family.init(node, output);
                        MemorySegment dpa = node.acquire(
                                "doca_dpa_create",
                                out -> doca_dpa_create(deviceNode.pointer(), out),
                                "doca_dpa_destroy",
                                doca_dpa_h::doca_dpa_destroy);
                        configure(dpa, level, output, resources);
                        Status.check("doca_dpa_start", doca_dpa_start(dpa));
                        family.setStarted(true);
                        // This ends the context's hold on the app: after all threads, and before the context goes.
                        node.onCloseStop("doca_dpa_stop", () -> {
                            family.pollFault();
                            family.setStarted(false);
                            return doca_dpa_stop(dpa);
                        });
                        calls.start(node, DpaLimits.read(node));
                        return new Dpa(node, device, app, calls, null, validation);
                    });
        }

        private void configure(MemorySegment dpa, int level, DeviceOutput output, @Nullable Node resources) {
            Status.check("doca_dpa_set_app", doca_dpa_set_app(dpa, app.image.pointer()));
            Status.check("doca_dpa_set_log_level", doca_dpa_set_log_level(dpa, level));
            try (Arena arena = Arena.ofConfined()) {
                Status.check(
                        "doca_dpa_log_file_set_path",
                        doca_dpa_log_file_set_path(
                                dpa, arena.allocateFrom(output.logFile().toString())));
                Status.check(
                        "doca_dpa_trace_file_set_path",
                        doca_dpa_trace_file_set_path(
                                dpa, arena.allocateFrom(output.traceFile().toString())));
            }
            if (resources != null) {
                Status.check(
                        "doca_dpa_set_validation_resources",
                        doca_dpa_set_validation_resources(dpa, resources.pointer()));
            }
        }
    }
}
