package io.github.doca4j.dpa;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.Reflection;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.sdk.Status;
import io.github.doca4j.internal.sdk.VariadicFunction;
import io.github.doca4j.internal.work.Wait;
import java.lang.invoke.MethodHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.jspecify.annotations.Nullable;

/** The DPA thread of a stream, with its ring. They are ordinary resources, which close when the stream does. */
final class StreamThread {
    private static final Duration LAST_RUN = Duration.ofMillis(100);

    private static final class Wake {
        static final MethodHandle RPC = VariadicFunction.RPC.link(JAVA_LONG, JAVA_LONG);
    }

    /** {@code struct doca4j_stream_settings} */
    record Settings(
            long address,
            @Nullable Notification notification,
            HostMemory memory,
            int capacity,
            int lingerMicroseconds) {}

    private final Node stream;
    private final Context context;
    private final StreamRing ring;
    private final DpaThread thread;
    private final Notification notification;

    /** What a request needs until it is answered. */
    private final List<Node> parts;

    StreamThread(Node stream, DpaThread.Builder builder, StreamRing.Layout layout, Duration linger) {
        this.stream = stream;
        Dpa dpa = builder.dpa;
        context = Context.of(dpa);
        HostMemory memory = own(HostMemory.allocate(dpa, layout.byteSize()));
        ring = new StreamRing(memory.segment(), layout);
        DeviceStruct<Settings> settings = own(DeviceStruct.allocate(dpa, "doca4j_stream_settings", Settings.class));
        thread = own(builder.argument(settings).start());
        notification = thread.newNotification();
        int microseconds = (int) TimeUnit.MICROSECONDS.convert(linger);
        settings.write(new Settings(memory.address(), notification, memory, layout.capacity(), microseconds));
        // Whatever stops the thread then ends the stream too.
        stream.name(List.of(Internals.node(thread)));
        // A close comes to what needs the thread before it comes to the thread.
        Node lastRun = new NodeSpec("StreamRing", List.of(Internals.node(notification), Internals.node(memory)))
                .touchingNoDevice()
                .create(setup -> {
                    setup.onQuiesce(this::awaitLastRun);
                    setup.onCloseRun(ring::freeze);
                    return setup.node();
                });
        parts = List.of(stream, lastRun);
        thread.run();
    }

    private <T extends Resource> T own(T part) {
        return Teardown.closingOnFailure(part, () -> Internals.node(part).need(stream));
    }

    /** All requests are answered by now, and the thread only lingers. No sample stops a thread in the middle of a run. */
    private void awaitLastRun() {
        if (thread.isRunning()) {
            ring.announceClose();
            Wait.Goal hasLeft =
                    (isSlow, _) -> !ring.isAwake() || stream.fault(isSlow) != null ? Wait.Look.DONE : Wait.Look.STILL;
            var _ = Wait.uninterruptibly(hasLeft, Deadline.after(LAST_RUN));
        }
    }

    StreamRing ring() {
        return ring;
    }

    List<Node> parts() {
        return parts;
    }

    /**
     * Notifies the thread, unless other calls keep the context busy, and returns whether it has. Unlike
     * {@link Notification#wake}, this works while the stream is closing. For platform threads.
     */
    boolean tryWake() {
        Lock lock = context.lock();
        if (!Deadline.after(Duration.ZERO).lock(lock)) {
            return false;
        }
        try {
            boolean canWake = thread.isRunning() && Internals.node(notification).isAlive();
            if (canWake) {
                Status.check(VariadicFunction.RPC.cName(), (int) Wake.RPC.invokeExact(
                        context.pointer(),
                        context.app().key(AppImage.WAKE).address(),
                        context.resultCell().address(),
                        0L,
                        Internals.deviceValue(notification)));
            }
            return canWake;
        } catch (Throwable e) {
            throw Reflection.unchecked(e);
        } finally {
            lock.unlock();
        }
    }
}
