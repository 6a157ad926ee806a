package io.github.doca4j.packets;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HostMemory;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.internal.context.Waker;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Teardown;
import io.github.doca4j.packets.HandlerMemory.Report;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One DPA thread of a packet handler, with its queues and memory. They are ordinary resources, which close with the handler. */
final class HandlerThread {
    /** {@code struct doca4j_packet_settings} */
    record Settings(
            long address,
            HostMemory memory,
            int lingerMicroseconds,
            DeviceBuffer progress,
            Notification notification,
            Completion arrivals,
            Completion departures,
            ReceiveQueue receiveQueue,
            SendQueue sendQueue,
            long stateArea,
            long hostArea,
            long ownLengthsArea,
            long ownFramesArea,
            long buffersArea,
            int depth,
            int capacity,
            int stride,
            int hostBytes) {}

    final HandlerMemory memory;
    final ReceiveQueue receiveQueue;
    final DpaThread thread;
    final Waker waker;

    /** The memory and the queues, which must stay while frames or orders are open. */
    final List<Node> parts;

    private final Node handler;

    HandlerThread(
            Node handler, EthernetPort port, DpaThread.Builder builder, HandlerMemory.Layout layout, Duration linger) {
        this.handler = handler;
        Dpa dpa = port.dpa();
        HostMemory host = own(HostMemory.allocate(dpa, layout.byteSize()));
        memory = new HandlerMemory(host.segment(), layout);
        DeviceBuffer progress = own(dpa.allocate(dpa.app().sizeOf("doca4j_packet_progress")));
        var _ = progress.fill((byte) 0);
        DeviceStruct<Settings> settings = own(DeviceStruct.allocate(dpa, "doca4j_packet_settings", Settings.class));
        thread = own(builder.argument(settings).start());
        Notification notification = thread.newNotification();
        waker = new Waker(notification, thread::isRunning);
        receiveQueue = ReceiveQueue.builder(port, thread.newCompletion(layout.depth()))
                .buffers(host)
                .bufferBytes(layout.stride())
                .create();
        // Every receive buffer and every frame of Java's may be on its way at once.
        SendQueue sendQueue = SendQueue.builder(port, thread.newCompletion(2 * layout.depth()))
                .buffers(host)
                .bufferBytes(layout.stride())
                .create();
        settings.write(new Settings(
                host.address(),
                host,
                (int) TimeUnit.MICROSECONDS.convert(linger),
                progress,
                notification,
                receiveQueue.completion(),
                sendQueue.completion(),
                receiveQueue,
                sendQueue,
                layout.stateArea(),
                layout.hostArea(),
                layout.ownLengthsArea(),
                layout.ownFramesArea(),
                layout.buffersArea(),
                layout.depth(),
                layout.capacity(),
                layout.stride(),
                layout.hostBytes()));
        parts = List.of(
                Internals.node(host),
                Internals.node(notification),
                Internals.node(receiveQueue),
                Internals.node(sendQueue));
        thread.run();
    }

    private <T extends Resource> T own(T part) {
        return Teardown.closingOnFailure(part, () -> Internals.node(part).need(handler));
    }

    /** {@return whether the thread has to be notified of an open order} For the holder of the work's lock. */
    boolean needsWaking() {
        return waker.isDue(memory.hasOpenOrders(), memory.get(Report.IS_AWAKE) != 0, memory.ordersDone());
    }
}
