package io.github.doca4j.internal.context;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.internal.sdk.VariadicFunction;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.concurrent.locks.Lock;
import java.util.function.BooleanSupplier;

/**
 * Notifies a DPA thread that takes its work from host memory and sleeps when it has none. Unlike a user's wake, this works
 * while the thread's owner is closing. For one platform thread at a time, which asks {@link #isDue} again and again.
 */
public final class Waker {
    /** No document says that a notification is kept if it meets a thread that still runs. So a stall gets another. */
    private static final long STALL_NANOS = 250_000_000;

    private static final class Wake {
        static final MethodHandle RPC = VariadicFunction.RPC.link(JAVA_LONG, JAVA_LONG);
    }

    private final Context context;
    private final Node notification;
    private final long handle;
    private final BooleanSupplier isRunning;

    private long lastDone;
    private boolean hasWoken;
    private long lastAttempt = System.nanoTime();

    /** @param isRunning whether the notification's thread can still run, which is asked under the context's lock */
    public Waker(Resource notification, BooleanSupplier isRunning) {
        context = Context.of(notification);
        this.notification = Internals.node(notification);
        handle = Internals.deviceValue(notification);
        this.isRunning = isRunning;
    }

    /**
     * {@return whether the thread needs a notification now}
     *
     * @param done a count that changes whenever the thread has finished some work
     */
    public boolean isDue(boolean hasWork, boolean isAwake, long done) {
        long now = System.nanoTime();
        if (done != lastDone || !hasWork) {
            lastDone = done;
            hasWoken = false;
            lastAttempt = now;
        }
        return hasWork && ((!isAwake && !hasWoken) || now - lastAttempt > STALL_NANOS);
    }

    /** Notifies the thread, unless other calls keep the context busy. */
    public void tryWake() {
        hasWoken = false;
        Lock lock = context.lock();
        if (!Deadline.after(Duration.ZERO).lock(lock)) {
            return;
        }
        try {
            if (isRunning.getAsBoolean() && notification.isAlive()) {
                Status.check(VariadicFunction.RPC.cName(), (int) Wake.RPC.invokeExact(
                        context.pointer(),
                        context.app().key(AppImage.WAKE).address(),
                        context.resultCell().address(),
                        0L,
                        handle));
                hasWoken = true;
            }
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        } finally {
            lastAttempt = System.nanoTime();
            lock.unlock();
        }
    }
}
