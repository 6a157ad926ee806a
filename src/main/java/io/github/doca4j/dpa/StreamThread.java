package io.github.doca4j.dpa;

import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.context.Waker;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.internal.work.Wait;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The DPA thread of a stream, with its ring. They are ordinary resources, which close when the stream does. */
final class StreamThread {
    private static final Duration LAST_RUN = Duration.ofMillis(100);

    /** {@code struct doca4j_stream_settings} */
    record Settings(
            long address,
            @Nullable Notification notification,
            HostMemory memory,
            int capacity,
            int lingerMicroseconds) {}

    private final Node stream;
    private final StreamRing ring;
    private final DpaThread thread;
    private final Waker waker;

    /** What a request needs until it is answered. */
    private final List<Node> parts;

    StreamThread(Node stream, DpaThread.Builder builder, StreamRing.Layout layout, Duration linger) {
        this.stream = stream;
        Dpa dpa = builder.dpa;
        HostMemory memory = own(HostMemory.allocate(dpa, layout.byteSize()));
        ring = new StreamRing(memory.segment(), layout);
        DeviceStruct<Settings> settings = own(DeviceStruct.allocate(dpa, "doca4j_stream_settings", Settings.class));
        thread = own(builder.argument(settings).start());
        Notification notification = thread.newNotification();
        waker = new Waker(notification, thread::isRunning);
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

    Waker waker() {
        return waker;
    }
}
