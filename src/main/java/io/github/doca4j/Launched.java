package io.github.doca4j;

import io.github.doca4j.internal.launch.Submission;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** A launch that has been accepted. Until it ends it keeps its context, buffers and events from being destroyed. */
public final class Launched {
    private final Submission launch;

    Launched(Submission launch) {
        this.launch = launch;
    }

    /** {@return whether it has ended, with success or not} {@link #await} then returns or throws at once. */
    public boolean isDone() {
        return launch.isDone();
    }

    /**
     * Waits until all its threads have ended, and its completion event, if any, is updated.
     *
     * @throws DocaTimeoutException if they have not by the end of the timeout
     * @throws DeviceFaultException if the context faults first
     * @throws DocaCallException if DOCA refused it, or an earlier launch of its chain, after it had been accepted
     * @throws DocaInterruptedException if the thread is interrupted first
     */
    public void await(Duration timeout) {
        if (!launch.await(timeout)) {
            throw launch.timedOut(timeout);
        }
    }

    /**
     * {@return a future that ends as {@link #await} would} Cancelling the future
     * does not stop the kernel.
     */
    public CompletableFuture<Void> toFuture() {
        return launch.toFuture(() -> null);
    }

    @Override
    public String toString() {
        return launch.toString();
    }
}
