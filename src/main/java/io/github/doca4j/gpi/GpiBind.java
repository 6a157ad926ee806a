package io.github.doca4j.gpi;

import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_add_dev;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_dmabuf_memrange;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_memrange;
import static io.github.doca4j.raw.doca_mmap_h.doca_mmap_set_permissions;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.internal.libc.libc_h;
import io.github.doca4j.internal.net.Blobs;
import io.github.doca4j.internal.net.Mmaps;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.raw.doca_mmap_h;
import io.github.doca4j.rdma.MemoryDescriptor;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Memory that a GPU's requests name by an {@link #id()} and an offset. The same id names, for each endpoint, the peer's
 * memory that has been {@linkplain #attachPeer attached}.
 */
public final class GpiBind extends Resource {
    private final Node node;
    private final GpiDomain domain;
    private final Set<Access> access;
    private final long byteSize;
    private final long id;
    /** Imported mmaps, which may go only after the bind has been detached. */
    private final Deque<MemorySegment> imports = new ArrayDeque<>();

    private GpiBind(Setup setup, GpiDomain domain, long byteSize, Set<Access> access) {
        super(setup.node(), 0);
        node = setup.node();
        this.domain = domain;
        this.access = access;
        this.byteSize = byteSize;
        GpiCalls calls = domain.gpi().calls;
        MemorySegment parent = Internals.node(domain).pointer();
        setup.onCloseEach("doca_mmap_destroy", imports, doca_mmap_h::doca_mmap_destroy);
        id = Out.value(
                "doca_gpi_domain_attach_local_mmap",
                out -> calls.call("doca_gpi_domain_attach_local_mmap", parent, setup.pointer(), out),
                domain.settings().values::check);
        setup.onClose("doca_gpi_domain_detach_mmap", () -> calls.call("doca_gpi_domain_detach_mmap", parent, id));
    }

    static GpiBind create(
            GpiDomain domain,
            Node memory,
            long address,
            long byteSize,
            Supplier<OptionalInt> openDmaBuf,
            Access[] rights) {
        Set<Access> access = Permissions.setOf(rights);
        int permissions = Permissions.mask(access);
        MemorySegment start = MemorySegment.ofAddress(address);
        return Setup.create("GpiBind", List.of(Internals.node(domain), memory), setup -> {
            OptionalInt dmaBuf = openDmaBuf.get();
            dmaBuf.ifPresent(file -> setup.onCloseRun(() -> libc_h.close(file)));
            Mmaps.start(setup, mmap -> {
                setup.check(
                        "doca_mmap_add_dev",
                        doca_mmap_add_dev(mmap, device(domain).pointer()));
                if (dmaBuf.isPresent()) {
                    setup.check(
                            "doca_mmap_set_dmabuf_memrange",
                            doca_mmap_set_dmabuf_memrange(mmap, dmaBuf.getAsInt(), start, 0, byteSize));
                } else {
                    setup.check("doca_mmap_set_memrange", doca_mmap_set_memrange(mmap, start, byteSize));
                }
                setup.check("doca_mmap_set_permissions", doca_mmap_set_permissions(mmap, permissions));
            });
            return new GpiBind(setup, domain, byteSize, access);
        });
    }

    private static Node device(GpiDomain domain) {
        return Internals.node(domain.gpi().device());
    }

    /** {@return the number by which a GPU's requests name it} */
    public long id() {
        node.requireUsable();
        return id;
    }

    /** {@return the size of the local memory in bytes} */
    public long byteSize() {
        return byteSize;
    }

    /** {@return what a peer passes to {@link #attachPeer} to reach the local memory} */
    public MemoryDescriptor export() {
        Permissions.requireRemote(access, this);
        return MemoryDescriptor.fromRaw(Blobs.exportMmap(node, node.pointer(), device(domain)));
    }

    /** Makes a peer's memory the counterpart of this bind at an endpoint, for as long as the bind lasts. */
    public void attachPeer(int endpoint, MemoryDescriptor peer) {
        long index = domain.requireEndpoint(endpoint);
        requireNonNull(peer, "peer");
        node.setUp(() -> {
            MemorySegment mmap =
                    Out.pointer("doca_mmap_create_from_export", out -> Blobs.importMmap(peer, device(domain), out));
            imports.push(mmap);
            domain.settings()
                    .values
                    .check(
                            "doca_gpi_domain_attach_remote_mmap",
                            domain.gpi()
                                    .calls
                                    .call(
                                            "doca_gpi_domain_attach_remote_mmap",
                                            Internals.node(domain).pointer(),
                                            index,
                                            mmap,
                                            id));
            return mmap;
        });
    }

    @Override
    protected String details() {
        return "id " + id + ", " + byteSize + " bytes";
    }
}
