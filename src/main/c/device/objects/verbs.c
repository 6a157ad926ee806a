/* A kernel's verbs calls, which the host's queue pairs carry out. */
#include <dpaintrin.h>

#include "device/base/death.h"
#include "host_object.h"
#include "work_request.h"

#define DEFINE_ACCESSORS(request, name, field, type)                                                                   \
    void doca_dpa_dev_verbs_##request##_set_##name(struct doca_dpa_dev_verbs_##request *opaque, type value) {          \
        ((struct request *)opaque)->field = value;                                                                     \
    }                                                                                                                  \
    type doca_dpa_dev_verbs_##request##_get_##name(struct doca_dpa_dev_verbs_##request *opaque) {                      \
        return ((struct request *)opaque)->field;                                                                      \
    }

DEFINE_ACCESSORS(send_wr, sg_list, sg_list, struct doca_dpa_dev_verbs_sge *)
DEFINE_ACCESSORS(send_wr, sg_num_sge, sg_num_sge, uint32_t)
DEFINE_ACCESSORS(send_wr, opcode, opcode, enum doca_dpa_dev_verbs_send_wr_opcode)
DEFINE_ACCESSORS(send_wr, send_flags, send_flags, unsigned int)
DEFINE_ACCESSORS(send_wr, fence_mode, fence_mode, enum doca_dpa_dev_verbs_send_wr_fm)
DEFINE_ACCESSORS(send_wr, imm_data, imm_data, uint32_t)
DEFINE_ACCESSORS(send_wr, invalidate_rkey, invalidate_rkey, uint32_t)
DEFINE_ACCESSORS(send_wr, rdma_remote_addr, remote_addr, uint64_t)
DEFINE_ACCESSORS(send_wr, rdma_rkey, rkey, uint32_t)
DEFINE_ACCESSORS(send_wr, atomic_remote_addr, remote_addr, uint64_t)
DEFINE_ACCESSORS(send_wr, atomic_rkey, rkey, uint32_t)
DEFINE_ACCESSORS(send_wr, atomic_compare_add, atomic_compare_add, uint64_t)
DEFINE_ACCESSORS(send_wr, atomic_swap, atomic_swap, uint64_t)
DEFINE_ACCESSORS(recv_wr, sg_list, sg_list, struct doca_dpa_dev_verbs_sge *)
DEFINE_ACCESSORS(recv_wr, sg_num_sge, sg_num_sge, uint32_t)

static uint32_t post(enum emu_request op, uint64_t qp, struct emu_work work, const struct doca_dpa_dev_verbs_sge *list,
                     uint32_t count, const char *function) {
    if (count > EMU_MAX_SEGMENTS)
        return 0;
    work.segment_count = copy_segments(work.segments, list, count);
    return (uint32_t)request_object(op, qp, 0, 0, &work, function);
}

uint32_t doca_dpa_dev_verbs_qp_post_send_wr(doca_dpa_dev_verbs_qp_t verbs_qp,
                                            struct doca_dpa_dev_verbs_send_wr *send_wr) {
    const struct send_wr *wr = (const struct send_wr *)send_wr;
    RULE((wr->opcode >= EMU_OP_WRITE && wr->opcode <= EMU_OP_SEND_IMMEDIATE) || wr->opcode == EMU_OP_READ ||
             wr->opcode == EMU_OP_FETCH_ADD,
         "%s: %u is no opcode", __func__, wr->opcode);
    struct emu_work work = {
        .opcode = wr->opcode,
        .signaled = (wr->send_flags & DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED) != 0,
        .immediate = wr->imm_data,
        .remote_key = wr->rkey,
        .remote_address = wr->remote_addr,
        .operand = wr->atomic_compare_add,
    };
    return post(EMU_POST_SEND, verbs_qp, work, wr->sg_list, wr->sg_num_sge, __func__);
}

uint32_t doca_dpa_dev_verbs_qp_post_recv_wr(doca_dpa_dev_verbs_qp_t verbs_qp,
                                            struct doca_dpa_dev_verbs_recv_wr *recv_wr) {
    const struct recv_wr *wr = (const struct recv_wr *)recv_wr;
    return post(EMU_POST_RECEIVE, verbs_qp, (struct emu_work){0}, wr->sg_list, wr->sg_num_sge, __func__);
}

/* The light-weight forms leave the fence to their caller. */
#define DEFINE_COMMIT(name, op, writes_back)                                                                           \
    void doca_dpa_dev_verbs_qp_##name(doca_dpa_dev_verbs_qp_t verbs_qp) {                                              \
        if (writes_back)                                                                                               \
            doca4j_emu_heap_writeback();                                                                               \
        request_object(op, verbs_qp, 0, 0, NULL, __func__);                                                            \
    }

DEFINE_COMMIT(commit_send, EMU_COMMIT_SEND, true)
DEFINE_COMMIT(lw_commit_send, EMU_COMMIT_SEND, false)
DEFINE_COMMIT(commit_recv, EMU_COMMIT_RECEIVE, true)
DEFINE_COMMIT(lw_commit_recv, EMU_COMMIT_RECEIVE, false)

uint32_t doca_dpa_dev_verbs_qp_get_qpn(doca_dpa_dev_verbs_qp_t verbs_qp) {
    return (uint32_t)request_object(EMU_QUERY, verbs_qp, EMU_FACT_NUMBER, 0, NULL, __func__);
}

uint32_t doca_dpa_dev_verbs_qp_get_user_index(doca_dpa_dev_verbs_qp_t verbs_qp) {
    return (uint32_t)request_object(EMU_QUERY, verbs_qp, EMU_FACT_USER_INDEX, 0, NULL, __func__);
}
