package io.github.doca4j.internal.call;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.internal.base.Daemons;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Locks;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.context.Context;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Makes a context's RPCs on a platform thread, for callers that must not block in native code. */
public final class RpcWorker {
    /** Its thread exists only while RPCs keep coming. */
    private final ThreadPoolExecutor executor = new ThreadPoolExecutor(
            0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> Daemons.unstarted("rpc", work));

    long call(Rpc rpc, Frame arguments, @Nullable Duration timeout) {
        // Linking is no part of the timeout.
        var _ = rpc.downcall().ofRpc();
        Deadline deadline = timeout == null ? Deadline.never() : Deadline.after(timeout);
        Context context = arguments.context();
        // Whoever sets this first decides whether the RPC is made: the worker, or a caller that has given up.
        AtomicBoolean claimed = new AtomicBoolean();
        FutureTask<Long> result = new FutureTask<>(
                () -> Locks.get(context.lock(), () -> claimed.compareAndSet(false, true) ? rpc.call(arguments) : 0));
        try {
            executor.execute(result);
            return result.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (RejectedExecutionException e) {
            throw new IllegalStateException(context + " is closed.", e);
        } catch (ExecutionException e) {
            throw Reflection.unchecked(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            var _ = withdraw(result, claimed);
            throw Deadline.interrupted("the RPC " + rpc.name());
        } catch (TimeoutException e) {
            throw new DocaTimeoutException(
                    withdraw(result, claimed)
                            ? "The RPC %s was not made, because the context was busy for all of %s."
                                    .formatted(rpc.name(), deadline)
                            : "The RPC %s did not return within %s, and DOCA cannot cancel it. %s"
                                    .formatted(
                                            rpc.name(),
                                            deadline,
                                            context.explainTimeout("Check it for an endless loop.")));
        }
    }

    /** {@return whether the RPC had not begun} */
    private boolean withdraw(Runnable task, AtomicBoolean claimed) {
        executor.remove(task);
        return claimed.compareAndSet(false, true);
    }

    void close() {
        executor.shutdown();
    }
}
