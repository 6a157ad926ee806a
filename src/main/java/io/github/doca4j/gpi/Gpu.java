package io.github.doca4j.gpi;

import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_create;
import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_destroy;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.internal.CallLock;
import io.github.doca4j.internal.Internals;
import io.github.doca4j.internal.Node;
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
        return Node.create("Gpu", null, new CallLock(), List.of(Internals.node(scope)), node -> {
            Cuda cuda = new Cuda(node, pciAddress);
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment address = arena.allocateFrom(cuda.pciAddress);
                node.acquire(
                        "doca_gpu_create",
                        out -> cuda.current(() -> doca_gpu_create(address, out)),
                        "doca_gpu_destroy",
                        gpu -> cuda.current(() -> doca_gpu_destroy(gpu)));
            }
            return new Gpu(node, cuda);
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
