package io.github.doca4j.gpi;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;

/** A set of memory binds, and of channels through which a GPU reaches them and their counterparts at peers. */
public final class GpiDomain extends Resource {
    private final Gpi gpi;
    private final DomainSettings settings;

    private GpiDomain(Node node, Gpi gpi, DomainSettings settings) {
        super(node, 0);
        this.gpi = gpi;
        this.settings = settings;
    }

    static GpiDomain create(Gpi gpi, Node run, DomainSettings settings) {
        GpiCalls calls = gpi.calls;
        return Setup.create("GpiDomain", List.of(run), setup -> {
            setup.adopt(
                    settings.values.create(
                            setup,
                            calls,
                            "doca_gpi_domain",
                            (attributes, out) -> calls.call(
                                    "doca_gpi_domain_create",
                                    Internals.node(gpi).pointer(),
                                    attributes,
                                    out)),
                    "doca_gpi_domain_destroy",
                    domain -> calls.call("doca_gpi_domain_destroy", domain));
            return new GpiDomain(setup.node(), gpi, settings);
        });
    }

    /** Binds GPU memory, which then outlives the bind. */
    public GpiBind bind(GpuMemory memory, Access... access) {
        return GpiBind.create(
                this, Internals.node(memory), memory.address(), memory.byteSize(), memory::openDmaBuf, access);
    }

    /** Binds host memory from a {@link Scope}, which then frees it only after the bind is closed. */
    public GpiBind bind(MemorySegment segment, Access... access) {
        if (segment.byteSize() == 0 || (segment.isReadOnly() && !List.of(access).contains(Access.READ_ONLY))) {
            throw new IllegalArgumentException(
                    "A bind needs at least one byte, and a read-only segment needs Access.READ_ONLY.");
        }
        return GpiBind.create(
                this, ScopeMemory.owner(segment), segment.address(), segment.byteSize(), OptionalInt::empty, access);
    }

    /** Creates a channel for the GPU. */
    public GpiChannel newChannel(Gpu gpu, ChannelSettings channelSettings) {
        return GpiChannel.create(this, gpu, requireNonNull(channelSettings, "channelSettings"));
    }

    /** {@return its instance} */
    public Gpi gpi() {
        return gpi;
    }

    /** {@return what it was created with} */
    public DomainSettings settings() {
        return settings;
    }

    long requireEndpoint(int endpoint) {
        if (endpoint < 0 || endpoint >= settings.endpoints) {
            throw new IndexOutOfBoundsException(Internals.name(this) + " has the endpoints 0 to "
                    + (settings.endpoints - 1) + ", not " + endpoint + ".");
        }
        return endpoint;
    }

    @Override
    protected String details() {
        return settings.values.toString();
    }
}
