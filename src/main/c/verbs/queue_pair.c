#include "core/call/log.h"
#include "verbs.h"

#define ATTR(name) DOCA_VERBS_QP_ATTR_##name
/* From rdma-core's mlx5 definitions. */
#define SEGMENT_BYTES 16
#define SEND_BLOCK_BYTES 64
#define DOORBELL_RECORD_BYTES 8
#define SAFE_DOORBELL_BYTES 4096
#define DEPTH_WITH_SMALL_DOORBELL 4

struct doca_verbs_qp {
    struct emu_object object;
    struct emu_endpoint endpoint;
    struct emu_receives receives;
    uint32_t send_segments, receive_segments;
    bool signals_all;
};

static void flush_receives(struct doca_verbs_qp *qp) {
    while (qp->endpoint.state == EMU_FAILED && qp->receives.used < qp->receives.committed)
        emu_report_receive(&qp->endpoint,
                           (struct emu_element){.type = EMU_RECEIVE_ERROR, .syndrome = EMU_SYNDROME_FLUSHED});
}

/* Returns the number of requests so far, or 0 if this one is refused. */
static uint64_t post(struct doca_verbs_qp *qp, bool is_send, struct emu_work work) {
    static const char *const states[] = {"RST", "INIT", "RTR"};
    if (qp->endpoint.state < (is_send ? EMU_READY_TO_SEND : EMU_INIT)) {
        emu_violation("kernel", "a %s was posted on a queue pair in state %s", is_send ? "send" : "receive",
                      states[qp->endpoint.state]);
        return 0;
    }
    if (work.segment_count > (is_send ? qp->send_segments : qp->receive_segments))
        return 0;
    work.signaled |= qp->signals_all;
    if (is_send)
        return emu_endpoint_post(&qp->endpoint, &work) ? qp->endpoint.posted : 0;
    return emu_receives_post(&qp->receives, &work) ? qp->receives.posted : 0;
}

static void report_status(const void *object, const struct doca_dpa *base, const struct emu_status *status) {
    const struct doca_verbs_qp *qp = object;
    if (qp->endpoint.dpa == NULL || qp->endpoint.dpa->base != base)
        return;
    emu_endpoint_status(&qp->endpoint, status);
    emu_receives_status(&qp->receives, status);
}

static const char *serve(void *object, struct emu_message *request) {
    struct doca_verbs_qp *qp = object;
    const char *broken_rule = emu_check_selected(qp->endpoint.dpa, request);
    if (broken_rule)
        return broken_rule;
    switch (request->op) {
    case EMU_POST_SEND:
    case EMU_POST_RECEIVE:
        request->arg[0] = post(qp, request->op == EMU_POST_SEND, *(const struct emu_work *)request->data);
        return NULL;
    case EMU_COMMIT_SEND:
        emu_endpoint_flush(&qp->endpoint);
        return NULL;
    case EMU_COMMIT_RECEIVE:
        emu_receives_commit(&qp->receives);
        flush_receives(qp);
        return NULL;
    case EMU_QUERY:
        request->arg[0] = request->arg[2] == EMU_FACT_NUMBER ? qp->endpoint.number : qp->endpoint.user_data;
        return NULL;
    default:
        return "the handle is a queue pair";
    }
}

static doca_error_t check_memory(const struct doca_verbs_qp_init_attr *attr) {
    if (attr->dpa) {
        EMU_REQUIRE(!attr->queues && !attr->doorbell_record && !attr->external_uar, INVALID_VALUE,
                    "a DPA context rules out external memory and an external UAR");
        return emu_check_live(attr->dpa, EMU_DPA);
    }
    EMU_LIVE(attr->queues, EMU_UMEM);
    EMU_LIVE(attr->doorbell_record, EMU_UMEM);
    EMU_LIVE(attr->external_uar, EMU_UAR);
    /* A send holds a control segment, a remote address and an atomic's operands before its data segments. */
    uint64_t send_bytes = emu_power_of_two((3 + attr->send_max_sges) * SEGMENT_BYTES);
    uint64_t receive_bytes = emu_power_of_two(attr->receive_max_sges) * SEGMENT_BYTES;
    uint64_t needed = emu_power_of_two(attr->sq_wr) * (send_bytes < SEND_BLOCK_BYTES ? SEND_BLOCK_BYTES : send_bytes) +
                      emu_power_of_two(attr->rq_wr) * receive_bytes;
    EMU_FORBID(attr->queues_offset + needed > attr->queues->size ||
                   attr->doorbell_record_offset + DOORBELL_RECORD_BYTES > attr->doorbell_record->size,
               INVALID_VALUE, "a umem is too small: the queues take %lu bytes", needed);
    if (attr->doorbell_record->size < SAFE_DOORBELL_BYTES && attr->rq_wr > DEPTH_WITH_SMALL_DOORBELL)
        emu_warn("doubt",
                 "the doorbell's umem is smaller than 4,096 bytes. NVIDIA's sample has such a one with 4 receives, "
                 "but with more, one user saw the first post fault. Give it 4,096 bytes.");
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_qp_create(struct doca_verbs_context *context, struct doca_verbs_qp_init_attr *attr,
                                  struct doca_verbs_qp **out) {
    EMU_CALL(context, EMU_VERBS_CONTEXT);
    EMU_LIVE(attr, EMU_QP_INIT_ATTR);
    EMU_LIVE(attr->pd, EMU_PD);
    EMU_LIVE(attr->send_dpa_completion, EMU_COMPLETION);
    EMU_LIVE(attr->receive_dpa_completion, EMU_COMPLETION);
    SAME_CONTEXT(attr->send_dpa_completion, attr->receive_dpa_completion);
    struct doca_dpa *dpa = attr->send_dpa_completion->dpa;
    EMU_REQUIRE(attr->qp_type == DOCA_VERBS_QP_TYPE_RC && attr->external_datapath_en, NOT_SUPPORTED,
                "the emulator has only reliable queue pairs with an external datapath");
    EMU_REQUIRE(emu_has_rdma(&context->function), NOT_SUPPORTED, "on the Arm side RDMA needs an SF");
    EMU_REQUIRE(attr->pd->context == context && dpa->dev->domain == &attr->pd->object, INVALID_VALUE,
                "the DPA context is not on the device of the protection domain");
    EMU_REQUIRE(attr->sq_wr <= EMU_MAX_QUEUE_DEPTH && attr->rq_wr <= EMU_MAX_QUEUE_DEPTH &&
                    attr->send_max_sges <= EMU_MAX_SEGMENTS && attr->receive_max_sges <= EMU_MAX_SEGMENTS,
                INVALID_VALUE, "a queue has at most %d requests of %d segments", EMU_MAX_QUEUE_DEPTH, EMU_MAX_SEGMENTS);
    EMU_TRY(check_memory(attr));
    EMU_NEW(out, EMU_QP);
    struct doca_verbs_qp *qp = *out;
    qp->object.serve = serve;
    qp->object.report_status = report_status;
    qp->send_segments = attr->send_max_sges;
    qp->receive_segments = attr->receive_max_sges;
    qp->signals_all = attr->sq_sig_all;
    qp->receives.size = emu_power_of_two(attr->rq_wr);
    qp->receives.entries = emu_alloc(qp->receives.size * sizeof(*qp->receives.entries));
    qp->endpoint = (struct emu_endpoint){
        .dev = dpa->dev,
        .depth = emu_power_of_two(attr->sq_wr),
        .receives = &qp->receives,
        .dpa = dpa,
        .send_completion = attr->send_dpa_completion,
        .receive_completion = attr->receive_dpa_completion,
        .user_data = attr->user_index,
    };
    emu_endpoint_open(&qp->endpoint);
    const void *needs[] = {attr->pd,     attr->send_dpa_completion, attr->receive_dpa_completion,
                           attr->queues, attr->doorbell_record,     attr->external_uar};
    for (size_t i = 0; i < sizeof(needs) / sizeof(*needs); i++)
        emu_need(qp, needs[i]);
    return DOCA_SUCCESS;
}

static doca_error_t set_peer(struct emu_endpoint *endpoint, const struct doca_verbs_qp_attr *attr) {
    const struct doca_verbs_ah_attr *address = attr->ah_attr;
    EMU_LIVE(address, EMU_AH_ATTR);
    EMU_REQUIRE(address->sgid_index < EMU_GID_COUNT, INVALID_VALUE, "the device has no GID %u", address->sgid_index);
    uint32_t own_host;
    EMU_TRY(emu_fabric_join(&own_host));
    endpoint->gid_index = address->sgid_index;
    endpoint->peer_gid_index = emu_parse_gid(address->gid.raw, &endpoint->peer_host);
    endpoint->peer_number = attr->dest_qp_num;
    return DOCA_SUCCESS;
}

/* DOCA's own sample for 3.3 still leaves these out. */
static doca_error_t check_later_attributes(const struct emu_endpoint *endpoint, enum emu_state next, int mask) {
    static const struct {
        int bit;
        const char *state, *attribute;
    } required[EMU_FAILED + 1] = {
        [EMU_INIT] = {ATTR(ATOMIC_MODE), "INIT", "the atomic mode"},
        [EMU_READY_TO_RECEIVE] = {ATTR(MAX_DEST_RD_ATOMIC), "RTR", "max_dest_rd_atomic"},
        [EMU_READY_TO_SEND] = {ATTR(MAX_QP_RD_ATOMIC), "RTS", "max_rd_atomic"},
    };
    EMU_HAZARD_IF(EMU_RELEASE_NUMBER > 303 && (required[next].bit & ~mask), is_strict(endpoint->dpa), INVALID_VALUE,
                  "after DOCA 3.3, the step to %s requires %s. Set it, and add it to the mask.", required[next].state,
                  required[next].attribute);
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_qp_modify(struct doca_verbs_qp *qp, struct doca_verbs_qp_attr *attr, int mask) {
    static const int required[] = {
        [EMU_RESET] = ATTR(NEXT_STATE),
        [EMU_INIT] =
            ATTR(NEXT_STATE) | ATTR(ALLOW_REMOTE_WRITE) | ATTR(ALLOW_REMOTE_READ) | ATTR(PKEY_INDEX) | ATTR(PORT_NUM),
        [EMU_READY_TO_RECEIVE] =
            ATTR(NEXT_STATE) | ATTR(RQ_PSN) | ATTR(DEST_QP_NUM) | ATTR(MIN_RNR_TIMER) | ATTR(PATH_MTU) | ATTR(AH_ATTR),
        [EMU_READY_TO_SEND] = ATTR(NEXT_STATE) | ATTR(SQ_PSN) | ATTR(ACK_TIMEOUT) | ATTR(RETRY_CNT) | ATTR(RNR_RETRY),
        [EMU_FAILED] = ATTR(NEXT_STATE),
    };
    EMU_CALL(qp, EMU_QP);
    EMU_LIVE(attr, EMU_QP_ATTR);
    struct emu_endpoint *endpoint = &qp->endpoint;
    enum emu_state next = (enum emu_state)attr->next_state;
    EMU_REQUIRE(next == EMU_RESET || next == EMU_FAILED || (next < EMU_FAILED && next == endpoint->state + 1),
                INVALID_VALUE, "a queue pair goes from RST to INIT, RTR and RTS, one step at a time; it is in state %d",
                endpoint->state);
    EMU_REQUIRE((mask & required[next]) == required[next], INVALID_VALUE, "the mask lacks %#x", required[next] & ~mask);
    EMU_TRY(check_later_attributes(endpoint, next, mask));
    if (next == EMU_INIT) {
        EMU_REQUIRE(attr->port_num == 1, INVALID_VALUE, "a function has only port 1");
        endpoint->remote_access = (attr->allow_remote_write ? DOCA_ACCESS_FLAG_RDMA_WRITE : 0) |
                                  (attr->allow_remote_read ? DOCA_ACCESS_FLAG_RDMA_READ : 0) |
                                  (mask & ATTR(ATOMIC_MODE) && attr->atomic_mode ? DOCA_ACCESS_FLAG_RDMA_ATOMIC : 0);
    } else if (next == EMU_READY_TO_RECEIVE) {
        EMU_TRY(set_peer(endpoint, attr));
    } else if (next == EMU_READY_TO_SEND) {
        endpoint->no_receive_retries = attr->rnr_retry;
    } else if (next == EMU_RESET) {
        emu_endpoint_drop_sends(endpoint);
        qp->receives.used = qp->receives.committed = qp->receives.posted;
    } else {
        emu_endpoint_fail(endpoint);
        flush_receives(qp);
    }
    endpoint->state = next;
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_qp_destroy(struct doca_verbs_qp *qp) {
    EMU_CALL(qp, EMU_QP);
    emu_endpoint_close(&qp->endpoint);
    free(qp->receives.entries);
    return emu_object_destroy(qp);
}

uint32_t doca_verbs_qp_get_qpn(const struct doca_verbs_qp *qp) {
    return qp->endpoint.number;
}

doca_error_t doca_verbs_qp_get_dpa_handle(struct doca_verbs_qp *qp, struct doca_dpa *dpa_ctx,
                                          doca_dpa_dev_verbs_qp_t *handle) {
    EMU_CALL(qp, EMU_QP);
    EMU_REQUIRE(dpa_ctx == qp->endpoint.dpa, INVALID_VALUE, "the queue pair is of another context");
    EMU_RETURN(handle, emu_handle_of(qp));
}
