package io.github.doca4j.internal;

import static io.github.doca4j.raw.doca_dpa_h.doca_dpa_peek_at_last_error;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.jfr.Span;
import io.github.doca4j.internal.log.DeviceOutput;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a base context shares with its extensions and all their resources: one lock, one heap and one fault state. */
public final class Family {
    private static final long STAGING_BYTES = 1 << 20;

    /** The launches of a family, as closing sees them. */
    public interface Work {
        /**
         * Waits until no launch submitted so far can use any of the nodes.
         *
         * @return the nodes that are still in use; the reason for that goes to {@code problems}
         */
        Set<Node> awaitRelease(Set<Node> nodes, Deadline deadline, Consumer<RuntimeException> problems);

        /** {@return the functions that have been started and not seen to end} */
        List<String> running();
    }

    /** Held for every call that takes the context, an RPC included. Events have locks of their own. */
    public final CallLock lock = new CallLock();

    private final AppImage app;
    private @Nullable Work work;
    private @Nullable Node base;
    private @Nullable DeviceOutput output;
    private @Nullable ScopeMemory hostMemory;
    private @Nullable MemorySegment staging;

    private volatile boolean started;
    private volatile boolean hasPeers;
    private volatile @Nullable String faultAdvice;
    private volatile @Nullable Path crashFile;

    public Family(AppImage app) {
        this.app = app;
    }

    public void init(Node base, DeviceOutput output) {
        this.base = base;
        this.output = output;
        // Left to the collector, the staging memory of closed contexts would pile up.
        hostMemory = new ScopeMemory(base);
    }

    /** Only between start and stop does BAD_STATE from the peek mean a fault. */
    public void setStarted(boolean started) {
        this.started = started;
    }

    public void setWork(Work work) {
        this.work = work;
    }

    public AppImage app() {
        return app;
    }

    public Node base() {
        return requireNonNull(base);
    }

    public DeviceOutput output() {
        return requireNonNull(output);
    }

    Work work() {
        return requireNonNull(work);
    }

    /** Native memory through which heap data is copied in pieces. For the holder of the lock. */
    public MemorySegment staging() {
        if (staging == null) {
            staging = requireNonNull(hostMemory).arena().allocate(STAGING_BYTES, 64);
        }
        return staging;
    }

    /** Checks a resource that a kernel is to be given, and returns what the kernel gets. */
    public long admit(Owned resource) {
        Node node = Internals.node(resource);
        node.requireUsable();
        requireMember(node);
        if (resource.deviceValue == 0 && resource instanceof SyncEvent) {
            throw new IllegalArgumentException(
                    "Kernels cannot use " + resource + ". They wait for a REMOTE_TO_DPA event.");
        }
        return resource.deviceValue;
    }

    @SuppressWarnings("ReferenceEquality")
    public void requireMember(Node node) {
        if (node.familyOrNull() != this) {
            throw new IllegalArgumentException(node + " belongs to a context unrelated to " + base
                    + ". Contexts share no memory or events; create it on the context that uses it.");
        }
    }

    /** For the holder of the lock. That is reentrant, and users' code such as a record's accessor runs under it. */
    void requireNotInCall() {
        if (lock.isMarked()) {
            throw inCall();
        }
    }

    public IllegalStateException inCall() {
        return new IllegalStateException("This thread is in the middle of a call on " + base
                + ", so it can neither make another nor close what that one uses.");
    }

    public void notePeer() {
        hasPeers = true;
    }

    public String hangAdvice() {
        return output().lastError()
                        .map(line -> "A kernel last reported: " + line + ". ")
                        .orElse("")
                + (hasPeers
                        ? "Check that each peer is alive and connected, and that the two GIDs can reach each other. Only kernels see error completions, so have them log those. "
                        : "")
                + "If the watchdog ends a kernel, its crash file appears in "
                + output().logFile().getParent() + ". " + Status.DEBUG_TOOLS;
    }

    public boolean hasFaulted() {
        return faultAdvice != null;
    }

    /** Asks DOCA whether the device has faulted, unless a call is in progress: that call will find out. */
    public boolean pollFault() {
        if (!hasFaulted() && lock.tryLock()) {
            try {
                if (started
                        && !hasFaulted()
                        && doca_dpa_peek_at_last_error(base().pointer()) == DocaError.BAD_STATE.code()) {
                    recordFault();
                }
            } finally {
                lock.unlock();
            }
        }
        return hasFaulted();
    }

    private void recordFault() {
        output().drain();
        Path file = output().crashFile();
        List<String> running = work().running();
        crashFile = file;
        faultAdvice =
                "The DPA context has had a fatal error and can only be closed. Check the kernel for a bad address, a stack overflow or a run past the watchdog."
                        + (running.isEmpty() ? "" : " Running: " + String.join(", ", running) + ".") + " "
                        + Status.DEBUG_TOOLS + "\n" + output().describeCrash(file);
    }

    public void requireHealthy() {
        if (hasFaulted()) {
            throw fault("doca_dpa_peek_at_last_error", DocaError.BAD_STATE.code());
        }
    }

    public DocaCallException failure(String function, int code) {
        return pollFault() ? fault(function, code) : Status.failure(function, code);
    }

    private DeviceFaultException fault(String function, int code) {
        return new DeviceFaultException(
                function, code, Status.description(code), requireNonNull(faultAdvice), crashFile);
    }

    /** Polls until the condition holds. Returns false at the deadline, and throws at a fault or an interrupt. */
    public boolean await(BooleanSupplier condition, Object awaited, Deadline deadline) {
        Span span = Span.ofWait(awaited);
        boolean reached = false;
        try {
            reached = poll(condition, awaited, deadline);
            return reached;
        } finally {
            Span.end(span, reached);
        }
    }

    private boolean poll(BooleanSupplier condition, Object awaited, Deadline deadline) {
        while (!condition.getAsBoolean()) {
            boolean inTime = deadline.pauseFor(awaited);
            if (!inTime || deadline.isSlow() || hasFaulted()) {
                boolean faulted = pollFault();
                // The work may have ended just before the fault or the deadline.
                if ((faulted || !inTime) && !condition.getAsBoolean()) {
                    requireHealthy();
                    return false;
                }
            }
        }
        return true;
    }

    String describeCall() {
        List<String> running = work().running();
        return "A call on " + base + (running.isEmpty() ? "" : " (" + String.join(", ", running) + ")");
    }
}
