package io.github.doca4j.gpi;

import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_gpi_export_channel;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Backend;
import io.github.doca4j.DocaError;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** A queue on which a GPU posts requests, with one endpoint for each peer. The host never sees their completions. */
public final class GpiChannel extends Resource {
    private static final String EXPORT = "doca_gpu_gpi_export_channel";
    private static final String DESTROY_BLOB = "doca_gpi_channel_ep_conn_info_destroy";

    private final Node node;
    private final GpiDomain domain;
    private final Gpu gpu;
    private final ChannelSettings settings;
    private final GpiCalls calls;

    // Guarded by the instance's lock.
    private final Map<Long, EndpointDescriptor> descriptors = new HashMap<>();
    private final Deque<MemorySegment> blobs = new ArrayDeque<>();
    private final Set<Long> connected = new HashSet<>();
    private boolean handleTaken;

    private GpiChannel(Setup setup, GpiDomain domain, Gpu gpu, ChannelSettings settings) {
        super(setup.node(), 0);
        node = setup.node();
        this.domain = domain;
        this.gpu = gpu;
        this.settings = settings;
        calls = domain.gpi().calls;
        MemorySegment channel = settings.values.create(
                setup,
                calls,
                "doca_gpi_channel",
                (attributes, out) -> gpu.cuda.current(calls.prepare(
                        "doca_gpi_channel_create",
                        Internals.node(gpu).pointer(),
                        Internals.node(domain).pointer(),
                        attributes,
                        out)));
        setup.adopt(
                channel,
                "doca_gpi_channel_destroy",
                made -> gpu.cuda.current(calls.prepare("doca_gpi_channel_destroy", made)));
        setup.onCloseEach(DESTROY_BLOB, blobs, blob -> calls.call(DESTROY_BLOB, blob));
        // A channel goes before any bind that closes with it, though neither depends on the other.
        setup.closeAheadOfSiblings();
    }

    static GpiChannel create(GpiDomain domain, Gpu gpu, ChannelSettings settings) {
        return Setup.create(
                "GpiChannel",
                List.of(Internals.node(domain), Internals.node(gpu)),
                setup -> new GpiChannel(setup, domain, gpu, settings));
    }

    private <T> T use(Supplier<T> call) {
        return node.get(() -> {
            node.requireUsable();
            return call.get();
        });
    }

    /** {@return what the peer at this endpoint connects to} */
    public EndpointDescriptor descriptor(int endpoint) {
        long index = domain.requireEndpoint(endpoint);
        return use(() -> descriptors.computeIfAbsent(index, this::describe));
    }

    /** DOCA's blob is kept until the channel closes, since the published order destroys it only after connecting. */
    private EndpointDescriptor describe(long index) {
        String function = "doca_gpi_channel_ep_conn_info_create";
        return EndpointDescriptor.fromRaw(Blobs.export(node, function, (address, size) -> {
            int code = calls.call(function, node.pointer(), index, size, address);
            if (code == 0) {
                blobs.push(address.get(ADDRESS, 0));
            }
            return code;
        }));
    }

    /** Connects an endpoint, once, to a peer's. That succeeds even if the two GIDs cannot reach each other. */
    public void connect(int endpoint, EndpointDescriptor peer) {
        long index = domain.requireEndpoint(endpoint);
        requireNonNull(peer, "peer");
        use(() -> {
            if (connected.contains(index)) {
                throw new IllegalStateException("Endpoint " + endpoint + " of " + this
                        + " is connected already. Use another endpoint or channel.");
            }
            var _ = descriptor(endpoint);
            node.check(
                    "doca_gpi_channel_ep_connect",
                    Blobs.lend(
                            peer,
                            (blob, size) ->
                                    calls.call("doca_gpi_channel_ep_connect", node.pointer(), index, blob, size)));
            return connected.add(index);
        });
    }

    /**
     * Gives out the handle with which a GPU kernel posts. Launch that kernel only after the endpoints are connected.
     *
     * @throws IllegalStateException the second time, since a channel has one consumer
     */
    public GpuHandle takeGpuHandle() {
        return use(() -> {
            if (handleTaken) {
                throw new IllegalStateException(
                        "The GPU handle of " + this + " has been given out. Create a channel for each consumer.");
            }
            MemorySegment onHost = Out.pointer(
                    "doca_gpi_gpu_channel_get", out -> calls.call("doca_gpi_gpu_channel_get", node.pointer(), out));
            long address = Backend.current().has(EXPORT)
                    ? node.out(EXPORT, out -> gpu.cuda.current(() -> doca_gpu_gpi_export_channel(onHost, out)))
                    : onHost.address();
            handleTaken = true;
            return new GpuHandle(node, address);
        });
    }

    /**
     * {@return whether the error monitor has seen a request fail} GPI cannot recover a channel; create a new one.
     *
     * @throws IllegalStateException if the instance was built without {@link Gpi.Builder#errorMonitor}
     */
    public boolean hasFailed() {
        if (!domain.gpi().monitorsErrors) {
            throw new IllegalStateException("The error monitor is off. Build the instance with errorMonitor(true).");
        }
        int code = use(() -> calls.call("doca_gpi_channel_get_error_state", node.pointer()));
        if (code != DocaError.DRIVER.code()) {
            node.check("doca_gpi_channel_get_error_state", code);
        }
        return code != 0;
    }

    /** {@return its domain} */
    public GpiDomain domain() {
        return domain;
    }

    /** {@return what it was created with} */
    public ChannelSettings settings() {
        return settings;
    }

    @Override
    protected String details() {
        return settings.values.toString();
    }
}
