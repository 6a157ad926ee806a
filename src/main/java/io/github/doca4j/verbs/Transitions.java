package io.github.doca4j.verbs;

import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_ADDR_TYPE_IPv4;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_ADDR_TYPE_IPv6;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATOMIC_MODE_IB_SPEC;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATOMIC_MODE_NONE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ACK_TIMEOUT;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_AH_ATTR;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_READ;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_WRITE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ATOMIC_MODE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_DEST_QP_NUM;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_MAX_DEST_RD_ATOMIC;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_MAX_QP_RD_ATOMIC;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_MIN_RNR_TIMER;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_NEXT_STATE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_PATH_MTU;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_PKEY_INDEX;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_PORT_NUM;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_RETRY_CNT;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_RNR_RETRY;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_RQ_PSN;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_SQ_PSN;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_STATE_ERR;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_STATE_INIT;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_STATE_RTR;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_STATE_RTS;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_ah_attr_create;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_ah_attr_set_addr_type;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_ah_attr_set_gid;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_ah_attr_set_hop_limit;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_ah_attr_set_sgid_index;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_ack_timeout;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_ah_attr;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_allow_remote_read;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_allow_remote_write;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_atomic_mode;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_dest_qp_num;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_max_dest_rd_atomic;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_max_rd_atomic;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_min_rnr_timer;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_next_state;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_path_mtu;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_port_num;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_retry_cnt;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_rnr_retry;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_rq_psn;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_sq_psn;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_modify;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.github.doca4j.Backend;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.internal.net.Attributes;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.raw.doca_verbs_h;
import io.github.doca4j.rdma.Gid;
import io.github.doca4j.rdma.Mtu;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.ToIntFunction;

/** The attributes that each change of a queue pair's state takes. For the holder of the node's locks. */
record Transitions(Node node, VerbsContext context, Gid gid, Set<Access> access, Mtu mtu, int receiverNotReadyRetries) {
    private static final short PORT = 1;
    private static final byte HOP_LIMIT = (byte) 255;
    /** 4.096 microseconds times two to this power: 67 ms. */
    private static final short ACK_TIMEOUT = 14;

    private static final short RETRIES = 7;
    /** The shortest wait before a send is tried again. */
    private static final short RECEIVER_NOT_READY_TIMER = 1;

    /** How many reads and atomics can be outstanding in each direction. Any device and any peer allow one. */
    private static final byte READS_IN_FLIGHT = 1;

    void toInit() {
        modify(DOCA_VERBS_QP_STATE_INIT(), to -> {
            node.check(
                    "doca_verbs_qp_attr_set_allow_remote_write",
                    doca_verbs_qp_attr_set_allow_remote_write(to, access.contains(Access.REMOTE_WRITE) ? 1 : 0));
            node.check(
                    "doca_verbs_qp_attr_set_allow_remote_read",
                    doca_verbs_qp_attr_set_allow_remote_read(to, access.contains(Access.REMOTE_READ) ? 1 : 0));
            node.check("doca_verbs_qp_attr_set_port_num", doca_verbs_qp_attr_set_port_num(to, PORT));
            return DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_WRITE()
                    | DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_READ()
                    | DOCA_VERBS_QP_ATTR_PKEY_INDEX()
                    | DOCA_VERBS_QP_ATTR_PORT_NUM()
                    | setAtomicMode(to);
        });
    }

    /** Later releases require a mode also of a queue pair that serves no atomics. */
    private int setAtomicMode(MemorySegment to) {
        int mode = access.contains(Access.REMOTE_ATOMIC)
                ? DOCA_VERBS_QP_ATOMIC_MODE_IB_SPEC()
                : DOCA_VERBS_QP_ATOMIC_MODE_NONE();
        return setIfKnown(
                "doca_verbs_qp_attr_set_atomic_mode",
                () -> doca_verbs_qp_attr_set_atomic_mode(to, mode),
                DOCA_VERBS_QP_ATTR_ATOMIC_MODE());
    }

    /** {@return the attribute's mask, or 0 on a release that has no setter for it and so cannot require it} */
    private int setIfKnown(String function, IntSupplier setter, int mask) {
        if (!Backend.current().has(function)) {
            return 0;
        }
        node.check(function, setter.getAsInt());
        return mask;
    }

    void toReadyToReceive(QueuePairDescriptor peer) {
        int addressType = gid.address() instanceof java.net.Inet4Address
                ? DOCA_VERBS_ADDR_TYPE_IPv4()
                : DOCA_VERBS_ADDR_TYPE_IPv6();
        try (Arena arena = Arena.ofConfined();
                Attributes path = new Attributes(
                        node,
                        "doca_verbs_ah_attr",
                        out -> doca_verbs_ah_attr_create(Internals.node(context).pointer(), out),
                        doca_verbs_h::doca_verbs_ah_attr_destroy)) {
            MemorySegment address = path.pointer();
            node.check("doca_verbs_ah_attr_set_addr_type", doca_verbs_ah_attr_set_addr_type(address, addressType));
            node.check("doca_verbs_ah_attr_set_sgid_index", doca_verbs_ah_attr_set_sgid_index(address, (byte)
                    gid.index()));
            node.check("doca_verbs_ah_attr_set_hop_limit", doca_verbs_ah_attr_set_hop_limit(address, HOP_LIMIT));
            node.check(
                    "doca_verbs_ah_attr_set_gid",
                    doca_verbs_ah_attr_set_gid(address, arena.allocateFrom(JAVA_BYTE, peer.gid())));
            modify(DOCA_VERBS_QP_STATE_RTR(), to -> {
                node.check("doca_verbs_qp_attr_set_rq_psn", doca_verbs_qp_attr_set_rq_psn(to, 0));
                node.check("doca_verbs_qp_attr_set_dest_qp_num", doca_verbs_qp_attr_set_dest_qp_num(to, peer.number()));
                node.check(
                        "doca_verbs_qp_attr_set_min_rnr_timer",
                        doca_verbs_qp_attr_set_min_rnr_timer(to, RECEIVER_NOT_READY_TIMER));
                node.check("doca_verbs_qp_attr_set_path_mtu", doca_verbs_qp_attr_set_path_mtu(to, mtu.code()));
                node.check("doca_verbs_qp_attr_set_ah_attr", doca_verbs_qp_attr_set_ah_attr(to, address));
                return DOCA_VERBS_QP_ATTR_RQ_PSN()
                        | DOCA_VERBS_QP_ATTR_DEST_QP_NUM()
                        | DOCA_VERBS_QP_ATTR_MIN_RNR_TIMER()
                        | DOCA_VERBS_QP_ATTR_PATH_MTU()
                        | DOCA_VERBS_QP_ATTR_AH_ATTR()
                        | setIfKnown(
                                "doca_verbs_qp_attr_set_max_dest_rd_atomic",
                                () -> doca_verbs_qp_attr_set_max_dest_rd_atomic(to, READS_IN_FLIGHT),
                                DOCA_VERBS_QP_ATTR_MAX_DEST_RD_ATOMIC());
            });
        }
    }

    void toReadyToSend() {
        modify(DOCA_VERBS_QP_STATE_RTS(), to -> {
            node.check("doca_verbs_qp_attr_set_sq_psn", doca_verbs_qp_attr_set_sq_psn(to, 0));
            node.check("doca_verbs_qp_attr_set_ack_timeout", doca_verbs_qp_attr_set_ack_timeout(to, ACK_TIMEOUT));
            node.check("doca_verbs_qp_attr_set_retry_cnt", doca_verbs_qp_attr_set_retry_cnt(to, RETRIES));
            node.check("doca_verbs_qp_attr_set_rnr_retry", doca_verbs_qp_attr_set_rnr_retry(to, (short)
                    receiverNotReadyRetries));
            return DOCA_VERBS_QP_ATTR_SQ_PSN()
                    | DOCA_VERBS_QP_ATTR_ACK_TIMEOUT()
                    | DOCA_VERBS_QP_ATTR_RETRY_CNT()
                    | DOCA_VERBS_QP_ATTR_RNR_RETRY()
                    | setIfKnown(
                            "doca_verbs_qp_attr_set_max_rd_atomic",
                            () -> doca_verbs_qp_attr_set_max_rd_atomic(to, READS_IN_FLIGHT),
                            DOCA_VERBS_QP_ATTR_MAX_QP_RD_ATOMIC());
        });
    }

    void toError() {
        modify(DOCA_VERBS_QP_STATE_ERR(), _ -> 0);
    }

    /** The function sets attributes, and returns their mask. */
    private void modify(int state, ToIntFunction<MemorySegment> fill) {
        try (Attributes attributes = new Attributes(
                node,
                "doca_verbs_qp_attr",
                doca_verbs_h::doca_verbs_qp_attr_create,
                doca_verbs_h::doca_verbs_qp_attr_destroy)) {
            MemorySegment to = attributes.pointer();
            node.check("doca_verbs_qp_attr_set_next_state", doca_verbs_qp_attr_set_next_state(to, state));
            int mask = DOCA_VERBS_QP_ATTR_NEXT_STATE() | fill.applyAsInt(to);
            node.check("doca_verbs_qp_modify", doca_verbs_qp_modify(node.pointer(), to, mask));
        }
    }
}
