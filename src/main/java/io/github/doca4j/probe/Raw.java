package io.github.doca4j.probe;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.raw.doca_dpa_h;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** DOCA's own calls, where the binding would queue, refuse or rearrange what an experiment wants to see. */
final class Raw {
    private Raw() {}

    /** Launches the kernel idle, which sets {@code done} to 1. The caller must see it end before the context closes. */
    static void launch(Dpa dpa, @Nullable SyncEvent gate, long threshold, SyncEvent done, int threads) {
        Status.check("doca_dpa_kernel_launch_update_set", tryLaunch(dpa, gate, threshold, done, threads));
    }

    static int tryLaunch(Dpa dpa, @Nullable SyncEvent gate, long threshold, SyncEvent done, int threads) {
        return doca_dpa_h
                .doca_dpa_kernel_launch_update_set
                .makeInvoker()
                .apply(pointer(dpa), pointer(gate), threshold, pointer(done), 1, threads, key(dpa, "idle"));
    }

    /** Launches hold_launch, which sets {@code done} to 1. */
    static void launchHeld(Dpa dpa, HostMemory release, SyncEvent done) {
        int code = doca_dpa_h
                .doca_dpa_kernel_launch_update_set
                .makeInvoker(JAVA_INT, JAVA_LONG)
                .apply(
                        pointer(dpa),
                        MemorySegment.NULL,
                        0,
                        pointer(done),
                        1,
                        1,
                        key(dpa, "hold_launch"),
                        (int) Internals.deviceValue(release),
                        release.address());
        Status.check("doca_dpa_kernel_launch_update_set", code);
    }

    static void launchAndAdd(Dpa dpa, SyncEvent done, long amount) {
        int code = doca_dpa_h
                .doca_dpa_kernel_launch_update_add
                .makeInvoker()
                .apply(pointer(dpa), MemorySegment.NULL, 0, pointer(done), amount, 1, key(dpa, "idle"));
        Status.check("doca_dpa_kernel_launch_update_add", code);
    }

    /** {@return the code of a call of hold_rpc} */
    static int holdRpc(Dpa dpa, HostMemory release) {
        // The result may be written after a failed call has returned, so its place is never freed.
        return doca_dpa_h
                .doca_dpa_rpc
                .makeInvoker(JAVA_INT, JAVA_LONG)
                .apply(
                        pointer(dpa),
                        key(dpa, "hold_rpc"),
                        Arena.global().allocate(JAVA_LONG),
                        (int) Internals.deviceValue(release),
                        release.address());
    }

    static void copyWordToHost(Dpa dpa, long address) {
        try (Arena arena = Arena.ofConfined()) {
            Status.check(
                    "doca_dpa_d2h_memcpy",
                    doca_dpa_h.doca_dpa_d2h_memcpy(pointer(dpa), arena.allocate(JAVA_LONG), address, Long.BYTES));
        }
    }

    static int stop(DpaThread thread) {
        return doca_dpa_h.doca_dpa_thread_stop(pointer(thread));
    }

    static String name(int code) {
        return code == 0 ? "SUCCESS" : DocaError.of(code).map(Enum::name).orElse("error " + code);
    }

    static MemorySegment pointer(@Nullable Resource resource) {
        return resource == null ? MemorySegment.NULL : Internals.node(resource).pointer();
    }

    private static MemorySegment key(Dpa dpa, String function) {
        return AppImage.load(dpa.app().path(), true).key(function);
    }
}
