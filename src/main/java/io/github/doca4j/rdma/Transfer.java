package io.github.doca4j.rdma;

import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * An operation of a {@link HostRdma} that has been handed to the device. Until it has ended, do not change the bytes that
 * it sends, or use those that it fills. There is no need to wait for it: if it fails, so do all later operations of its
 * context, and closing that throws a failure which nothing else has reported.
 *
 * @param <T> its result
 */
public final class Transfer<T> {
    private final TaskQueue.Unfinished<T> work;

    Transfer(TaskQueue.Unfinished<T> work) {
        this.work = work;
    }

    /** {@return whether it has ended, with success or not} */
    public boolean isDone() {
        return work.isDone();
    }

    /**
     * Waits for it to end. The calling thread itself polls the device.
     *
     * @return its result
     * @throws DocaTimeoutException if it has not ended in time; it then goes on, and its memory stays in use
     * @throws io.github.doca4j.DocaCallException if it has failed
     * @throws io.github.doca4j.DocaException if its context has stopped for another reason
     * @throws IllegalStateException if it is a receive, and its context is closed first
     * @throws io.github.doca4j.DocaInterruptedException if the thread is interrupted first
     */
    public T await(Duration timeout) {
        if (!work.await(timeout)) {
            throw new DocaTimeoutException(
                    this + " did not end within " + Deadline.after(timeout) + ". " + work.kind.adviceOnTimeout());
        }
        return work.result();
    }

    /**
     * {@return a future that ends as {@link #await} would} A thread of doca4j polls the device while there are such
     * futures. Cancelling one does not take the operation back.
     */
    public CompletableFuture<T> toFuture() {
        return work.toFuture(work::result);
    }

    @Override
    public String toString() {
        return work.toString();
    }
}
