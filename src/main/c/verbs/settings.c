/* Contexts, protection domains, and the settings from which queue pairs are made and changed. */
#include <doca_verbs_bridge.h>

#include "verbs.h"

doca_error_t doca_verbs_context_create(struct doca_devinfo *devinfo, uint32_t flags,
                                       struct doca_verbs_context **context) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    EMU_REQUIRE(flags == DOCA_VERBS_CONTEXT_CREATE_FLAGS_NONE, INVALID_VALUE, "unknown flags");
    EMU_NEW(context, EMU_VERBS_CONTEXT);
    (*context)->function = devinfo->function;
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_context_destroy(struct doca_verbs_context *context) {
    EMU_CALL(context, EMU_VERBS_CONTEXT);
    return emu_object_destroy(context);
}

doca_error_t doca_verbs_pd_create(struct doca_verbs_context *context, struct doca_verbs_pd **pd) {
    EMU_CALL(context, EMU_VERBS_CONTEXT);
    EMU_NEW(pd, EMU_PD);
    emu_need(*pd, (*pd)->context = context);
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_pd_destroy(struct doca_verbs_pd *pd) {
    EMU_CALL(pd, EMU_PD);
    return emu_object_destroy(pd);
}

doca_error_t doca_verbs_pd_as_doca_dev(struct doca_verbs_pd *pd, struct doca_dev **dev) {
    EMU_CALL(pd, EMU_PD);
    EMU_RETURN(dev, emu_new_dev(pd->context->function, &pd->object));
}

struct ibv_pd *doca_verbs_bridge_verbs_pd_get_ibv_pd(const struct doca_verbs_pd *pd) {
    EMU_CALL_WITHOUT_STATUS(pd, EMU_PD, NULL);
    return (struct ibv_pd *)pd;
}

EMU_DEFINE_SETTINGS(doca_verbs_qp_init_attr, EMU_QP_INIT_ATTR)
EMU_DEFINE_SETTINGS(doca_verbs_qp_attr, EMU_QP_ATTR)

doca_error_t doca_verbs_ah_attr_create(struct doca_verbs_context *context, struct doca_verbs_ah_attr **attr) {
    EMU_CALL(context, EMU_VERBS_CONTEXT);
    EMU_NEW(attr, EMU_AH_ATTR);
    emu_need(*attr, context);
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_ah_attr_destroy(struct doca_verbs_ah_attr *attr) {
    EMU_CALL(attr, EMU_AH_ATTR);
    return emu_object_destroy(attr);
}

doca_error_t doca_verbs_qp_init_attr_set_external_umem(struct doca_verbs_qp_init_attr *attr, struct doca_umem *umem,
                                                       uint64_t offset) {
    EMU_CALL(attr, EMU_QP_INIT_ATTR);
    attr->queues = umem;
    attr->queues_offset = offset;
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_qp_init_attr_set_external_dbr_umem(struct doca_verbs_qp_init_attr *attr, struct doca_umem *umem,
                                                           uint64_t offset) {
    EMU_CALL(attr, EMU_QP_INIT_ATTR);
    attr->doorbell_record = umem;
    attr->doorbell_record_offset = offset;
    return DOCA_SUCCESS;
}

#define DEFINE_SETTER(settings, kind, field, type)                                                                     \
    doca_error_t doca_verbs_##settings##_set_##field(struct doca_verbs_##settings *attr, type value) {                 \
        EMU_STORE(attr, kind, field, value);                                                                           \
    }

DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, pd, struct doca_verbs_pd *)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, sq_sig_all, int)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, sq_wr, uint32_t)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, rq_wr, uint32_t)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, send_max_sges, uint32_t)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, receive_max_sges, uint32_t)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, user_index, uint32_t)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, qp_type, uint32_t)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, external_uar, struct doca_uar *)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, dpa, struct doca_dpa *)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, send_dpa_completion, struct doca_dpa_completion *)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, receive_dpa_completion, struct doca_dpa_completion *)
DEFINE_SETTER(qp_init_attr, EMU_QP_INIT_ATTR, external_datapath_en, uint8_t)

DEFINE_SETTER(qp_attr, EMU_QP_ATTR, next_state, enum doca_verbs_qp_state)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, current_state, enum doca_verbs_qp_state)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, path_mtu, enum doca_mtu_size)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, rq_psn, uint32_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, sq_psn, uint32_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, dest_qp_num, uint32_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, allow_remote_write, int)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, allow_remote_read, int)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, atomic_mode, enum doca_verbs_qp_atomic_mode)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, max_rd_atomic, uint8_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, max_dest_rd_atomic, uint8_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, ah_attr, struct doca_verbs_ah_attr *)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, pkey_index, uint16_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, port_num, uint16_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, ack_timeout, uint16_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, retry_cnt, uint16_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, rnr_retry, uint16_t)
DEFINE_SETTER(qp_attr, EMU_QP_ATTR, min_rnr_timer, uint16_t)

DEFINE_SETTER(ah_attr, EMU_AH_ATTR, gid, struct doca_verbs_gid)
DEFINE_SETTER(ah_attr, EMU_AH_ATTR, addr_type, enum doca_verbs_addr_type)
DEFINE_SETTER(ah_attr, EMU_AH_ATTR, dlid, uint32_t)
DEFINE_SETTER(ah_attr, EMU_AH_ATTR, sl, uint8_t)
DEFINE_SETTER(ah_attr, EMU_AH_ATTR, sgid_index, uint8_t)
DEFINE_SETTER(ah_attr, EMU_AH_ATTR, hop_limit, uint8_t)
DEFINE_SETTER(ah_attr, EMU_AH_ATTR, traffic_class, uint8_t)
