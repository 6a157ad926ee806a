package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_cap_get_max_message_size;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_atomic_cmp_swp_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_atomic_fetch_add_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_read_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_receive_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_send_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_send_imm_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_write_allocate_init;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_write_imm_allocate_init;
import static io.github.doca4j.rdma.TaskQueue.bigEndian;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Device;
import io.github.doca4j.DocaTimeoutException;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.WorkStatistics;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.base.Deadline;
import io.github.doca4j.internal.base.PeriodicEvents;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.net.Devices;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.NodeSpec;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.internal.sdk.Out;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;

/**
 * An RDMA context whose work Java posts. It needs no DPA, and connects to another like it or to a kernel's {@link Rdma}.
 *
 * {@snippet :
 * Transfer<Received> reply = rdma.receive(memory.segment().asSlice(64, 64));
 * rdma.send(connection, memory.segment().asSlice(0, 24));
 * int length = reply.await(Duration.ofSeconds(1)).length();
 * }
 *
 * <p>Each operation starts at once and gives a {@link Transfer}. Its local bytes are a slice of an {@link RdmaMemory}, or
 * any empty segment. While its queue is full it waits, and at the {@linkplain Builder#roomTimeout limit} it throws
 * {@link DocaTimeoutException} and starts nothing. Immediates have the values that kernels give and get.
 *
 * <p>A failed operation stops the whole context: its connections end, and its other operations fail with that cause. So
 * give each peer that may fail on its own a context of its own.
 */
public final class HostRdma extends Resource {
    private final Node node;
    private final Device device;
    private final TaskQueue queue;
    private final MemorySegment rdma;
    private final Registrations registrations;

    private HostRdma(Setup setup, Device device, TaskQueue queue) {
        super(setup.node(), 0);
        node = setup.node();
        this.device = device;
        this.queue = queue;
        rdma = queue.rdma;
        registrations = new Registrations(node, Internals.node(device), queue);
        setup.onCloseRun(PeriodicEvents.add(() -> HostRdmaEvent.class, () -> new HostRdmaEvent(node, statistics())));
    }

    /** {@return a builder for a context on the device} On the DPU's Arm side, that must be an SF. */
    public static Builder builder(Device device) {
        if (!Devices.supportsRdma(device)) {
            throw new IllegalArgumentException(device.info() + " has no RDMA. On the DPU's Arm side, open an SF.");
        }
        return new Builder(device);
    }

    /** Creates one end of a connection, to be joined to a peer's. */
    public RdmaConnection newConnection() {
        return queue.connections.add();
    }

    /** Allocates zeroed memory and registers it. Closing that frees it. */
    public RdmaMemory allocate(long byteSize, Access... access) {
        return registrations.allocate(byteSize, Permissions.setOf(access));
    }

    /**
     * Registers memory from a {@link Scope} or from another resource, which then frees it only after this is closed. In
     * this way several contexts can share memory.
     *
     * @throws IllegalArgumentException if the segment is from anywhere else, or overlaps memory of this context
     */
    public RdmaMemory register(MemorySegment segment, Access... access) {
        return registrations.register(segment, Permissions.setOf(access));
    }

    /** Makes a peer's memory known to this context. Closing it waits for the operations that use it. */
    public RemoteMemory importMemory(MemoryDescriptor descriptor) {
        requireNonNull(descriptor, "descriptor");
        return Setup.create("RemoteMemory", List.of(node), setup -> {
            RemoteMemory memory = RemoteMemory.create(setup, device, node, descriptor);
            queue.releaseOnClose(setup);
            return memory;
        });
    }

    /** Offers a buffer for the next message or write with an immediate, from any connection. Buffers are used in order. */
    public Transfer<Received> receive(MemorySegment target) {
        return queue.receive(
                registrations.target(target),
                (local, _, data, out) -> doca_rdma_task_receive_allocate_init(rdma, local, data, out));
    }

    /** Sends a message to the peer's next receive. */
    public Transfer<Void> send(RdmaConnection connection, MemorySegment source) {
        MemorySegment peer = pointerOf(connection);
        return queue.move(
                TaskKind.SEND,
                connection,
                registrations.source(source),
                Range.EMPTY,
                (local, _, data, out) -> doca_rdma_task_send_allocate_init(rdma, peer, local, data, out));
    }

    /** Sends a message with an immediate to the peer's next receive. */
    public Transfer<Void> send(RdmaConnection connection, MemorySegment source, int immediate) {
        MemorySegment peer = pointerOf(connection);
        return queue.move(
                TaskKind.SEND_IMMEDIATE,
                connection,
                registrations.source(source),
                Range.EMPTY,
                (local, _, data, out) ->
                        doca_rdma_task_send_imm_allocate_init(rdma, peer, local, bigEndian(immediate), data, out));
    }

    /** Copies the source to an offset in the peer's memory. The peer is not told. */
    public Transfer<Void> write(RdmaConnection connection, MemorySegment source, RemoteMemory target, long offset) {
        MemorySegment peer = pointerOf(connection);
        return queue.move(
                TaskKind.WRITE,
                connection,
                registrations.source(source),
                target.range(node, offset, source.byteSize()),
                (local, remote, data, out) -> doca_rdma_task_write_allocate_init(rdma, peer, local, remote, data, out));
    }

    /** Copies the source to an offset in the peer's memory, and then ends the peer's next receive with the immediate. */
    public Transfer<Void> write(
            RdmaConnection connection, MemorySegment source, RemoteMemory target, long offset, int immediate) {
        MemorySegment peer = pointerOf(connection);
        return queue.move(
                TaskKind.WRITE_IMMEDIATE,
                connection,
                registrations.source(source),
                target.range(node, offset, source.byteSize()),
                (local, remote, data, out) -> doca_rdma_task_write_imm_allocate_init(
                        rdma, peer, local, remote, bigEndian(immediate), data, out));
    }

    /** Fills the target from an offset in the peer's memory. */
    public Transfer<Void> read(RdmaConnection connection, RemoteMemory source, long offset, MemorySegment target) {
        MemorySegment peer = pointerOf(connection);
        return queue.move(
                TaskKind.READ,
                connection,
                registrations.target(target),
                source.range(node, offset, target.byteSize()),
                (local, remote, data, out) -> doca_rdma_task_read_allocate_init(rdma, peer, remote, local, data, out));
    }

    /** Adds atomically to an aligned 64-bit word of the peer's memory. The result is the word's value before. */
    public Transfer<Long> fetchAndAdd(RdmaConnection connection, RemoteMemory memory, long offset, long amount) {
        MemorySegment peer = pointerOf(connection);
        return queue.atomic(
                TaskKind.FETCH_AND_ADD,
                connection,
                word(memory, offset),
                (local, remote, data, out) ->
                        doca_rdma_task_atomic_fetch_add_allocate_init(rdma, peer, remote, local, amount, data, out));
    }

    /**
     * Sets an aligned 64-bit word of the peer's memory atomically, if it has the expected value. The result is the word's
     * value before, either way.
     */
    public Transfer<Long> compareAndSwap(
            RdmaConnection connection, RemoteMemory memory, long offset, long expected, long value) {
        MemorySegment peer = pointerOf(connection);
        return queue.atomic(
                TaskKind.COMPARE_AND_SWAP,
                connection,
                word(memory, offset),
                (local, remote, data, out) -> doca_rdma_task_atomic_cmp_swp_allocate_init(
                        rdma, peer, remote, local, expected, value, data, out));
    }

    private MemorySegment pointerOf(RdmaConnection connection) {
        queue.requireRunning();
        connection.requireConnectedOn(node);
        return connection.pointer;
    }

    private Range word(RemoteMemory memory, long offset) {
        Range word = memory.range(node, offset, Long.BYTES);
        if (word.address() % Long.BYTES != 0) {
            throw new IllegalArgumentException(
                    "An atomic operation needs a word that is aligned to 8 bytes, and that at offset " + offset + " of "
                            + memory + " is not.");
        }
        return word;
    }

    /** {@return a snapshot of the context, for which each operation other than a receive is a piece of work} */
    public Statistics statistics() {
        return new Statistics(queue.statistics(), queue.postedReceives());
    }

    @Override
    protected String details() {
        return queue.connections.toString();
    }

    /** A snapshot of an RDMA context on the CPU. */
    public static final class Statistics extends WorkStatistics {
        private final int postedReceives;

        private Statistics(WorkStatistics operations, int postedReceives) {
            super(operations);
            this.postedReceives = postedReceives;
        }

        /** {@return how many receives wait for a message} With none, the sends of peers have to wait. */
        public int postedReceives() {
            return postedReceives;
        }

        @Override
        protected String details() {
            return postedReceives + " posted receives";
        }
    }

    /** The settings of an RDMA context on the CPU. */
    public static final class Builder {
        private static final int DEFAULT_QUEUE_SIZE = 128;
        private static final int MAX_QUEUE_SIZE = 1 << 20;

        private final Device device;
        private final ContextSettings settings;
        private int sends = DEFAULT_QUEUE_SIZE;
        private int receives = DEFAULT_QUEUE_SIZE;
        private Duration roomTimeout = Duration.ofSeconds(15);

        private Builder(Device device) {
            this.device = device;
            settings = new ContextSettings(device);
        }

        /** Sets what peers may do, beside sending. The memory must allow it too. */
        public Builder allow(Access... access) {
            settings.allow(access);
            return this;
        }

        /** Chooses one of {@link Gid#list}. */
        public Builder gidIndex(int index) {
            settings.gidIndex(index);
            return this;
        }

        /** Sets how many connections it can have. The default is one. */
        public Builder maxConnections(int count) {
            settings.maxConnections(count);
            return this;
        }

        /** Sets how many operations other than receives can be unfinished, on all connections together. The default is 128. */
        public Builder sendQueueSize(int size) {
            sends = Sizes.requireRange("A send queue's size", size, 1, MAX_QUEUE_SIZE);
            return this;
        }

        /** Sets how many receives can be unfinished. The default is 128. */
        public Builder receiveQueueSize(int size) {
            receives = Sizes.requireRange("A receive queue's size", size, 1, MAX_QUEUE_SIZE);
            return this;
        }

        /** Sets how long an operation waits while its queue is full. The default is 15 seconds. */
        public Builder roomTimeout(Duration timeout) {
            // It refuses a negative one.
            var _ = Deadline.after(timeout);
            roomTimeout = timeout;
            return this;
        }

        /** Sets the largest payload of a packet. */
        public Builder mtu(Mtu mtu) {
            settings.mtu(mtu);
            return this;
        }

        /** Sets the service level, 0 to 15. */
        public Builder serviceLevel(int level) {
            settings.serviceLevel(level);
            return this;
        }

        /** Sets how often a send is tried again while the peer has posted no receive: 0 to 6, or 7 for no end. */
        public Builder receiverNotReadyRetries(int count) {
            settings.receiverNotReadyRetries(count);
            return this;
        }

        /** Starts the context. */
        public HostRdma start() {
            settings.sendQueueSize(sends);
            long messageBytes = Devices.withInfo(
                    device,
                    info -> Out.value(
                            "doca_rdma_cap_get_max_message_size",
                            out -> doca_rdma_cap_get_max_message_size(info, out)));
            TaskQueue.Limits limits =
                    new TaskQueue.Limits(sends, receives, Math.min(messageBytes, Integer.MAX_VALUE), roomTimeout);
            Node on = Internals.node(device);
            return new NodeSpec("HostRdma", List.of(on))
                    .withOwnLock()
                    .create(setup -> new HostRdma(setup, device, new TaskQueue(setup, on, settings, limits)));
        }
    }
}
