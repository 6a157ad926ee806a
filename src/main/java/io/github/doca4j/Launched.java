package io.github.doca4j;

import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.Family;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A launch that has been submitted. Until it ends it keeps its context, buffers and events from being destroyed. */
public final class Launched {
    private final LaunchTracker.Slot slot;
    private final long sequence;
    private final String kernel;

    Launched(LaunchTracker.Slot slot, long sequence, String kernel) {
        this.slot = slot;
        this.sequence = sequence;
        this.kernel = kernel;
    }

    /** {@return whether all its threads have ended} After a fault it stays false; {@link #await} says why. */
    public boolean isDone() {
        return slot.hasEnded(sequence);
    }

    /**
     * Waits until all its threads have ended, and its completion event, if any, is updated.
     *
     * @throws DocaTimeoutException if they have not by the end of the timeout
     * @throws DeviceFaultException if the context faults first
     * @throws DocaInterruptedException if the thread is interrupted first
     */
    public void await(Duration timeout) {
        Deadline deadline = Deadline.after(timeout);
        if (!family().await(this::isDone, this, deadline)) {
            throw new DocaTimeoutException(
                    "The kernel %s did not end within %s. Check it for an endless loop, and any event that it waits for. %s"
                            .formatted(kernel, deadline, family().hangAdvice()));
        }
    }

    /**
     * {@return a future that completes when it ends, or with a {@link DeviceFaultException}} Cancelling the future
     * does not stop the kernel.
     */
    public CompletableFuture<Void> toFuture() {
        return LaunchFutures.watch(this);
    }

    Family family() {
        return slot.family();
    }

    @Override
    public String toString() {
        return "the launch of " + kernel;
    }
}
