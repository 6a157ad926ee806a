package io.github.doca4j.probe;

import static io.github.doca4j.probe.Raw.pointer;
import static io.github.doca4j.raw.doca_uar_h.doca_uar_dpa_create;
import static io.github.doca4j.raw.doca_umem_h.doca_umem_dpa_create;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_ETH_RQ_STATE_ERR;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_READ;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_WRITE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_ATOMIC_MODE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_NEXT_STATE;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_PKEY_INDEX;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_ATTR_PORT_NUM;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_STATE_INIT;
import static io.github.doca4j.raw.doca_verbs_h.DOCA_VERBS_QP_TYPE_RC;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_rq_init_attr_get_state;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_rq_query;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_create;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_get_dpa_handle;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_dpa;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_dpa_completion;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_external_datapath_en;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_max_sges;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_pd;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_queue_id;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_eth_sq_init_attr_set_wr_num;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_next_state;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_attr_set_port_num;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_create;
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_get_dpa_handle;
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
import static io.github.doca4j.raw.doca_verbs_h.doca_verbs_qp_modify;

import io.github.doca4j.Device;
import io.github.doca4j.DocaException;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.dpa.Access;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.internal.net.Permissions;
import io.github.doca4j.internal.sdk.Out;
import io.github.doca4j.packets.ReceiveQueue;
import io.github.doca4j.raw.doca_uar_h;
import io.github.doca4j.raw.doca_umem_h;
import io.github.doca4j.raw.doca_verbs_h;
import io.github.doca4j.verbs.ProtectionDomain;
import io.github.doca4j.verbs.VerbsContext;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/** Verbs queues with settings that the binding does not offer, in a protection domain of their own. */
final class RawQueues {
    /** No queue of the binding's has it in any check. */
    private static final short QUEUE_ID = 100;

    private static final int COMPLETION_SIZE = 128;
    /** It holds the rings of a queue pair as deep as the completion. */
    private static final int RING_BYTES = 16 << 10;

    final Dpa dpa;
    final Completion completion;
    private final Lab lab;
    private final ProtectionDomain domain;

    RawQueues(Lab lab, Device device, DpaApp app) {
        this.lab = lab;
        domain = VerbsContext.open(device).newProtectionDomain();
        dpa = domain.startDpa(app);
        completion = Completion.polled(dpa, COMPLETION_SIZE);
    }

    private static MemorySegment create(
            Lab lab, String type, ToIntFunction<MemorySegment> create, ToIntFunction<MemorySegment> destroy) {
        MemorySegment object = Out.pointer(type + "_create", create);
        lab.onClose(() -> check(type + "_destroy", destroy.applyAsInt(object)));
        return object;
    }

    private static void check(String step, int... codes) {
        if (Arrays.stream(codes).anyMatch(code -> code != 0)) {
            throw new DocaException(
                    step + " gave " + Arrays.stream(codes).mapToObj(Raw::name).toList());
        }
    }

    /** {@return the handle of a send queue}, for which Flow is not started */
    long sendQueue(int depth, int segments) {
        MemorySegment settings = create(
                lab,
                "doca_verbs_eth_sq_init_attr",
                doca_verbs_h::doca_verbs_eth_sq_init_attr_create,
                doca_verbs_h::doca_verbs_eth_sq_init_attr_destroy);
        check(
                "the setters of a send queue",
                doca_verbs_eth_sq_init_attr_set_pd(settings, pointer(domain)),
                doca_verbs_eth_sq_init_attr_set_wr_num(settings, depth),
                doca_verbs_eth_sq_init_attr_set_max_sges(settings, segments),
                doca_verbs_eth_sq_init_attr_set_queue_id(settings, QUEUE_ID),
                doca_verbs_eth_sq_init_attr_set_dpa(settings, pointer(dpa)),
                doca_verbs_eth_sq_init_attr_set_dpa_completion(settings, pointer(completion)),
                doca_verbs_eth_sq_init_attr_set_external_datapath_en(settings, (byte) 1));
        MemorySegment queue = create(
                lab,
                "doca_verbs_eth_sq",
                out -> doca_verbs_eth_sq_create(pointer(domain.context()), settings, out),
                doca_verbs_h::doca_verbs_eth_sq_destroy);
        return Out.value(
                "doca_verbs_eth_sq_get_dpa_handle", out -> doca_verbs_eth_sq_get_dpa_handle(queue, pointer(dpa), out));
    }

    static boolean isInError(Lab lab, ReceiveQueue queue) {
        MemorySegment settings = create(
                lab,
                "doca_verbs_eth_rq_init_attr",
                doca_verbs_h::doca_verbs_eth_rq_init_attr_create,
                doca_verbs_h::doca_verbs_eth_rq_init_attr_destroy);
        check("doca_verbs_eth_rq_query", doca_verbs_eth_rq_query(pointer(queue), settings));
        return doca_verbs_eth_rq_init_attr_get_state(settings) == DOCA_VERBS_ETH_RQ_STATE_ERR();
    }

    private MemorySegment umem(int bytes) {
        long address = dpa.upload(new byte[bytes]).address();
        int access = Permissions.mask(List.of(Access.REMOTE_READ, Access.REMOTE_WRITE, Access.REMOTE_ATOMIC));
        return create(
                lab,
                "doca_umem",
                out -> doca_umem_dpa_create(pointer(dpa), address, bytes, access, out),
                doca_umem_h::doca_umem_destroy);
    }

    /** {@return the handle of a queue pair in the state INIT}, where it takes receives */
    long queuePair(int depth, int doorbellBytes) {
        MemorySegment page =
                create(lab, "doca_uar", out -> doca_uar_dpa_create(pointer(dpa), out), doca_uar_h::doca_uar_destroy);
        MemorySegment settings = create(
                lab,
                "doca_verbs_qp_init_attr",
                doca_verbs_h::doca_verbs_qp_init_attr_create,
                doca_verbs_h::doca_verbs_qp_init_attr_destroy);
        check(
                "the setters of a queue pair",
                doca_verbs_qp_init_attr_set_external_datapath_en(settings, (byte) 1),
                doca_verbs_qp_init_attr_set_external_umem(settings, umem(RING_BYTES), 0),
                doca_verbs_qp_init_attr_set_external_dbr_umem(settings, umem(doorbellBytes), 0),
                doca_verbs_qp_init_attr_set_external_uar(settings, page),
                doca_verbs_qp_init_attr_set_pd(settings, pointer(domain)),
                doca_verbs_qp_init_attr_set_qp_type(settings, DOCA_VERBS_QP_TYPE_RC()),
                doca_verbs_qp_init_attr_set_sq_wr(settings, depth),
                doca_verbs_qp_init_attr_set_rq_wr(settings, depth),
                doca_verbs_qp_init_attr_set_send_max_sges(settings, 1),
                doca_verbs_qp_init_attr_set_receive_max_sges(settings, 1),
                doca_verbs_qp_init_attr_set_send_dpa_completion(settings, pointer(completion)),
                doca_verbs_qp_init_attr_set_receive_dpa_completion(settings, pointer(completion)));
        MemorySegment pair = create(
                lab,
                "doca_verbs_qp",
                out -> doca_verbs_qp_create(pointer(domain.context()), settings, out),
                doca_verbs_h::doca_verbs_qp_destroy);
        initialise(pair);
        return Out.value("doca_verbs_qp_get_dpa_handle", out -> doca_verbs_qp_get_dpa_handle(pair, pointer(dpa), out));
    }

    /** The attributes that are not set here may stay 0. */
    private void initialise(MemorySegment pair) {
        MemorySegment step = create(
                lab,
                "doca_verbs_qp_attr",
                doca_verbs_h::doca_verbs_qp_attr_create,
                doca_verbs_h::doca_verbs_qp_attr_destroy);
        int mask = DOCA_VERBS_QP_ATTR_NEXT_STATE()
                | DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_WRITE()
                | DOCA_VERBS_QP_ATTR_ALLOW_REMOTE_READ()
                | DOCA_VERBS_QP_ATTR_ATOMIC_MODE()
                | DOCA_VERBS_QP_ATTR_PKEY_INDEX()
                | DOCA_VERBS_QP_ATTR_PORT_NUM();
        check(
                "the step to INIT",
                doca_verbs_qp_attr_set_next_state(step, DOCA_VERBS_QP_STATE_INIT()),
                doca_verbs_qp_attr_set_port_num(step, (short) 1),
                doca_verbs_qp_modify(pair, step, mask));
    }
}
