package io.github.doca4j.cluster;

import static java.util.Collections.min;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.github.doca4j.CloseException;
import io.github.doca4j.PeerLostException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Logs;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.work.Wait;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What hangs on another process: the resources that end with it, and the callbacks that hear of its loss. */
final class Ties {
    private static final Duration FIRST_RETRY = Duration.ofMillis(100);
    private static final Duration LONGEST_RETRY = Duration.ofSeconds(30);

    private final Node node;
    private final Runnable onReleased;
    private final CompletableFuture<PeerLostException> released = new CompletableFuture<>();

    /** Each frees host memory of a resource that went with the loss. Results that have arrived may be in that memory. */
    private final Queue<Runnable> keptMemory = new ConcurrentLinkedQueue<>();

    /** Counts the end of the loss and {@link #letGo}, after both of which nobody reads that memory. */
    private final AtomicInteger readers = new AtomicInteger(2);

    private @Nullable PeerLostException loss;

    /** @param onReleased runs at the close, and also as soon as a loss has closed what it can */
    Ties(Setup setup, Runnable onReleased) {
        node = setup.node();
        this.onReleased = onReleased;
        setup.onCloseRun(() -> {
            for (Runnable free; (free = keptMemory.peek()) != null; keptMemory.remove()) {
                free.run();
            }
            onReleased.run();
        });
    }

    <T extends Resource> T own(T resource) {
        if (Internals.isView(resource)) {
            throw new IllegalArgumentException("A slice has no memory of its own to free. Tie the whole buffer.");
        }
        try {
            Internals.node(resource).need(node);
            return resource;
        } catch (IllegalStateException | PeerLostException closed) {
            // The caller never gets it back, so each peer that went during its set-up would leave a resource behind.
            try (resource) {
                throw closed;
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action lets nothing escape.
    void onLost(Consumer<? super PeerLostException> callback) {
        requireNonNull(callback, "callback");
        released.thenAccept(cause -> {
            try {
                callback.accept(cause);
            } catch (Throwable failure) {
                Logs.library().warn("A callback for the loss of {} failed", node, failure);
            }
        });
    }

    /** Makes every use and wait throw the cause, and waits for nothing. Returns false if a close had begun already. */
    synchronized boolean beginLoss(PeerLostException cause) {
        boolean isFirst = Teardown.beginForLoss(node, cause, keptMemory::add);
        if (isFirst) {
            loss = cause;
        }
        return isFirst;
    }

    private synchronized @Nullable PeerLostException loss() {
        return loss;
    }

    /** Closes the resources and runs the callbacks, and stays until all are closed. Returns false if there was no loss. */
    boolean finishLoss() {
        PeerLostException cause = loss();
        if (cause == null) {
            // The program's own close may have failed, and nothing says that it will try again.
            onReleased.run();
            return false;
        }
        Logs.library().info("{}", cause.getMessage());
        Throwable problem = closeResources();
        if (problem != null) {
            Logs.library().warn("{} {}", cause.getMessage(), requireNonNullElse(problem.getMessage(), problem));
        }
        onReleased.run();
        released.complete(cause);
        // Nobody else would close what a long launch has held up, before the whole scope ends.
        for (Duration pause = FIRST_RETRY;
                problem != null;
                pause = min(List.of(pause.multipliedBy(2), LONGEST_RETRY))) {
            var _ = Wait.uninterruptibly(
                    (_, _) -> node.isAlive() ? Wait.Look.STILL : Wait.Look.DONE, Deadline.after(pause));
            problem = node.isAlive() ? closeResources() : null;
        }
        letGo();
        return true;
    }

    /** {@return what has kept a resource open, or null} */
    private @Nullable Throwable closeResources() {
        try {
            Teardown.closeDependents(node, Teardown.defaultDeadline());
            if (keptMemory.isEmpty()) {
                Teardown.close(node, Teardown.defaultDeadline());
            }
            return null;
        } catch (RuntimeException | Error problem) {
            return problem;
        }
    }

    /** Says that the program will not close it, so that a loss must. */
    void letGo() {
        if (readers.decrementAndGet() == 0) {
            try {
                Teardown.close(node, Teardown.defaultDeadline());
            } catch (CloseException survivors) {
                Logs.library().warn("{}", survivors.getMessage());
            }
        }
    }
}
