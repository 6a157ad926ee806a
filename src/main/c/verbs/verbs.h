/* What the files of libdoca_verbs share. Only queues with their datapath on a DPA are emulated. */
#ifndef EMU_VERBS_H_
#define EMU_VERBS_H_

#include <doca_verbs.h>

#include "core/fabric/endpoint.h"
#include "dpa/dpa.h"

/* No figure is published. One user of these queues allows this many. */
#define MAX_ETHERNET_DEPTH 32768

struct doca_verbs_context {
    struct emu_object object;
    struct emu_function function;
};

struct doca_verbs_pd {
    struct emu_object object;
    struct doca_verbs_context *context;
};

/* What a settings object points to is checked when it is used. */
struct doca_verbs_qp_init_attr {
    struct emu_object object;
    struct doca_verbs_pd *pd;
    struct doca_dpa *dpa;
    struct doca_dpa_completion *send_dpa_completion, *receive_dpa_completion;
    struct doca_umem *queues, *doorbell_record;
    uint64_t queues_offset, doorbell_record_offset;
    struct doca_uar *external_uar;
    uint32_t sq_wr, rq_wr, send_max_sges, receive_max_sges, user_index, qp_type;
    int sq_sig_all;
    uint8_t external_datapath_en;
};

struct doca_verbs_ah_attr {
    struct emu_object object;
    struct doca_verbs_gid gid;
    enum doca_verbs_addr_type addr_type;
    uint32_t dlid;
    uint8_t sl, sgid_index, hop_limit, traffic_class;
};

struct doca_verbs_qp_attr {
    struct emu_object object;
    enum doca_verbs_qp_state next_state, current_state;
    enum doca_mtu_size path_mtu;
    enum doca_verbs_qp_atomic_mode atomic_mode;
    struct doca_verbs_ah_attr *ah_attr;
    uint32_t rq_psn, sq_psn, dest_qp_num;
    int allow_remote_write, allow_remote_read;
    uint16_t pkey_index, port_num, ack_timeout, retry_cnt, rnr_retry, min_rnr_timer;
    uint8_t max_rd_atomic, max_dest_rd_atomic;
};

static inline bool has_clock(uint8_t timestamp_source) {
    return timestamp_source == DOCA_VERBS_TS_SOURCE_DEFAULT || timestamp_source == DOCA_VERBS_TS_SOURCE_FREE_RUNNING;
}

#endif
