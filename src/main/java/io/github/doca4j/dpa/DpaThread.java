package io.github.doca4j.dpa;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_affinity_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_affinity_set;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_group_affinity_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_eu_group_affinity_set;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_create;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_run;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_set_affinity;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_set_event_channel_enabled;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_set_func_arg;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_set_group_affinity;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_set_local_storage;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_set_max_num_completions_per_event_channel;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_start;
import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_thread_stop;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.call.Codec;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.load.Loader;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An event handler on the DPA. Once it is {@linkplain #run running}, each trigger enters its function from the top: an
 * element on one of its completions, or a {@link Notification}. The function ends each run with
 * {@code doca_dpa_dev_thread_reschedule}, {@code _retrigger} or {@code _finish}.
 *
 * <p>Closing anything that its argument or local storage names stops it for good.
 */
public final class DpaThread extends Resource {
    private final Node node;
    private final Dpa dpa;
    private final Builder settings;

    private volatile State state = State.CREATED;

    private enum State {
        CREATED,
        READY,
        RUNNING,
        STOPPED
    }

    private DpaThread(Setup setup, Builder settings) {
        super(setup.node(), 0);
        node = setup.node();
        this.dpa = settings.dpa;
        this.settings = settings;
        setup.onQuiesce(this::stopIfStarted);
    }

    /**
     * {@return a builder for a thread of the context}
     *
     * @param entry a {@code __dpa_global__} function that takes one 64-bit integer, or nothing
     */
    public static Builder builder(Dpa dpa, String entry) {
        return new Builder(dpa, entry);
    }

    /** Creates a completion whose elements trigger this thread. The size rounds up to a power of two. */
    public Completion newCompletion(int queueSize) {
        return addTrigger(() -> {
            if (settings.channelSize > 0 && triggerCount() >= settings.channelSize) {
                throw new IllegalStateException("The event channel of " + this + " serves " + settings.channelSize
                        + " completions. Give eventChannel a larger size.");
            }
            return Completion.create(dpa, this, queueSize);
        });
    }

    /** Creates a handle with which Java and kernels trigger this thread. */
    public Notification newNotification() {
        if (settings.channelSize > 0) {
            throw new IllegalStateException(this + " has an event channel, and DOCA cannot notify such a thread.");
        }
        return addTrigger(() -> Notification.create(dpa, this));
    }

    private <T extends Resource> T addTrigger(Supplier<T> create) {
        return node.get(() -> {
            node.requireNotStopped();
            return create.get();
        });
    }

    /** All that depends on a thread triggers it, apart from its group's ranks, which the thread names. */
    private long triggerCount() {
        return node.openDependents();
    }

    /** Arms the thread, so that triggers run it; this call itself runs nothing. Calling it again does nothing. */
    public void run() {
        node.run(() -> {
            node.requireNotStopped();
            if (triggerCount() == 0) {
                throw new IllegalStateException("Nothing can trigger " + this
                        + ". Give it a completion, a notification or a message sender first.");
            }
            if (state == State.READY) {
                node.check("doca_dpa_thread_run", doca_dpa_thread_run(node.pointer()));
                state = State.RUNNING;
            }
        });
    }

    /** Stops the thread for good, in the middle of a run if need be, and leaves its memory to be read. */
    public void stop() {
        node.run(this::stopIfStarted);
    }

    private void stopIfStarted() {
        if (node.isAlive() && (state == State.READY || state == State.RUNNING)) {
            if (!Context.of(node).faults().poll()) {
                node.check("doca_dpa_thread_stop", doca_dpa_thread_stop(node.pointer()));
            }
            state = State.STOPPED;
            node.noteStopped();
            Context.of(node).heapInUse().noteStopped(node);
        }
    }

    /** {@return whether it is armed and the host has not stopped it} DOCA does not tell when a thread finishes. */
    public boolean isRunning() {
        return state == State.RUNNING
                && node.isAlive()
                && !Context.of(node).faults().hasFaulted();
    }

    /** {@return the number by which NVIDIA's tools show it} */
    public int id() {
        return (int) node.query("doca_dpa_thread_get_id", doca_dpa_h::doca_dpa_thread_get_id);
    }

    /** {@return its context} */
    public Dpa dpa() {
        return dpa;
    }

    /** {@return the name of its function} */
    public String entry() {
        return settings.entry;
    }

    /** {@return the value that its function gets: an integer, an address or a handle} */
    public long argument() {
        return settings.argumentValue;
    }

    /** {@return its local storage} */
    public Optional<Resource> localStorage() {
        return Optional.ofNullable(settings.localStorage);
    }

    /** {@return where it may run} */
    public Affinity affinity() {
        return settings.affinity;
    }

    /** {@return how many completions its event channel serves, or 0 if it has none} */
    public int eventChannelSize() {
        return settings.channelSize;
    }

    @Override
    protected String details() {
        return entry() + (isOpen() ? ", " + state.name().toLowerCase(Locale.ROOT) : "");
    }

    /** Creates it without starting it, since a group must take its members in between. */
    static DpaThread create(Builder builder, Node parent) {
        Builder settings = builder.copy();
        return Setup.create("DpaThread", List.of(parent), setup -> {
            // Not among the first needs, which would bring the locks of their devices after those that are held.
            settings.memory().forEach(setup.node()::need);
            configure(setup, Internals.node(settings.dpa).pointer(), settings);
            return new DpaThread(setup, settings);
        });
    }

    private static void configure(Setup setup, MemorySegment dpa, Builder settings) {
        // A thread that DOCA has refused to stop ends only when it is destroyed.
        setup.onCloseRun(() -> Context.of(setup.node()).heapInUse().noteStopped(setup.node()));
        MemorySegment affinity = createAffinity(setup, dpa, settings.affinity);
        MemorySegment thread = setup.acquire(
                "doca_dpa_thread_create",
                out -> doca_dpa_thread_create(dpa, out),
                "doca_dpa_thread_destroy",
                doca_dpa_h::doca_dpa_thread_destroy);
        setup.check(
                "doca_dpa_thread_set_func_arg",
                doca_dpa_thread_set_func_arg(
                        thread, Context.of(setup.node()).app().key(settings.entry), settings.argumentValue));
        if (settings.localStorage != null) {
            setup.check(
                    "doca_dpa_thread_set_local_storage",
                    doca_dpa_thread_set_local_storage(thread, Internals.deviceValue(settings.localStorage)));
        }
        if (settings.affinity instanceof Affinity.ExecutionUnit) {
            setup.check("doca_dpa_thread_set_affinity", doca_dpa_thread_set_affinity(thread, affinity));
        } else if (settings.affinity instanceof Affinity.Group) {
            setup.check("doca_dpa_thread_set_group_affinity", doca_dpa_thread_set_group_affinity(thread, affinity));
        }
        if (settings.channelSize > 0) {
            setup.check(
                    "doca_dpa_thread_set_event_channel_enabled",
                    doca_dpa_thread_set_event_channel_enabled(thread, (byte) 1));
            setup.check(
                    "doca_dpa_thread_set_max_num_completions_per_event_channel",
                    doca_dpa_thread_set_max_num_completions_per_event_channel(thread, settings.channelSize));
        }
    }

    private static MemorySegment createAffinity(Setup setup, MemorySegment dpa, Affinity wanted) {
        if (wanted instanceof Affinity.ExecutionUnit(int id)) {
            setup.acquire(
                    "doca_dpa_eu_affinity_create",
                    out -> doca_dpa_eu_affinity_create(dpa, out),
                    "doca_dpa_eu_affinity_destroy",
                    doca_dpa_h::doca_dpa_eu_affinity_destroy);
            setup.check("doca_dpa_eu_affinity_set", doca_dpa_eu_affinity_set(setup.pointer(), id));
        } else if (wanted instanceof Affinity.Group(int id)) {
            setup.acquire(
                    "doca_dpa_eu_group_affinity_create",
                    out -> doca_dpa_eu_group_affinity_create(dpa, out),
                    "doca_dpa_eu_group_affinity_destroy",
                    doca_dpa_h::doca_dpa_eu_group_affinity_destroy);
            setup.check("doca_dpa_eu_group_affinity_set", doca_dpa_eu_group_affinity_set(setup.pointer(), id));
        }
        return setup.pointer();
    }

    /** For the holder of the context's lock. */
    void start(Stream<Node> alsoNamed) {
        node.name(Stream.concat(settings.memory(), alsoNamed).toList());
        node.check("doca_dpa_thread_start", doca_dpa_thread_start(node.pointer()));
        Context.of(node).heapInUse().noteStarted(node);
        state = State.READY;
    }

    /** The settings of a thread, which DOCA takes only before it starts. */
    public static final class Builder {
        final Dpa dpa;
        private final String entry;
        private final @Nullable CType parameter;
        private long argumentValue;
        private @Nullable Resource argument;
        private @Nullable Resource localStorage;
        private Affinity affinity = new Affinity.Any();
        private int channelSize;

        private Builder(Dpa dpa, String entry) {
            this.dpa = dpa;
            this.entry = entry;
            Optional<CFunction> function = Context.of(dpa).app().signature(entry);
            List<CFunction.Parameter> parameters =
                    function.map(CFunction::parameters).orElse(List.of());
            parameter = parameters.isEmpty() ? null : parameters.getFirst().type();
            if (function.filter(CFunction::isRpc).isPresent()
                    || parameters.size() > 1
                    || (parameter != null && !(parameter.isInteger() && parameter.size() == Long.BYTES))) {
                throw new IllegalArgumentException(
                        "A thread's function is __dpa_global__ and takes one uint64_t or nothing, unlike "
                                + function.orElseThrow() + ". Put its data in a DeviceStruct.");
            }
        }

        private Builder copy() {
            Builder copy = new Builder(dpa, entry);
            copy.argumentValue = argumentValue;
            copy.argument = argument;
            copy.localStorage = localStorage;
            copy.affinity = affinity;
            copy.channelSize = channelSize;
            return copy;
        }

        private Stream<Node> memory() {
            return Stream.concat(Stream.ofNullable(argument), Stream.ofNullable(localStorage))
                    .map(Internals::node);
        }

        /** Passes an integer to the function. The default is 0. */
        public Builder argument(long value) {
            argument = null;
            argumentValue = value;
            return this;
        }

        /** Passes the address or handle of a resource, usually a {@link DeviceStruct}, which then outlives the thread. */
        public Builder argument(Resource resource) {
            Codec.requireHandle(
                    resource.getClass(),
                    parameter == null ? CType.integer(false, Long.BYTES) : parameter,
                    "The argument of " + entry);
            argumentValue = Context.of(dpa).admit(resource);
            argument = resource;
            return this;
        }

        /** Sets what {@code doca_dpa_dev_thread_get_local_storage} returns. */
        public Builder localStorage(DeviceStruct<?> struct) {
            localStorage = requireNonNull(struct, "struct");
            return this;
        }

        /** Sets what {@code doca_dpa_dev_thread_get_local_storage} returns. */
        public Builder localStorage(DeviceBuffer buffer) {
            localStorage = requireNonNull(buffer, "buffer");
            return this;
        }

        /** Sets where the thread may run. */
        public Builder affinity(Affinity where) {
            affinity = requireNonNull(where, "where");
            return this;
        }

        /**
         * Lets the thread ask which completion triggered it, and match the answer with {@link Completion#id}. It needs
         * DOCA 3.6 and a base context, and rules out notifications.
         *
         * @param maxCompletions a power of two, up to {@link DeviceInfo#maxCompletionsPerEventChannel}
         */
        public Builder eventChannel(int maxCompletions) {
            var _ = Loader.libraries().require("doca_dpa_thread_set_event_channel_enabled");
            int most = dpa.device().info().maxCompletionsPerEventChannel();
            if (!dpa.base().equals(dpa) || most == 0) {
                throw new IllegalStateException(
                        dpa + " has no event channels: they need a base context, on a device that supports them.");
            }
            if (Integer.bitCount(maxCompletions) != 1 || maxCompletions < 1 || maxCompletions > most) {
                throw new IllegalArgumentException("An event channel serves a power of two of completions, up to "
                        + most + ", not " + maxCompletions + ".");
            }
            channelSize = maxCompletions;
            return this;
        }

        /** Starts the thread. It runs nothing until it has a trigger and {@link DpaThread#run} is called. */
        public DpaThread start() {
            Node context = Internals.node(dpa);
            return context.setUp(() -> {
                DpaThread thread = create(this, context);
                return Teardown.closingOnFailure(thread, () -> thread.start(Stream.empty()));
            });
        }
    }
}
