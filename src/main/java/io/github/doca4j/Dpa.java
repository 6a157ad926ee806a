package io.github.doca4j;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_device_extend;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_get_dpa_handle;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.call.Caller;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.DeviceLevels;
import io.github.doca4j.raw.doca_dpa_h;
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
 * <p>DOCA takes one call on a context at a time, so other calls wait while an RPC runs. That includes calls on a
 * {@link SyncEvent.Direction#HOST_TO_DPA} event, but not launches.
 */
@PassedAs("doca_dpa_dev_t")
public final class Dpa extends Resource {
    private final Device device;
    private final DpaApp app;
    private final Context context;
    private final Caller caller;
    private final DpaLimits limits;
    private final @Nullable Dpa base;
    private final @Nullable ValidationResources validation;

    private Dpa(
            Node node,
            Device device,
            DpaApp app,
            Caller caller,
            @Nullable Dpa base,
            @Nullable ValidationResources validation) {
        super(node, node.out("doca_dpa_get_dpa_handle", out -> doca_dpa_get_dpa_handle(node.pointer(), out)));
        this.device = device;
        this.app = app;
        this.caller = caller;
        context = Context.of(node);
        limits = base == null ? DpaLimits.read(context) : base.limits;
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
        return limits;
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
        return requireNonNull(context.output().logFile().getParent());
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
        return Setup.create("Dpa", List.of(parent, function), setup -> {
            setup.acquire(
                    "doca_dpa_device_extend",
                    out -> doca_dpa_device_extend(parent.pointer(), function.pointer(), out),
                    "doca_dpa_destroy",
                    doca_dpa_h::doca_dpa_destroy);
            return new Dpa(setup.node(), other, app, caller.extendedTo(setup.node()), this, null);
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
                direction);
    }

    /** Creates a chain, whose launches run one after another with no help from the host. */
    public LaunchChain newChain() {
        return Setup.create(
                "LaunchChain", List.of(Internals.node(this)), setup -> new LaunchChain(setup, caller.launches()));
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
        return app.functions.bind(kernels, caller);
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
        return app.functions.invoke(caller, function, first, arguments);
    }

    /** {@return whether a kernel has crashed or run past the watchdog} */
    public boolean hasFaulted() {
        return context.faults().pollAndReport();
    }

    /**
     * Reports a fault, for programs whose DPA threads run with no call waiting for them.
     *
     * @throws DeviceFaultException if there has been one
     */
    public void checkHealth() {
        Internals.node(this).requireUsable();
        context.faults().poll();
        context.faults().requireHealthy();
    }

    /**
     * {@return a snapshot of the context, for which each launch is a piece of work} A launch waits for room when it has to
     * wait on the host, for hardware threads or for another call. An extension gives the figures of its base.
     */
    public Statistics statistics() {
        // Asked first, so that the launches which a fault has ended are counted as failed.
        boolean hasFaulted = context.faults().observe();
        return new Statistics(
                caller.launches().statistics(), context.heapInUse().bytes(), hasFaulted);
    }

    /**
     * Waits until the log lines and traces that DOCA has written so far are delivered, which also happens by itself. It
     * gives up on a listener that spends a second on one record, since that may be waiting for the caller.
     */
    public void flushLogs() {
        context.output().flush(Deadline.never());
    }

    @Override
    protected String details() {
        return app.name() + " on " + device.info().ibName() + (base == null ? "" : ", extends " + Internals.name(base))
                + (context.faults().hasFaulted() ? ", faulted" : "");
    }

    /** A snapshot of a context. */
    public static final class Statistics extends WorkStatistics {
        private final long heapBytes;
        private final boolean hasFaulted;

        private Statistics(WorkStatistics launches, long heapBytes, boolean hasFaulted) {
            super(launches);
            this.heapBytes = heapBytes;
            this.hasFaulted = hasFaulted;
        }

        /** {@return the bytes of DPA heap that doca4j has allocated and not freed} DOCA does not tell what it takes itself. */
        public long heapBytes() {
            return heapBytes;
        }

        /**
         * {@return whether a kernel has crashed or run past the watchdog} Unlike {@link Dpa#hasFaulted}, a snapshot only
         * watches: closing the context still throws a fault that nothing else has reported.
         */
        public boolean hasFaulted() {
            return hasFaulted;
        }

        @Override
        protected String details() {
            return heapBytes + " bytes of heap" + (hasFaulted ? ", faulted" : "");
        }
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

        /**
         * Sends device traces to a listener, and not to the kernels' logger. It gets them in order, on a thread of the
         * context's that holds no lock, so it may call anything. Traces that it cannot keep up with are dropped and counted.
         */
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
            Consumer<DeviceTrace> listener = traces;
            Context.Options options = new Context.Options(
                    app.image,
                    Internals.node(device),
                    device.info().ibName(),
                    DeviceLevels.of(logLevel == null ? Logs.kernelLevel() : logLevel),
                    words -> listener.accept(new DeviceTrace(words[0], words[1], words[2], words[3], words[4])),
                    validation == null ? null : Internals.node(validation));
            return Context.start(options, setup -> {
                Dpa dpa = new Dpa(setup.node(), device, app, Caller.of(setup), null, validation);
                setup.onCloseRun(PeriodicEvents.add(
                        () -> ContextEvent.class, () -> new ContextEvent(setup.node(), dpa.statistics())));
                return dpa;
            });
        }
    }
}
