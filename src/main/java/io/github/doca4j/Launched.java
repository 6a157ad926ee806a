package io.github.doca4j;

import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.context.Submission;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A launch that has been accepted. Until it ends it keeps its context, buffers and events from being destroyed. */
public final class Launched {
    private final Submission launch;

    Launched(Submission launch) {
        this.launch = launch;
    }

    /** {@return whether all its threads have ended} After a fault it stays false; {@link #await} says why. */
    public boolean isDone() {
        return launch.isDone();
    }

    /**
     * Waits until all its threads have ended, and its completion event, if any, is updated.
     *
     * @throws DocaTimeoutException if they have not by the end of the timeout
     * @throws DeviceFaultException if the context faults first
     * @throws DocaCallException if it had to wait on the host, and DOCA then refused it
     * @throws DocaInterruptedException if the thread is interrupted first
     */
    public void await(Duration timeout) {
        launch.await(Deadline.after(timeout));
    }

    /**
     * {@return a future that completes when it ends, or with a {@link DeviceFaultException}} Cancelling the future
     * does not stop the kernel.
     */
    public CompletableFuture<Void> toFuture() {
        return launch.toFuture();
    }

    @Override
    public String toString() {
        return launch.toString();
    }
}
