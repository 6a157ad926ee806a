package io.github.doca4j;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.Deadline;
import io.github.doca4j.internal.Handles;
import io.github.doca4j.internal.app.VariadicCall;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Makes a family's RPCs on a platform thread, for callers that must not block in native code: {@code doca_dpa_rpc} has
 * no timeout, and would pin the carrier of a virtual thread.
 */
final class RpcWorker {
    private final Calls calls;
    private final ExecutorService executor = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            Thread.ofPlatform().daemon().name("doca4j-rpc").factory());

    RpcWorker(Calls calls) {
        this.calls = calls;
    }

    /** @param direct makes the call, from the state and an array of the arguments */
    long call(String name, MethodHandle direct, Deadline deadline, @Nullable Object[] arguments) {
        // The caller's segments may be confined to its thread, or be gone once it has stopped waiting.
        @Nullable Object[] copies = arguments.clone();
        Arrays.setAll(
                copies,
                i -> copies[i] instanceof MemorySegment segment && segment.byteSize() <= VariadicCall.MAX_ARGUMENT_BYTES
                        ? MemorySegment.ofArray(segment.toArray(JAVA_BYTE))
                        : copies[i]);
        AtomicBoolean claimed = new AtomicBoolean();
        Future<Long> result = executor.submit(() -> calls.family.lock.get(() -> {
            try {
                return claimed.compareAndSet(false, true) ? (long) direct.invokeExact((Object) calls, copies) : 0;
            } catch (Throwable e) {
                throw Handles.unchecked(e);
            }
        }));
        try {
            return result.get(deadline.remainingNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw Handles.unchecked(requireNonNull(e.getCause()));
        } catch (InterruptedException e) {
            claimed.set(true);
            throw Deadline.interrupted("the RPC " + name);
        } catch (TimeoutException e) {
            throw new DocaTimeoutException(
                    claimed.compareAndSet(false, true)
                            ? "The RPC %s was not made, because the context was busy for all of %s."
                                    .formatted(name, deadline)
                            : "The RPC %s did not return within %s, and DOCA cannot cancel it. Check it for an endless loop. %s"
                                    .formatted(name, deadline, calls.family.hangAdvice()));
        }
    }
}
