package io.github.doca4j.rdma;

import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_as_ctx;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_dpa_completion_attach;
import static io.github.doca4j.raw.doca_rdma_h.doca_rdma_set_recv_queue_size;

import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.net.DocaCtx;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_rdma_h;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * An RDMA context whose work kernels post, as a {@code doca_dpa_dev_rdma_t}. Its connections share one receive queue
 * and one {@link Completion}. A failed operation gives an error completion, and ends its connection.
 */
@PassedAs("doca_dpa_dev_rdma_t")
public final class Rdma extends Resource {
    private final RdmaPort port;
    private final Completion completion;
    private final Connections connections;

    private Rdma(Node node, RdmaPort port, Completion completion, int maxConnections) {
        super(node, node.query("doca_rdma_get_dpa_handle", doca_rdma_h::doca_rdma_get_dpa_handle));
        this.port = port;
        this.completion = completion;
        connections = new Connections(node, maxConnections);
    }

    /** Creates one end of a connection, to be joined to a peer's. */
    public RdmaConnection newConnection() {
        return connections.add();
    }

    /** {@return its connections, oldest first} */
    public List<RdmaConnection> connections() {
        return connections.list();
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
        return connections.toString();
    }

    /** The settings of an RDMA context. What is not set keeps DOCA's default. */
    public static final class Builder {
        private final RdmaPort port;
        private final Completion completion;
        private final ContextSettings settings;

        Builder(RdmaPort port, Completion completion) {
            this.port = port;
            this.completion = completion;
            settings = new ContextSettings(port.dpa().device());
        }

        /** Sets what peers may do, beside sending. The memory must allow it too, and signals need {@link Access#REMOTE_WRITE} and {@link Access#REMOTE_ATOMIC}. */
        public Builder allow(Access... access) {
            settings.allow(access);
            return this;
        }

        /** Chooses one of {@link RdmaPort#gids()}. */
        public Builder gidIndex(int index) {
            settings.gidIndex(index);
            return this;
        }

        /** Sets how many connections it can have. The default is one. */
        public Builder maxConnections(int count) {
            settings.maxConnections(count);
            return this;
        }

        /** Sets how many operations each connection can have outstanding. */
        public Builder sendQueueSize(int size) {
            settings.sendQueueSize(size);
            return this;
        }

        /** Sets how many receives can be posted. */
        public Builder receiveQueueSize(int size) {
            Sizes.requireCount("A receive queue's size", size);
            settings.set("doca_rdma_set_recv_queue_size", rdma -> doca_rdma_set_recv_queue_size(rdma, size));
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
        public Rdma start() {
            Node reportsTo = Internals.node(completion);
            return Setup.create("Rdma", List.of(Internals.node(port), reportsTo), setup -> {
                MemorySegment rdma = settings.create(setup, context -> DocaCtx.putOnDpa(setup, context, port.dpa()));
                setup.check(
                        "doca_rdma_dpa_completion_attach", doca_rdma_dpa_completion_attach(rdma, reportsTo.pointer()));
                DocaCtx.start(setup, doca_rdma_as_ctx(rdma));
                return new Rdma(setup.node(), port, completion, settings.maxConnections());
            });
        }
    }
}
