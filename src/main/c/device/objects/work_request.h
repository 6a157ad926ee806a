/* What the opaque work requests of DOCA's verbs hold here. */
#ifndef EMU_WORK_REQUEST_H_
#define EMU_WORK_REQUEST_H_

#include <doca_dpa_dev_verbs.h>

#include "device/base/device.h"

struct send_wr {
    struct doca_dpa_dev_verbs_sge *sg_list;
    uint64_t remote_addr, atomic_compare_add, atomic_swap;
    uint32_t sg_num_sge, opcode, send_flags, fence_mode, imm_data, invalidate_rkey, rkey;
};

struct recv_wr {
    struct doca_dpa_dev_verbs_sge *sg_list;
    uint32_t sg_num_sge;
};

_Static_assert(sizeof(struct send_wr) <= sizeof(struct doca_dpa_dev_verbs_send_wr) &&
                   sizeof(struct recv_wr) <= sizeof(struct doca_dpa_dev_verbs_recv_wr),
               "a work request does not fit its opaque form");

/* Copies a list up to its terminating key, and returns how many segments that were. */
static inline uint32_t copy_segments(struct emu_segment *segments, const struct doca_dpa_dev_verbs_sge *list,
                                     uint32_t count) {
    uint32_t copied = 0;
    for (; copied < count && list->lkey != DOCA_DPA_DEV_VERBS_SGE_TERMINATING_LKEY; list++)
        segments[copied++] = (struct emu_segment){list->addr, list->length, list->lkey};
    return copied;
}

#endif
