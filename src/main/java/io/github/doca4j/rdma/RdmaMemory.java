package io.github.doca4j.rdma;

import static java.util.stream.Collectors.joining;

import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.net.Mmaps;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.MemorySegment;
import java.util.Set;

/**
 * Host memory that is registered with a {@link HostRdma}, whose operations take any slice of its {@link #segment}. Closing
 * it waits for the operations that use it. If one is a receive, the context stops, since DOCA cannot take back just one.
 */
public final class RdmaMemory extends Resource {
    private final Node device;
    private final MemorySegment segment;
    private final Set<Access> access;
    final Range range;

    RdmaMemory(Setup setup, Node device, MemorySegment segment, Set<Access> access) {
        super(setup.node(), 0);
        this.device = device;
        this.segment = segment;
        this.access = access;
        Mmaps.startOnHost(setup, device, segment, Permissions.mask(access));
        range = Range.of(setup.node(), segment.address(), segment.byteSize());
    }

    /** {@return the memory itself} */
    public MemorySegment segment() {
        return segment;
    }

    /** {@return what a peer needs to reach it, with the remote access that it was registered with} */
    public MemoryDescriptor descriptor() {
        Permissions.requireRemote(access, this);
        Node mmap = Internals.node(this);
        return MemoryDescriptor.fromRaw(Blobs.exportMmap(mmap, mmap.pointer(), device));
    }

    boolean isReadOnly() {
        return access.contains(Access.READ_ONLY);
    }

    @Override
    protected String details() {
        return segment.byteSize() + " bytes"
                + access.stream().sorted().map(one -> ", " + one).collect(joining());
    }
}
