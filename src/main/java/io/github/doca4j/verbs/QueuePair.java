package io.github.doca4j.verbs;

import static io.github.doca4j.raw.doca_uar_h.doca_uar_dpa_create;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_TYPE_RC;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_create;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_get_dpa_handle;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_get_qpn;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_external_datapath_en;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_external_dbr_umem;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_external_uar;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_external_umem;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_pd;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_qp_type;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_receive_dpa_completion;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_receive_max_sges;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_rq_wr;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_send_dpa_completion;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_send_max_sges;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_sq_wr;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_init_attr_set_user_index;
import static java.util.Objects.requireNonNull;

import io.github.doca4j.Resource;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.base.Sizes;
import io.github.doca4j.internal.call.PassedAs;
import io.github.doca4j.internal.context.Context;
import io.github.doca4j.internal.net.Attributes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import io.github.doca4j.raw.doca_uar_h;
import io.github.doca4j.raw.doca_verbs_h;
import io.github.doca4j.rdma.Gid;
import io.github.doca4j.rdma.Mtu;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** A reliable connected queue pair, on which kernels post work requests as a {@code doca_dpa_dev_verbs_qp_t}. */
@PassedAs("doca_dpa_dev_verbs_qp_t")
public final class QueuePair extends Resource {
    /** The states, in the order in which a queue pair goes through them. */
    public enum State {
        /** Nothing may be posted. */
        RESET,
        /** Receives may be posted. */
        INIT,
        /** The peer's requests are served. */
        READY_TO_RECEIVE,
        /** Everything may be posted. */
        READY_TO_SEND,
        /** All work ends with an error completion. */
        ERROR
    }

    private final Node node;
    private final Transitions transitions;
    private final QueuePairDescriptor descriptor;
    private volatile State state = State.RESET;

    private QueuePair(Node node, MemorySegment dpa, Transitions transitions) {
        super(
                node,
                node.query(
                        "doca_verbs_qp_get_dpa_handle", (pair, out) -> doca_verbs_qp_get_dpa_handle(pair, dpa, out)));
        this.node = node;
        this.transitions = transitions;
        descriptor = QueuePairDescriptor.of(
                doca_verbs_qp_get_qpn(node.pointer()), transitions.gid().bytes());
    }

    /** {@return what the peer's queue pair connects to} */
    public QueuePairDescriptor descriptor() {
        return descriptor;
    }

    /** {@return the state that the host last put it in} A failed work request shows only in its completion. */
    public State state() {
        return state;
    }

    /** Takes it from {@code RESET} or {@code INIT} all the way to {@code READY_TO_SEND}. */
    public void connect(QueuePairDescriptor peer) {
        requireNonNull(peer, "peer");
        if (state == State.RESET) {
            toInit();
        }
        toReadyToReceive(peer);
        toReadyToSend();
    }

    /** Takes it from {@code RESET} to {@code INIT}. */
    public void toInit() {
        change(Set.of(State.RESET), State.INIT, transitions::toInit);
    }

    /** Takes it from {@code INIT} to {@code READY_TO_RECEIVE}. */
    public void toReadyToReceive(QueuePairDescriptor peer) {
        requireNonNull(peer, "peer");
        change(Set.of(State.INIT), State.READY_TO_RECEIVE, () -> transitions.toReadyToReceive(peer));
        Context.of(node).notePeer();
    }

    /** Takes it from {@code READY_TO_RECEIVE} to {@code READY_TO_SEND}. */
    public void toReadyToSend() {
        change(Set.of(State.READY_TO_RECEIVE), State.READY_TO_SEND, transitions::toReadyToSend);
    }

    /** Takes it to {@code ERROR} for good, which ends the work that is outstanding. */
    public void toError() {
        change(EnumSet.range(State.INIT, State.READY_TO_SEND), State.ERROR, transitions::toError);
    }

    private void change(Set<State> from, State to, Runnable modify) {
        node.setUp(() -> {
            if (!from.contains(state)) {
                throw new IllegalStateException(this + " cannot go to " + to + ", which follows only " + from
                        + ". The order is " + List.of(State.values()) + ".");
            }
            modify.run();
            state = to;
            return to;
        });
    }

    @Override
    protected String details() {
        return state.toString();
    }

    /** The settings of a queue pair. Its doorbell page and the memory of its rings are set up for it. */
    public static final class Builder {
        private static final int MAX_BYTE = 255;

        private final ProtectionDomain domain;
        private final Completion sendCompletion;
        private Completion receiveCompletion;
        private int sends = 64;
        private int receives = 64;
        private int sendSegments = 1;
        private int receiveSegments = 1;
        private int gidIndex;
        private int userIndex;
        private int receiverNotReadyRetries = 7;
        private Mtu mtu = Mtu.BYTES_1024;
        private Set<Access> access = Set.of();

        Builder(ProtectionDomain domain, Completion completion) {
            this.domain = domain;
            sendCompletion = completion;
            receiveCompletion = completion;
        }

        /** Has receives report to another completion of the same context. */
        public Builder receiveCompletion(Completion completion) {
            domain.requireOwn(completion, completion.dpa());
            receiveCompletion = completion;
            return this;
        }

        /** Sets how many sends can be outstanding, and how many segments each has. The default is 64 of one. */
        public Builder sendQueue(int size, int segments) {
            Sizes.requireRange("The number of segments", segments, 1, MAX_BYTE);
            sends = Sizes.requireCount("A send queue's size", size);
            sendSegments = segments;
            return this;
        }

        /** Sets how many receives can be posted, and how many segments each has. The default is 64 of one. */
        public Builder receiveQueue(int size, int segments) {
            Sizes.requireRange("The number of segments", segments, 1, MAX_BYTE);
            receives = Sizes.requireCount("A receive queue's size", size);
            receiveSegments = segments;
            return this;
        }

        /** Sets what the peer may do, beside sending. The memory must allow it too. */
        public Builder allow(Access... rights) {
            access = Set.copyOf(Arrays.asList(rights));
            return this;
        }

        /** Chooses one of {@link ProtectionDomain#gids()}. The default is 0. */
        public Builder gidIndex(int index) {
            gidIndex = Sizes.requireRange("A GID index", index, 0, MAX_BYTE);
            return this;
        }

        /** Sets what {@code doca_dpa_dev_verbs_qp_get_user_index} returns, below 2<sup>24</sup>. */
        public Builder userIndex(int index) {
            userIndex = Sizes.requireRange("A user index", index, 0, 0xffffff);
            return this;
        }

        /** Sets the largest payload of a packet. The default is 1,024 bytes. */
        public Builder mtu(Mtu size) {
            mtu = requireNonNull(size, "size");
            return this;
        }

        /** Sets how often a send is tried again while the peer has posted no receive: 0 to 6, or 7, the default, for no end. */
        public Builder receiverNotReadyRetries(int count) {
            receiverNotReadyRetries = Sizes.requireRange("The number of retries", count, 0, 7);
            return this;
        }

        /** Creates the queue pair, in the state {@code RESET}. */
        public QueuePair create() {
            Gid gid = Gid.at(domain.device(), gidIndex);
            MemorySegment dpa = Internals.node(sendCompletion.dpa()).pointer();
            return Setup.create(
                    "QueuePair",
                    List.of(Internals.node(sendCompletion), Internals.node(receiveCompletion), Internals.node(domain)),
                    setup -> create(setup, dpa, gid));
        }

        private QueuePair create(Setup setup, MemorySegment dpa, Gid gid) {
            MemorySegment doorbellPage = setup.acquire(
                    "doca_uar_dpa_create",
                    out -> doca_uar_dpa_create(dpa, out),
                    "doca_uar_destroy",
                    doca_uar_h::doca_uar_destroy);
            MemorySegment rings = QueueMemory.create(
                    setup, dpa, QueueMemory.ringBytes(sends, sendSegments, receives, receiveSegments));
            MemorySegment doorbell = QueueMemory.create(setup, dpa, QueueMemory.DOORBELL_BYTES);
            try (Attributes attributes = new Attributes(
                    setup.node(),
                    "doca_verbs_qp_init_attr",
                    doca_verbs_h::doca_verbs_qp_init_attr_create,
                    doca_verbs_h::doca_verbs_qp_init_attr_destroy)) {
                MemorySegment to = attributes.pointer();
                setup.check(
                        "doca_verbs_qp_init_attr_set_external_datapath_en",
                        doca_verbs_qp_init_attr_set_external_datapath_en(to, (byte) 1));
                setup.check(
                        "doca_verbs_qp_init_attr_set_external_umem",
                        doca_verbs_qp_init_attr_set_external_umem(to, rings, 0));
                setup.check(
                        "doca_verbs_qp_init_attr_set_external_dbr_umem",
                        doca_verbs_qp_init_attr_set_external_dbr_umem(to, doorbell, 0));
                setup.check(
                        "doca_verbs_qp_init_attr_set_external_uar",
                        doca_verbs_qp_init_attr_set_external_uar(to, doorbellPage));
                describeQueues(setup, to);
                setup.acquire(
                        "doca_verbs_qp_create",
                        out -> doca_verbs_qp_create(
                                Internals.node(domain.context()).pointer(), to, out),
                        "doca_verbs_qp_destroy",
                        doca_verbs_h::doca_verbs_qp_destroy);
            }
            return new QueuePair(
                    setup.node(),
                    dpa,
                    new Transitions(setup.node(), domain.context(), gid, access, mtu, receiverNotReadyRetries));
        }

        private void describeQueues(Setup setup, MemorySegment to) {
            setup.check(
                    "doca_verbs_qp_init_attr_set_pd",
                    doca_verbs_qp_init_attr_set_pd(to, Internals.node(domain).pointer()));
            setup.check(
                    "doca_verbs_qp_init_attr_set_qp_type",
                    doca_verbs_qp_init_attr_set_qp_type(to, DOCA_VERBS_QP_TYPE_RC()));
            setup.check(
                    "doca_verbs_qp_init_attr_set_user_index", doca_verbs_qp_init_attr_set_user_index(to, userIndex));
            setup.check("doca_verbs_qp_init_attr_set_sq_wr", doca_verbs_qp_init_attr_set_sq_wr(to, sends));
            setup.check("doca_verbs_qp_init_attr_set_rq_wr", doca_verbs_qp_init_attr_set_rq_wr(to, receives));
            setup.check(
                    "doca_verbs_qp_init_attr_set_send_max_sges",
                    doca_verbs_qp_init_attr_set_send_max_sges(to, sendSegments));
            setup.check(
                    "doca_verbs_qp_init_attr_set_receive_max_sges",
                    doca_verbs_qp_init_attr_set_receive_max_sges(to, receiveSegments));
            setup.check(
                    "doca_verbs_qp_init_attr_set_send_dpa_completion",
                    doca_verbs_qp_init_attr_set_send_dpa_completion(
                            to, Internals.node(sendCompletion).pointer()));
            setup.check(
                    "doca_verbs_qp_init_attr_set_receive_dpa_completion",
                    doca_verbs_qp_init_attr_set_receive_dpa_completion(
                            to, Internals.node(receiveCompletion).pointer()));
        }
    }
}
