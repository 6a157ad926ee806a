package io.github.doca4j.cluster;

import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.DocaInterruptedException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.cluster.Parts.Purpose;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.own.Node;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** A job's thread. It makes the launcher's all-gathers, which have no timeout, and between them watches for a failure. */
final class Exchanges {
    private static final long WATCH_MILLIS = 50;

    @SuppressWarnings("ArrayRecordComponent") // It is handed on once, and never compared.
    private record Request(Purpose purpose, byte[] own, CompletableFuture<List<byte[]>> parts) {}

    private final Node node;
    private final Ties ties;
    private final Launcher launcher;
    private final int size;
    private final Parts parts;
    private final Changes changes = new Changes();
    private final BlockingQueue<Request> requests = new LinkedBlockingQueue<>();
    private final Thread thread = Daemons.unstarted("job", this::run);

    /** Whether the launcher has an exchange that has not ended well. For the thread alone. */
    private boolean isOutOfStep;

    Exchanges(Node node, Ties ties, Launcher launcher, int size) {
        this.node = node;
        this.ties = ties;
        this.launcher = launcher;
        this.size = size;
        parts = new Parts(launcher, size);
    }

    void start() {
        thread.start();
    }

    /** For a job that is no longer open. */
    void stop() {
        changes.wakeAll();
        if (!thread.equals(Thread.currentThread())) {
            thread.interrupt();
        }
    }

    void awaitEnd(Deadline deadline) {
        Daemons.join(thread, deadline.remainingNanos());
    }

    /** Ends the job's waits now, and has the thread close its resources. */
    void fail(String message, @Nullable Throwable cause) {
        if (ties.beginLoss(new PeerLostException(message, cause))) {
            stop();
        }
    }

    /** A wait that is given up ends the job, since this rank's next exchange would meet the others' last. */
    List<byte[]> gather(Purpose purpose, byte[] own, Deadline deadline) {
        node.requireUsable();
        Request request = new Request(purpose, own, new CompletableFuture<>());
        requests.add(request);
        try {
            BooleanSupplier hasEnded = () -> request.parts.isDone() || !node.isOpen();
            if (!changes.await(hasEnded, deadline, node)) {
                throw new DocaTimeoutException(
                        "Not all %d ranks came to %s within %s, so the job is over. Check that none has left early, and that all make the same calls."
                                .formatted(size, purpose.call, deadline));
            }
            if (!request.parts.isDone()) {
                node.requireUsable();
            }
            if (request.parts.isCompletedExceptionally()) {
                throw new IllegalArgumentException(request.parts.exceptionNow().getMessage());
            }
            return request.parts.join();
        } catch (DocaTimeoutException | DocaInterruptedException givenUp) {
            fail(String.valueOf(givenUp.getMessage()), givenUp);
            throw givenUp;
        }
    }

    private void run() {
        try {
            while (node.isOpen()) {
                Request request = requests.poll(WATCH_MILLIS, TimeUnit.MILLISECONDS);
                if (request == null) {
                    launcher.failure().ifPresent(reason -> fail(reason, null));
                } else {
                    exchange(request);
                }
            }
        } catch (Throwable failure) {
            // That includes the interrupt of a job that is closed already, for which this does nothing.
            fail("The job has failed. " + requireNonNullElse(failure.getMessage(), failure), failure);
        }
        // A rank that has failed does not leave, so that the launcher ends the others when it exits.
        if (!ties.finishLoss() && !isOutOfStep && launcher instanceof Pmix pmix) {
            pmix.leave();
        }
    }

    private void exchange(Request request) throws InterruptedException {
        isOutOfStep = true;
        try {
            if (request.purpose == Purpose.BARRIER && launcher instanceof Pmix pmix) {
                pmix.barrier();
                request.parts.complete(List.of());
            } else {
                request.parts.complete(parts.gather(request.purpose, request.own));
            }
        } catch (Parts.TooLarge refused) {
            request.parts.completeExceptionally(refused);
        }
        isOutOfStep = false;
        changes.wakeAll();
    }
}
