package io.github.doca4j.verbs;

import io.github.doca4j.Device;
import io.github.doca4j.DeviceInfo;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.Mmap;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.net.Verbs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.rdma.Gid;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queue pairs and the memory that may work together. Both must be of a DPA context on the domain's own
 * {@link #device()}, which {@link #startDpa} gives.
 */
public final class ProtectionDomain extends Resource {
    private final VerbsContext context;
    private final Device device;
    private final @Nullable Device physical;

    private ProtectionDomain(Node node, VerbsContext context, Device function, @Nullable Device physical) {
        super(node, 0);
        this.context = context;
        this.physical = physical;
        device = Verbs.deviceOfDomain(node, function);
    }

    static ProtectionDomain create(VerbsContext context, Device function, @Nullable Device physical) {
        Node parent = Internals.node(context);
        return Setup.create("ProtectionDomain", List.of(parent), setup -> {
            Verbs.acquireDomain(setup, parent.pointer());
            return new ProtectionDomain(setup.node(), context, function, physical);
        });
    }

    /** {@return its context} */
    public VerbsContext context() {
        return context;
    }

    /** {@return the device that stands for this domain, on which a context starts or to which one is extended} */
    public Device device() {
        return device;
    }

    /**
     * Starts a DPA context in this domain. On a VF or an SF, that is an extension of a new context on the PF, which
     * lasts until the domain closes. Kernels pass the result to {@code doca_dpa_dev_device_set}.
     */
    public Dpa startDpa(DpaApp app) {
        if (device.info().functionType() == DeviceInfo.FunctionType.PF) {
            return device.startDpa(app);
        }
        Node node = Internals.node(this);
        Device parent =
                physical == null ? device.doca().dpaDevice() : device.doca().device(physical.info());
        return Teardown.building(Internals.node(parent), () -> {
            Internals.node(parent).need(node);
            return parent.startDpa(app).extend(device);
        });
    }

    /** {@return the addresses that {@link QueuePair.Builder#gidIndex} chooses among} */
    public List<Gid> gids() {
        return Gid.list(device);
    }

    /** {@return a builder for a queue pair whose sends and receives report to the completion} */
    public QueuePair.Builder queuePairBuilder(Completion completion) {
        requireOwn(completion, completion.dpa());
        return new QueuePair.Builder(this, completion);
    }

    /** {@return the address and the key with which a peer's work requests reach the memory} */
    public RegionDescriptor export(Mmap memory) {
        requireOwn(memory, memory.dpa());
        Permissions.requireRemote(memory.access(), memory);
        Node mmap = Internals.node(memory);
        // The key is the memory's handle, but DOCA's sample exports the memory too before a peer uses it.
        var _ = Blobs.exportMmap(mmap, mmap.pointer(), Internals.node(device));
        return RegionDescriptor.of(memory.address(), memory.byteSize(), (int) Internals.deviceValue(memory));
    }

    void requireOwn(Resource resource, Dpa dpa) {
        Internals.node(this).requireUsable();
        if (!dpa.device().equals(device)) {
            throw new IllegalArgumentException(resource + " is of a context unrelated to " + this
                    + ". Create it on the context that the domain's startDpa gives.");
        }
    }

    @Override
    protected String details() {
        return device.info().ibName();
    }
}
