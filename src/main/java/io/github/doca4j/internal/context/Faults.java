package io.github.doca4j.internal.context;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_peek_at_last_error;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.internal.own.Failure;
import io.github.doca4j.internal.sdk.DeviceOutput;
import io.github.doca4j.internal.sdk.Status;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether a context's device code has crashed. That is for good, and DOCA tells only when it is asked. */
public final class Faults {
    private static final String PEEK = "doca_dpa_peek_at_last_error";

    /** @param failure what all work that the fault has ended shares, so that the program need be told only once */
    private record Fault(String advice, @Nullable Path crashFile, Failure failure) {}

    private final Context context;
    private final DeviceOutput output;
    private volatile @Nullable Fault fault;

    /** Only while the context runs does BAD_STATE from the peek mean a fault. Guarded by the context's lock. */
    private boolean isRunning = true;

    Faults(Context context, DeviceOutput output) {
        this.context = context;
        this.output = output;
    }

    public boolean hasFaulted() {
        return fault != null;
    }

    /** Asks DOCA whether the device has faulted, unless a call is in progress: that call will find out. */
    public boolean poll() {
        if (!hasFaulted() && context.lock().tryLock()) {
            try {
                if (isRunning
                        && !hasFaulted()
                        && doca_dpa_peek_at_last_error(context.base().pointer()) == DocaError.BAD_STATE.code()) {
                    Fault found = describe();
                    context.base().keepForClose(found.failure);
                    fault = found;
                }
            } finally {
                context.lock().unlock();
            }
        }
        return hasFaulted();
    }

    /**
     * {@return whether the device has faulted} This does not count as telling the program. DOCA cannot be asked while an RPC
     * holds the context, which lasts for seconds on a device, so the crash file answers then.
     */
    public boolean observe() {
        return poll() || (!context.isIdle() && output.crashFile() != null);
    }

    @Nullable
    Failure fault(boolean asksDoca) {
        if (asksDoca) {
            poll();
        }
        Fault known = fault;
        return known == null ? null : known.failure;
    }

    /** Like {@link #poll}, for a caller that tells the program. */
    public boolean pollAndReport() {
        Failure failure = fault(true);
        if (failure != null) {
            var _ = failure.report();
        }
        return failure != null;
    }

    /** Asks one last time, before the context is stopped. */
    void stopPolling() {
        poll();
        isRunning = false;
    }

    private Fault describe() {
        Path file = output.crashFile();
        List<String> running = context.running();
        String advice = output.describeCrash(file) + "\n"
                + (running.isEmpty() ? "" : "Running: " + String.join(", ", running) + ". ")
                + "The DPA context has had a fatal error and can only be closed. Check the kernel for a bad address, a stack overflow or a run past the watchdog. "
                + Status.DEBUG_TOOLS;
        return new Fault(advice, file, new Failure(exception(PEEK, DocaError.BAD_STATE.code(), advice, file)));
    }

    private static DeviceFaultException exception(String function, int code, String advice, @Nullable Path crashFile) {
        return new DeviceFaultException(function, code, Status.description(code), advice, crashFile);
    }

    public void requireHealthy() {
        if (hasFaulted()) {
            throw failure(PEEK, DocaError.BAD_STATE.code());
        }
    }

    /** {@return the exception for a failed call, which the caller throws at the program} */
    DocaCallException failure(String function, int code) {
        Fault known = pollAndReport() ? fault : null;
        return known == null
                ? Status.failure(function, code)
                : exception(function, code, known.advice, known.crashFile);
    }
}
