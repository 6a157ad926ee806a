package io.github.doca4j.gpi;

import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_dmabuf_fd;
import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_mem_alloc;
import static io.github.doca4j.raw.doca_gpunetio_h.doca_gpu_mem_free;
import static io.github.doca4j.raw.doca_types_h.DOCA_GPU_MEM_TYPE_CPU_GPU;
import static io.github.doca4j.raw.doca_types_h.DOCA_GPU_MEM_TYPE_GPU;
import static io.github.doca4j.raw.doca_types_h.DOCA_GPU_MEM_TYPE_GPU_CPU;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.ScopeMemory;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Memory that a GPU's kernels can use. Stop those before it is closed. */
public final class GpuMemory extends Resource {
    /** The size of a GPU's pages, to which RDMA needs its memory aligned. */
    private static final long ALIGNMENT = 64 * 1024;

    /** Where the memory lies, and who can reach it. */
    public enum Placement {
        /** On the GPU. The CPU reaches it only by copying. */
        GPU,
        /** On the GPU, and mapped for the CPU too. That needs GDRCopy. */
        GPU_AND_CPU,
        /** On the host, and mapped for the GPU too. */
        CPU_AND_GPU
    }

    private final Gpu gpu;
    private final Placement placement;
    private final long address;
    private final long byteSize;
    private final long allocatedBytes;
    private final @Nullable MemorySegment segment;

    private GpuMemory(Setup setup, Gpu gpu, long byteSize, Placement placement) {
        super(setup.node(), 0);
        this.gpu = gpu;
        this.placement = placement;
        this.byteSize = byteSize;
        long rounded = Math.ceilDiv(byteSize, ALIGNMENT) * ALIGNMENT;
        allocatedBytes = rounded;
        int type = switch (placement) {
            case GPU -> DOCA_GPU_MEM_TYPE_GPU();
            case GPU_AND_CPU -> DOCA_GPU_MEM_TYPE_GPU_CPU();
            case CPU_AND_GPU -> DOCA_GPU_MEM_TYPE_CPU_GPU();
        };
        MemorySegment device = Internals.node(gpu).pointer();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment forCpu = placement == Placement.GPU ? MemorySegment.NULL : arena.allocate(ADDRESS);
            address = setup.acquire(
                            "doca_gpu_mem_alloc",
                            out -> gpu.cuda.current(
                                    () -> doca_gpu_mem_alloc(device, rounded, ALIGNMENT, type, out, forCpu)),
                            "doca_gpu_mem_free",
                            memory -> gpu.cuda.current(() -> doca_gpu_mem_free(device, memory)))
                    .address();
            segment = placement == Placement.GPU
                    ? null
                    : forCpu.get(ADDRESS, 0).reinterpret(byteSize, ScopeMemory.forViews(setup), null);
        }
    }

    static GpuMemory allocate(Gpu gpu, long byteSize, Placement placement) {
        if (byteSize < 1 || byteSize > Long.MAX_VALUE - ALIGNMENT) {
            throw new IllegalArgumentException("GPU memory cannot have " + byteSize + " bytes.");
        }
        return Setup.create(
                "GpuMemory", List.of(Internals.node(gpu)), setup -> new GpuMemory(setup, gpu, byteSize, placement));
    }

    /** {@return its address on the GPU, for a CUDA kernel} */
    public long address() {
        Internals.node(this).requireUsable();
        return address;
    }

    /** {@return its size in bytes} */
    public long byteSize() {
        return byteSize;
    }

    /** {@return where it lies} */
    public Placement placement() {
        return placement;
    }

    /** {@return the memory as the CPU sees it, until it is closed} */
    public MemorySegment segment() {
        if (segment == null) {
            throw new IllegalStateException("The CPU cannot reach " + this
                    + ". Use read and write, or allocate it as GPU_AND_CPU or CPU_AND_GPU.");
        }
        return segment;
    }

    /** Copies all of the segment to the offset, wherever the memory lies. It does not wait for CUDA kernels. */
    public void write(long offset, MemorySegment source) {
        copy(offset, source, true);
    }

    /** Fills the segment from the offset, wherever the memory lies. It does not wait for CUDA kernels. */
    public void read(long offset, MemorySegment target) {
        if (target.isReadOnly()) {
            throw new IllegalArgumentException("The target segment is read-only.");
        }
        copy(offset, target, false);
    }

    private void copy(long offset, MemorySegment host, boolean toGpu) {
        Sizes.requireWithin(offset, host.byteSize(), byteSize, this);
        Internals.node(this).run(() -> {
            if (placement != Placement.CPU_AND_GPU) {
                gpu.cuda.copy(address + offset, host, toGpu);
            } else if (toGpu) {
                MemorySegment.copy(host, 0, segment(), offset, host.byteSize());
            } else {
                MemorySegment.copy(segment(), offset, host, 0, host.byteSize());
            }
        });
    }

    /** {@return a dma-buf for it, if the kernel and the driver have those} Without one, RDMA needs nvidia-peermem. */
    OptionalInt openDmaBuf() {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(JAVA_INT);
            boolean opened = placement != Placement.CPU_AND_GPU
                    && gpu.cuda.current(() -> doca_gpu_dmabuf_fd(
                                    Internals.node(gpu).pointer(),
                                    MemorySegment.ofAddress(address),
                                    allocatedBytes,
                                    out))
                            == 0;
            return opened ? OptionalInt.of(out.get(JAVA_INT, 0)) : OptionalInt.empty();
        }
    }

    @Override
    protected String details() {
        return byteSize + " bytes, " + placement;
    }
}
