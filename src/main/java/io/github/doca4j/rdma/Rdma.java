package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_as_ctx;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_create;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_dpa_completion_attach;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_gid_index;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_grh_enabled;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_max_num_connections;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_mtu;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_permissions;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_recv_queue_size;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_rnr_retry_count;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_send_queue_size;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_sl;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_task_receive_set_dst_buf_list_len;

import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.net.DocaCtx;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_rdma_h;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToIntFunction;

/**
 * An RDMA context whose work kernels post, as a {@code doca_dpa_dev_rdma_t}. Its connections share one receive queue
 * and one {@link Completion}. A failed operation gives an error completion, and ends its connection.
 */
public final class Rdma extends Resource {
    private final RdmaPort port;
    private final Completion completion;
    private final int maxConnections;
    private final List<RdmaConnection> connections = new CopyOnWriteArrayList<>();

    private Rdma(Node node, RdmaPort port, Completion completion, int maxConnections) {
        super(node, node.query("doca_rdma_get_dpa_handle", doca_rdma_h::doca_rdma_get_dpa_handle));
        this.port = port;
        this.completion = completion;
        this.maxConnections = maxConnections;
    }

    /** Creates one end of a connection, to be joined to a peer's. */
    public RdmaConnection newConnection() {
        Node node = Internals.node(this);
        return node.setUp(() -> {
            if (connections.size() == maxConnections) {
                throw new IllegalStateException(
                        this + " has all the connections that it was built for. Raise maxConnections.");
            }
            connections.add(new RdmaConnection(node));
            return connections.getLast();
        });
    }

    /** {@return its connections, oldest first} */
    public List<RdmaConnection> connections() {
        return List.copyOf(connections);
    }

    /** {@return its port} */
    public RdmaPort port() {
        return port;
    }

    /** {@return where it reports} */
    public Completion completion() {
        return completion;
    }

    @Override
    protected String details() {
        return connections.size() + " of " + maxConnections + " connections";
    }

    /** The settings of an RDMA context. What is not set keeps DOCA's default. */
    public static final class Builder {
        private static final int MAX_CONNECTIONS = 0xffff;

        private final RdmaPort port;
        private final Completion completion;
        private final Map<String, ToIntFunction<MemorySegment>> setters = new LinkedHashMap<>();
        private int maxConnections = 1;

        Builder(RdmaPort port, Completion completion) {
            this.port = port;
            this.completion = completion;
            // RoCE needs the global routing header.
            set("doca_rdma_set_grh_enabled", rdma -> doca_rdma_set_grh_enabled(rdma, (byte) 1));
            allow();
        }

        private Builder set(String function, ToIntFunction<MemorySegment> setter) {
            setters.put(function, setter);
            return this;
        }

        /** Sets what peers may do, beside sending. The memory must allow it too, and signals need {@link Access#REMOTE_WRITE} and {@link Access#REMOTE_ATOMIC}. */
        public Builder allow(Access... access) {
            int mask = Permissions.mask(Arrays.asList(access));
            return set("doca_rdma_set_permissions", rdma -> doca_rdma_set_permissions(rdma, mask));
        }

        /** Chooses one of {@link RdmaPort#gids()}. */
        public Builder gidIndex(int index) {
            Gid gid = Gid.at(port.dpa().device(), index);
            return set("doca_rdma_set_gid_index", rdma -> doca_rdma_set_gid_index(rdma, gid.index()));
        }

        /** Sets how many connections it can have. The default is one. */
        public Builder maxConnections(int count) {
            maxConnections = Sizes.requireRange("The number of connections", count, 1, MAX_CONNECTIONS);
            return this;
        }

        /** Sets how many operations each connection can have outstanding. */
        public Builder sendQueueSize(int size) {
            Sizes.requireCount("A send queue's size", size);
            return set("doca_rdma_set_send_queue_size", rdma -> doca_rdma_set_send_queue_size(rdma, size));
        }

        /** Sets how many receives can be posted. */
        public Builder receiveQueueSize(int size) {
            Sizes.requireCount("A receive queue's size", size);
            return set("doca_rdma_set_recv_queue_size", rdma -> doca_rdma_set_recv_queue_size(rdma, size));
        }

        /** Sets the largest payload of a packet. */
        public Builder mtu(Mtu mtu) {
            int code = mtu.code();
            return set("doca_rdma_set_mtu", rdma -> doca_rdma_set_mtu(rdma, code));
        }

        /** Sets the service level, 0 to 15. */
        public Builder serviceLevel(int level) {
            Sizes.requireRange("A service level", level, 0, 15);
            return set("doca_rdma_set_sl", rdma -> doca_rdma_set_sl(rdma, level));
        }

        /** Sets how often a send is tried again while the peer has posted no receive: 0 to 6, or 7 for no end. */
        public Builder receiverNotReadyRetries(int count) {
            Sizes.requireRange("The number of retries", count, 0, 7);
            return set("doca_rdma_set_rnr_retry_count", rdma -> doca_rdma_set_rnr_retry_count(rdma, (byte) count));
        }

        /** Starts the context. */
        public Rdma start() {
            int most = maxConnections;
            Node reportsTo = Internals.node(completion);
            return Setup.create("Rdma", List.of(Internals.node(port), reportsTo), setup -> {
                MemorySegment rdma = setup.acquire(
                        "doca_rdma_create",
                        out -> doca_rdma_create(
                                Internals.node(port.dpa().device()).pointer(), out),
                        "doca_rdma_destroy",
                        doca_rdma_h::doca_rdma_destroy);
                MemorySegment context = doca_rdma_as_ctx(rdma);
                DocaCtx.putOnDpa(setup, context, port.dpa());
                setters.forEach((function, setter) -> setup.check(function, setter.applyAsInt(rdma)));
                // A kernel's receive has one buffer.
                setup.check(
                        "doca_rdma_task_receive_set_dst_buf_list_len",
                        doca_rdma_task_receive_set_dst_buf_list_len(rdma, 1));
                setup.check("doca_rdma_set_max_num_connections", doca_rdma_set_max_num_connections(rdma, (short) most));
                setup.check(
                        "doca_rdma_dpa_completion_attach", doca_rdma_dpa_completion_attach(rdma, reportsTo.pointer()));
                DocaCtx.start(setup, context);
                return new Rdma(setup.node(), port, completion, most);
            });
        }
    }
}
