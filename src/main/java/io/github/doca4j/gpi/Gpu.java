package io.github.doca4j.gpi;

import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_create;
import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_destroy;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A GPU. Opening it initialises CUDA, and uses the same primary context as the CUDA runtime. */
public final class Gpu extends Resource {
    final Cuda cuda;

    private Gpu(Node node, Cuda cuda) {
        super(node, 0);
        this.cuda = cuda;
    }

    /** Opens CUDA's first GPU. */
    public static Gpu open(Scope scope) {
        return create(scope, null);
    }

    /** Opens the GPU at a PCI address, such as {@code 0000:CA:00.0}. */
    public static Gpu open(Scope scope, String pciAddress) {
        return create(scope, requireNonNull(pciAddress, "pciAddress"));
    }

    private static Gpu create(Scope scope, @Nullable String pciAddress) {
        return new NodeSpec("Gpu", List.of(Internals.node(scope)))
                .withOwnLock()
                .opening("a GPU")
                .create(setup -> {
                    Cuda cuda = new Cuda(setup, pciAddress);
                    try (Arena arena = Arena.ofConfined()) {
                        MemorySegment address = arena.allocateFrom(cuda.pciAddress);
                        setup.acquire(
                                "doca_gpu_create",
                                out -> cuda.current(() -> doca_gpu_create(address, out)),
                                "doca_gpu_destroy",
                                gpu -> cuda.current(() -> doca_gpu_destroy(gpu)));
                    }
                    return new Gpu(setup.node(), cuda);
                });
    }

    /** {@return its PCI address, as CUDA writes it} */
    public String pciAddress() {
        return cuda.pciAddress;
    }

    /** Allocates memory for the GPU. It is <b>not</b> zeroed. */
    public GpuMemory allocate(long byteSize, GpuMemory.Placement placement) {
        return GpuMemory.allocate(this, byteSize, requireNonNull(placement, "placement"));
    }

    @Override
    protected String details() {
        return pciAddress();
    }
}
