package io.github.doca4j.emulator;

import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_GET;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_NONE;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_PUT;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_READ_COUNTER;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_READ_PENDING;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_READ_SIGNAL;
import static io.github.doca4j.internal.raw.doca4j_emu_h.DOCA4J_EMU_GPU_SIGNAL;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_gpu_post;
import static io.github.doca4j.internal.raw.doca4j_emu_h.doca4j_emu_gpu_read;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaError;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.gpi.GpiBind;
import io.github.doca4j.gpi.GpuHandle;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.internal.work.Wait;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/**
 * Plays a GPU kernel on the emulator: it posts requests with a {@link GpuHandle}, through the channel's bounded queue.
 * DOCA has not published GPI's device API, so these names are doca4j's own, and there is nothing like it on hardware.
 */
public final class GpuStandIn {
    /**
     * The two sides of a put or a get.
     *
     * @param endpoint the peer
     * @param local the memory on this side
     * @param localOffset where in it
     * @param remote the bind to which the peer's memory is attached
     * @param remoteOffset where in the peer's memory
     * @param size how many bytes
     */
    public record Transfer(int endpoint, GpiBind local, long localOffset, GpiBind remote, long remoteOffset, int size) {
        /** Checks what does not depend on the channel. */
        public Transfer {
            if (endpoint < 0 || localOffset < 0 || remoteOffset < 0 || size < 0) {
                throw new IndexOutOfBoundsException("An endpoint, an offset and a size cannot be negative.");
            }
        }
    }

    private final GpuHandle handle;
    private final Duration timeout;

    private GpuStandIn(GpuHandle handle, Duration timeout) {
        this.handle = handle;
        this.timeout = timeout;
    }

    /** {@return a stand-in that waits for room, counters and signals for at most the given time} */
    public static GpuStandIn of(GpuHandle handle, Duration timeout) {
        if (!Emulator.isInUse()) {
            throw new IllegalStateException(
                    "The GPU stand-in needs the emulator. On hardware, pass the handle to a CUDA kernel.");
        }
        var _ = Deadline.after(timeout);
        return new GpuStandIn(requireNonNull(handle, "handle"), timeout);
    }

    /** Posts a copy to the peer. */
    public void put(Transfer transfer) {
        post(DOCA4J_EMU_GPU_PUT(), transfer, DOCA4J_EMU_GPU_NONE());
    }

    /** Posts a copy to the peer, which adds one to a counter when it has completed. */
    public void put(Transfer transfer, int counter) {
        post(DOCA4J_EMU_GPU_PUT(), transfer, requireIndex(counter));
    }

    /** Posts a copy from the peer. */
    public void get(Transfer transfer) {
        post(DOCA4J_EMU_GPU_GET(), transfer, DOCA4J_EMU_GPU_NONE());
    }

    /** Posts a copy from the peer, which adds one to a counter when it has completed. */
    public void get(Transfer transfer, int counter) {
        post(DOCA4J_EMU_GPU_GET(), transfer, requireIndex(counter));
    }

    /** Posts an addition to one of the peer's signals, which arrives after what has been put before. */
    public void signal(int endpoint, int signal, long amount) {
        post(() -> doca4j_emu_gpu_post(
                handle.address(),
                DOCA4J_EMU_GPU_SIGNAL(),
                requireIndex(endpoint),
                0,
                0,
                0,
                0,
                0,
                DOCA4J_EMU_GPU_NONE(),
                requireIndex(signal),
                amount));
    }

    /** Waits until all that has been posted has completed. */
    public void flush() {
        await(() -> read(DOCA4J_EMU_GPU_READ_PENDING(), 0) == 0, "its requests to complete");
    }

    /** {@return how many requests with this counter have completed} */
    public long counter(int counter) {
        return read(DOCA4J_EMU_GPU_READ_COUNTER(), counter);
    }

    /** {@return what peers have added to this signal} */
    public long signalValue(int signal) {
        return read(DOCA4J_EMU_GPU_READ_SIGNAL(), signal);
    }

    /** Waits until the counter is at least the value. */
    public void awaitCounter(int counter, long value) {
        await(() -> Long.compareUnsigned(counter(counter), value) >= 0, "counter " + counter + " to reach " + value);
    }

    /** Waits until the signal is at least the value. */
    public void awaitSignal(int signal, long value) {
        await(() -> Long.compareUnsigned(signalValue(signal), value) >= 0, "signal " + signal + " to reach " + value);
    }

    private static int requireIndex(int index) {
        return Sizes.requireRange("An index", index, 0, Integer.MAX_VALUE);
    }

    private void post(int operation, Transfer transfer, int counter) {
        post(() -> doca4j_emu_gpu_post(
                handle.address(),
                operation,
                transfer.endpoint,
                transfer.local.id(),
                transfer.localOffset,
                transfer.remote.id(),
                transfer.remoteOffset,
                transfer.size,
                counter,
                DOCA4J_EMU_GPU_NONE(),
                0));
    }

    private void post(IntSupplier call) {
        await(
                () -> {
                    int code = call.getAsInt();
                    if (code != DocaError.AGAIN.code()) {
                        check("doca4j_emu_gpu_post", code);
                    }
                    return code == 0;
                },
                "room in its queue");
    }

    private long read(int what, int index) {
        return Out.value(
                "doca4j_emu_gpu_read",
                out -> doca4j_emu_gpu_read(handle.address(), what, requireIndex(index), out),
                GpuStandIn::check);
    }

    private static void check(String function, int code) {
        if (code != 0) {
            throw Status.failure(
                    function,
                    code,
                    code == DocaError.IO_FAILED.code()
                            ? "A request has failed, and the channel with it. Check that the peer is alive and allows the access."
                            : "The request was refused, and no memory has changed.");
        }
    }

    private void await(BooleanSupplier condition, String what) {
        Deadline deadline = Deadline.after(timeout);
        if (!Wait.until(
                (_, _) -> condition.getAsBoolean() ? Wait.Look.DONE : Wait.Look.STILL,
                deadline.remainingNanos(),
                what)) {
            throw new DocaTimeoutException(
                    handle + " waited " + deadline + " for " + what
                            + ". Check that the peer has connected too, and check the GID indices: with GIDs that do not match, endpoints connect and carry nothing.");
        }
    }
}
