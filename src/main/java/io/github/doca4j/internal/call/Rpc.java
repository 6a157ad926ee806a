package io.github.doca4j.internal.call;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.internal.base.Span;
import io.github.doca4j.internal.context.Context;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.function.ToLongBiFunction;
import org.jspecify.annotations.Nullable;

/**
 * An RPC, as one Java signature calls it.
 *
 * @param result the Java type that it returns
 */
record Rpc(String name, Downcall downcall, Class<?> result, boolean hasTimeout)
        implements ToLongBiFunction<Object, @Nullable Object> {
    /** Takes a filled {@link Frame}, and the timeout if it has one. */
    @Override
    public long applyAsLong(Object state, @Nullable Object timeout) {
        Frame frame = (Frame) state;
        // doca_dpa_rpc has no timeout, and would pin the carrier of a virtual thread.
        if (hasTimeout || Thread.currentThread().isVirtual()) {
            Duration limit = hasTimeout ? (Duration) requireNonNull(timeout, "timeout") : null;
            return narrow(frame.caller.worker().call(this, frame, limit));
        }
        return narrow(call(frame));
    }

    /** Makes the RPC on this thread, and returns its result. */
    long call(Frame frame) {
        Context context = frame.context();
        // Linking takes milliseconds, so it comes before the lock.
        Downcall.OfRpc dpaRpc = downcall.ofRpc();
        Span span = Span.ofRpc(name, context);
        boolean succeeded = false;
        context.lock().lock();
        try {
            frame.caller.launches().submitMissed();
            frame.requireUsable();
            context.noteRpc(name);
            MemorySegment cell = context.resultCell();
            int code = dpaRpc.call(context.pointer(), downcall.key(), cell.address(), frame.words(), frame);
            if (code != 0) {
                throw context.failedRpc(name, code, frame);
            }
            succeeded = true;
            return cell.get(JAVA_LONG, 0);
        } finally {
            context.noteRpc(null);
            context.lock().unlock();
            Span.end(span, succeeded);
        }
    }

    /** An int is any result of 32 bits, signed or not. */
    private long narrow(long value) {
        if (result == int.class && value != (int) value && value >>> Integer.SIZE != 0) {
            throw new ArithmeticException(name + " returned " + Long.toUnsignedString(value)
                    + ", which does not fit an int. Let its method return long.");
        }
        return result == boolean.class && value != 0 ? 1 : value;
    }
}
