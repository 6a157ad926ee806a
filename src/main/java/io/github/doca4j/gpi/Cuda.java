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

    final String pciAddress;
    private final MemorySegment context;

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
