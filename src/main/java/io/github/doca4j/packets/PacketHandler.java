package io.github.doca4j.packets;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DeviceFaultException;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.dpa.Affinity;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.HandlerCycles;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.own.Teardown;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a C function on the DPA for each Ethernet frame of some {@link Traffic}. The function is declared with
 * {@code DOCA4J_PACKET_HANDLER}, from {@code <doca4j_packet.h>}, and sends the frame on, drops it or gives it to Java.
 *
 * <p>Closing gives the traffic back to Linux, handles the frames that have arrived, and waits until all that were to be
 * sent have left. Java threads may share a handler. After a fault in its context, calls throw
 * {@link DeviceFaultException}, and the traffic is lost until the handler is closed.
 */
public final class PacketHandler extends Resource {
    private static final int VERSION = 1;
    private static final int ETHERNET_HEADER_BYTES = 14;

    private final String name;
    private final Traffic traffic;
    private final int threads;
    private final long frameCapacity;
    private final @Nullable CType stateType;
    private final List<Resource> states;
    private final HandlerWork work;

    private PacketHandler(Setup setup, Builder settings, List<Resource> states) {
        super(setup.node(), 0);
        name = settings.name;
        traffic = settings.traffic;
        threads = settings.threads;
        frameCapacity = settings.frameCapacity;
        stateType = settings.stateType;
        this.states = List.copyOf(states);
        Node node = setup.node();
        states.forEach(state -> Internals.node(state).need(node));
        List<HandlerThread> started = IntStream.range(0, threads)
                .mapToObj(i -> settings.startThread(node, states.isEmpty() ? null : states.get(i)))
                .toList();
        // Whatever stops a thread then ends the handler too.
        node.name(started.stream().map(one -> Internals.node(one.thread)).toList());
        work = new HandlerWork(setup, started);
        setup.onCloseRun(PeriodicEvents.add(() -> PacketEvent.class, () -> new PacketEvent(node, statistics())));
    }

    /**
     * {@return a builder for a handler on the port}
     *
     * @param handler the name of the C function, in the port's app
     * @param traffic the frames that the handler takes away from Linux
     * @throws IllegalArgumentException listing the app's packet handlers, if it has none of that name
     */
    public static Builder builder(EthernetPort port, String handler, Traffic traffic) {
        AppImage app = Context.of(port.dpa()).app();
        List<String> handlers = app.packetHandlers();
        if (!handlers.contains(requireNonNull(handler, "handler"))) {
            throw new IllegalArgumentException(
                    "The app %s has no packet handler %s; it has %s. Include <doca4j_packet.h>, write DOCA4J_PACKET_HANDLER(%s); after the function, and build the app with Makefile.dpa."
                            .formatted(app.name(), handler, handlers.isEmpty() ? "none" : handlers, handler));
        }
        long version = requireNonNull(
                        app.struct(AppImage.PACKET_HANDLER + handler).field("version"))
                .type()
                .size();
        if (version > VERSION) {
            throw new IllegalArgumentException(
                    "The packet handler %s has version %s of its layout, and this doca4j knows up to %s. Upgrade doca4j, or rebuild the app with this one."
                            .formatted(handler, version, VERSION));
        }
        return new Builder(port, handler, requireNonNull(traffic, "traffic"));
    }

    /**
     * Waits for frames with the verdict {@code DOCA4J_TO_HOST}, and fills the batch with as many as have come and fit.
     * Those of one flow keep their order. It allocates nothing. Frames that have reached the host can still be received
     * after a fault or a close, and only then does it throw.
     *
     * @return how many frames the batch holds, which is 0 if none came in time
     */
    public int receive(FrameBatch batch, Duration timeout) {
        return work.receive(batch, timeout);
    }

    /**
     * Copies a frame, from its destination MAC on, and returns before it has left. Frames leave in the order of these
     * calls, and do not pass through the C function. It allocates nothing.
     *
     * @param timeout how long to wait for room, while as many frames as the handler's depth are on their way
     * @throws DocaTimeoutException if no room came, and the frame is not sent
     */
    public void send(MemorySegment frame, Duration timeout) {
        if (frame.byteSize() < ETHERNET_HEADER_BYTES || frame.byteSize() > frameCapacity) {
            throw new IllegalArgumentException("%s sends frames of %s to %s bytes, and this one has %s."
                    .formatted(this, ETHERNET_HEADER_BYTES, frameCapacity, frame.byteSize()));
        }
        work.send(frame, timeout);
    }

    /** Like {@link #send(MemorySegment, Duration)}, for an array. */
    public void send(byte[] frame, Duration timeout) {
        send(MemorySegment.ofArray(frame), timeout);
    }

    /** Waits until the frames that {@code send} has taken so far have left. */
    public void flush(Duration timeout) {
        work.flush(timeout);
    }

    /**
     * Reads a member of the local storage while frames flow. Each thread copies it between two frames, so a value never
     * shows half of what the C function does for one frame.
     *
     * @param member as in C, such as {@code "flows[3].bytes"}, or {@code ""} for the whole struct
     * @param type a record, an array, an enum or a primitive, by the rules of {@link Dpa#bind}
     * @return the value of each thread
     */
    public <T> List<T> read(String member, Class<T> type, Duration timeout) {
        StateMember found = find(member);
        StateMember.Decoder<T> decoder = found.decoder(type, states);
        List<MemorySegment> copies = work.copyState(found, null, timeout);
        return IntStream.range(0, threads)
                .mapToObj(thread -> decoder.decode(copies.get(thread), thread))
                .toList();
    }

    /**
     * Replaces a member of every thread's local storage while frames flow, and leaves the other members alone. No frame
     * sees half of the change, and each frame that is handled after this has returned sees all of it.
     *
     * @param member as for {@link #read}
     * @param value holds no resources
     */
    public void write(String member, Object value, Duration timeout) {
        StateMember found = find(member);
        var _ = work.copyState(found, found.encode(requireNonNull(value, "value")), timeout);
    }

    private StateMember find(String member) {
        Internals.node(this).requireUsable();
        if (stateType == null) {
            throw new IllegalStateException(
                    this + " has no local storage for Java. Name a struct with its builder's localStorage.");
        }
        return StateMember.find(stateType, member);
    }

    /** {@return the counts so far} This makes no DOCA call, and also works after a fault or a close. */
    public Statistics statistics() {
        return new Statistics(work.counts());
    }

    @Override
    protected String details() {
        return name + ", " + traffic + ", " + threads + (threads == 1 ? " thread" : " threads");
    }

    /**
     * What has become of a handler's frames. Each frame that it has received is in exactly one of six counts. Frames that
     * the NIC drops, because all buffers are busy or a queue is being recovered, are in none: a card does not report them.
     *
     * <p>As work, the received frames and those from {@code send} are accepted. The frames that found no room or had a wrong
     * size have failed, and so have those from {@code send} that a fault has kept from leaving.
     */
    public static final class Statistics extends WorkStatistics {
        private final HandlerCounts counts;

        private Statistics(HandlerCounts counts) {
            super(counts.accepted(), counts.finished(), counts.failed(), counts.waitsForRoom());
            this.counts = counts;
        }

        /** {@return the sum of the six counts} A frame that is being handled or sent is not in it yet. */
        public long received() {
            return counts.received();
        }

        /** {@return the frames with the verdict {@code DOCA4J_SEND} that have left} */
        public long sent() {
            return counts.sent();
        }

        /** {@return the frames with the verdict {@code DOCA4J_DROP}, or with a number that is no verdict} */
        public long dropped() {
            return counts.dropped();
        }

        /** {@return the frames that have reached the host, whether or not Java has received them yet} */
        public long toHost() {
            return counts.toHost();
        }

        /** {@return the frames with the verdict {@code DOCA4J_TO_HOST} that were lost, because Java had fallen behind} */
        public long noRoom() {
            return counts.noRoom();
        }

        /** {@return the frames that were longer than the capacity, when they arrived or after the C function} */
        public long tooLong() {
            return counts.tooLong();
        }

        /** {@return the frames that were shorter than an Ethernet header, when they arrived or after the C function} */
        public long tooShort() {
            return counts.tooShort();
        }

        /** {@return the frames from {@code send} that have left} They are no part of the received frames. */
        public long sentByHost() {
            return counts.sentByHost();
        }

        /** {@return what the C function has cost, with the copies of frames to the host} */
        public HandlerCycles cycles() {
            return new HandlerCycles(counts.cycles(), counts.handled());
        }

        @Override
        protected String details() {
            return "%s received: %s sent, %s dropped, %s to the host, %s with no room, %s too long, %s too short; %s sent by the host; %s"
                    .formatted(
                            received(),
                            sent(),
                            dropped(),
                            toHost(),
                            noRoom(),
                            tooLong(),
                            tooShort(),
                            sentByHost(),
                            cycles());
        }
    }

    /** The settings of a packet handler. For one thread, which may start several handlers from it. */
    public static final class Builder {
        private static final int MAX_THREADS = 128;
        private static final int MIN_FRAME_CAPACITY = 64;
        private static final int MAX_HOST_BYTES = 1 << 30;

        /** Several jumbo frames fit in this. */
        private static final int MIN_HOST_BYTES = 64 << 10;

        /** A thread copies its state within one run, which must stay far below the watchdog's 12 s. */
        private static final int MAX_STATE_BYTES = 16 << 20;

        private static final Duration MAX_LINGER = Duration.ofSeconds(1);

        private final EthernetPort port;
        private final String name;
        private final Traffic traffic;
        private int threads = 1;
        private int depth = 256;
        private long frameCapacity;
        private long hostBytes = 4 << 20;
        private Duration linger = Duration.ofMillis(1);
        private Affinity affinity = new Affinity.Any();
        private String stateName = "";
        private long stateBytes;
        private @Nullable CType stateType;
        private @Nullable Record initialState;

        private Builder(EthernetPort port, String name, Traffic traffic) {
            this.port = port;
            this.name = name;
            this.traffic = traffic;
            frameCapacity = port.maxFrameBytes();
        }

        private static void requireBetween(String what, long value, long least, long most) {
            if (value < least || value > most) {
                throw new IllegalArgumentException(
                        "A packet handler's %s must be %s to %s, not %s.".formatted(what, least, most, value));
            }
        }

        private static void requirePowerOfTwo(String what, long value) {
            if (Long.bitCount(value) != 1) {
                throw new IllegalArgumentException(
                        "A packet handler's %s must be a power of two, not %s.".formatted(what, value));
            }
        }

        /** Sets how many DPA threads share the frames, up to 128. All frames of a flow go to one. The default is 1. */
        public Builder threads(int count) {
            requireBetween("number of threads", count, 1, MAX_THREADS);
            threads = count;
            return this;
        }

        /** Sets how many frames can wait for each thread before the NIC drops more: a power of two. The default is 256. */
        public Builder depth(int frames) {
            requireBetween("depth", frames, 1, Math.min(port.maxReceiveDepth(), port.maxSendDepth() / 2));
            requirePowerOfTwo("depth", frames);
            depth = frames;
            return this;
        }

        /**
         * Sets {@code packet->capacity} to less than the port's largest frame, which saves memory. A longer frame is then
         * counted, but stops its queue for some milliseconds, in which the NIC drops that queue's frames.
         */
        public Builder frameCapacity(long bytes) {
            requireBetween("frame capacity on this port", bytes, MIN_FRAME_CAPACITY, port.maxFrameBytes());
            frameCapacity = bytes;
            return this;
        }

        /**
         * Sets each thread's room for frames that wait for {@link PacketHandler#receive}: a power of two from 64 KiB to
         * 1 GiB. A frame takes up to 15 bytes more than its length. The default is 4 MiB.
         */
        public Builder hostBytes(long bytes) {
            requireBetween("room for the host", bytes, MIN_HOST_BYTES, MAX_HOST_BYTES);
            requirePowerOfTwo("room for the host", bytes);
            hostBytes = bytes;
            return this;
        }

        /**
         * Sets how long an idle thread polls before it gives up its execution unit, up to a second. A frame wakes the thread
         * by itself, while a call from Java then costs an RPC. The default is 1 ms.
         */
        public Builder linger(Duration time) {
            if (time.isNegative() || time.compareTo(MAX_LINGER) > 0) {
                throw new IllegalArgumentException("A packet handler lingers for 0 to 1 s, not for " + time + ".");
            }
            linger = time;
            return this;
        }

        /** Sets where the threads may run. */
        public Builder affinity(Affinity where) {
            affinity = requireNonNull(where, "where");
            return this;
        }

        /**
         * Gives each thread a struct of its own, as {@code doca_dpa_dev_thread_get_local_storage}. It starts as zeros.
         *
         * @param struct the tag or typedef name in C, of a struct of up to 16 MiB
         */
        public Builder localStorage(String struct) {
            CType type = Context.of(port.dpa()).app().struct(struct);
            var _ = localStorage(type.size());
            stateName = struct;
            stateType = type;
            return this;
        }

        /** Gives each thread up to 16 MiB of zeros as its local storage. That has no type, so Java cannot read or write it. */
        public Builder localStorage(long bytes) {
            requireBetween("local storage, in bytes,", bytes, 1, MAX_STATE_BYTES);
            stateBytes = bytes;
            stateType = null;
            initialState = null;
            return this;
        }

        /**
         * Like {@link #localStorage(String)}, but each struct starts as the record. Closing a resource that the record
         * names ends the handler.
         */
        public Builder localStorage(String struct, Record initial) {
            requireNonNull(initial, "initial");
            var _ = localStorage(struct);
            initialState = initial;
            return this;
        }

        /** Starts the threads, and takes the traffic once their buffers are ready. */
        public PacketHandler start() {
            PacketHandler handler = create();
            return Teardown.closingOnFailure(handler, () -> handler.work.start(traffic));
        }

        /** The record's accessors are users' code, so the states are written before any lock is taken. */
        private PacketHandler create() {
            List<Resource> states = new ArrayList<>();
            try {
                for (int i = 0; stateBytes > 0 && i < threads; i++) {
                    states.add(newState());
                }
                return Setup.create(
                        "PacketHandler",
                        List.of(Internals.node(port.dpa())),
                        setup -> new PacketHandler(setup, this, states));
            } catch (RuntimeException | Error failure) {
                for (Resource state : states) {
                    try {
                        state.close();
                    } catch (RuntimeException second) {
                        failure.addSuppressed(second);
                    }
                }
                throw failure;
            }
        }

        private Resource newState() {
            if (initialState != null) {
                return DeviceStruct.upload(port.dpa(), stateName, initialState);
            }
            DeviceBuffer zeros = port.dpa().allocate(stateBytes);
            return Teardown.closingOnFailure(zeros, () -> zeros.fill((byte) 0));
        }

        private HandlerThread startThread(Node handler, @Nullable Resource state) {
            DpaThread.Builder thread = DpaThread.builder(port.dpa(), AppImage.PACKET_HANDLER + name)
                    .affinity(affinity);
            if (state instanceof DeviceStruct<?> struct) {
                thread.localStorage(struct);
            } else if (state instanceof DeviceBuffer buffer) {
                thread.localStorage(buffer);
            }
            HandlerMemory.Layout layout = new HandlerMemory.Layout(
                    depth, (int) frameCapacity, (int) hostBytes, stateType == null ? 0 : stateType.size());
            return new HandlerThread(handler, port, thread, layout, linger);
        }
    }
}
