package io.github.doca4j.gpi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.github.doca4j.DocaException;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.raw.cuda_driver_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** A GPU's primary CUDA context, which is the one that the CUDA runtime uses too. */
final class Cuda {
    private static final int ADDRESS_CAPACITY = 32;
    private static final long STAGING_BYTES = 1 << 20;

    final String pciAddress;
    private final MemorySegment context;
    /** The default stream would wait for the user's kernels, and those of GPI may run for ever. */
    private final MemorySegment stream;

    /** Initialises CUDA, and holds the context until the node closes. */
    Cuda(Setup setup, @Nullable String wanted) {
        check("cuInit", cuda_driver_h.cuInit(0));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment out = arena.allocate(ADDRESS_CAPACITY + 1, Long.BYTES);
            if (wanted == null) {
                check("cuDeviceGet", cuda_driver_h.cuDeviceGet(out, 0));
            } else {
                check(
                        "cuDeviceGetByPCIBusId for '" + wanted + "'",
                        cuda_driver_h.cuDeviceGetByPCIBusId(out, arena.allocateFrom(wanted)));
            }
            int device = out.get(JAVA_INT, 0);
            check("cuDeviceGetPCIBusId", cuda_driver_h.cuDeviceGetPCIBusId(out, ADDRESS_CAPACITY, device));
            pciAddress = out.getString(0);
            check("cuDevicePrimaryCtxRetain", cuda_driver_h.cuDevicePrimaryCtxRetain(out, device));
            context = out.get(ADDRESS, 0);
            setup.onCloseRun(() -> cuda_driver_h.cuDevicePrimaryCtxRelease_v2(device));
            check(
                    "cuStreamCreate",
                    current(() -> cuda_driver_h.cuStreamCreate(out, cuda_driver_h.CU_STREAM_NON_BLOCKING())));
            MemorySegment created = out.get(ADDRESS, 0);
            stream = created;
            setup.onCloseRun(() -> current(() -> cuda_driver_h.cuStreamDestroy_v2(created)));
        }
    }

    /** Throws what opening the first GPU would, if CUDA has none. It creates no context. */
    static void requireGpu() {
        check("cuInit", cuda_driver_h.cuInit(0));
        try (Arena arena = Arena.ofConfined()) {
            check("cuDeviceGet", cuda_driver_h.cuDeviceGet(arena.allocate(JAVA_INT), 0));
        }
    }

    /** Copies through memory of its own, since the caller's may be on Java's heap, or be freed under the stream. */
    void copy(long address, MemorySegment host, boolean toGpu) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment staging = arena.allocate(Math.min(host.byteSize(), STAGING_BYTES));
            for (long done = 0; done < host.byteSize(); done += STAGING_BYTES) {
                MemorySegment piece = host.asSlice(done, Math.min(STAGING_BYTES, host.byteSize() - done));
                if (toGpu) {
                    staging.copyFrom(piece);
                }
                transfer(address + done, staging, piece.byteSize(), toGpu);
                if (!toGpu) {
                    piece.copyFrom(staging.asSlice(0, piece.byteSize()));
                }
            }
        }
    }

    private void transfer(long address, MemorySegment staging, long bytes, boolean toGpu) {
        int result = current(() -> {
            int queued = toGpu
                    ? cuda_driver_h.cuMemcpyHtoDAsync_v2(address, staging, bytes, stream)
                    : cuda_driver_h.cuMemcpyDtoHAsync_v2(staging, address, bytes, stream);
            return queued != 0 ? queued : cuda_driver_h.cuStreamSynchronize(stream);
        });
        if (result != 0) {
            throw new DocaException("Copying " + (toGpu ? "to" : "from") + " the GPU failed with CUDA error " + result
                    + ". After a kernel has crashed, CUDA fails every call until the process ends.");
        }
    }

    /** Makes a call with the context current, and leaves the thread as it was. The call must not block in Java. */
    int current(IntSupplier call) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment popped = arena.allocate(ADDRESS);
            check("cuCtxPushCurrent", cuda_driver_h.cuCtxPushCurrent_v2(context));
            try {
                return call.getAsInt();
            } finally {
                var _ = cuda_driver_h.cuCtxPopCurrent_v2(popped);
            }
        }
    }

    private static void check(String call, int result) {
        if (result != 0) {
            throw new DocaException(
                    call + " failed with CUDA error " + result
                            + ". Check with nvidia-smi that the driver is loaded and lists the GPU, and that CUDA_VISIBLE_DEVICES does not hide it.");
        }
    }
}
