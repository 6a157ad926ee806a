#include "ethernet.h"

#include <dpaintrin.h>

#include "completion.h"
#include "core/ethernet_ring.h"
#include "device/base/death.h"
#include "device/base/hazard.h"
#include "device/base/host.h"
#include "device/base/runtime_call.h"
#include "device/cache/window_cache.h"
#include "device/check/check.h"
#include "work_request.h"

struct queue {
    struct device_object object;
    struct emu_ring *ring;
    uint64_t completion;
    uint32_t depth, max_segments, user_index;
    /* Both count requests. One is collected once its result has been taken from the ring. */
    uint32_t posted, collected;
};

static void init(void *object, const uint64_t *details) {
    struct queue *queue = object;
    queue->ring = (struct emu_ring *)details[EMU_RING_ADDRESS];
    queue->completion = details[EMU_RING_COMPLETION];
    queue->depth = (uint32_t)details[EMU_RING_DEPTH];
    queue->max_segments = (uint32_t)details[EMU_RING_MAX_SEGMENTS];
    queue->user_index = (uint32_t)details[EMU_RING_USER_INDEX];
}

/* The ring is the host's to free. */
static void release(void *object) {
    (void)object;
}

static void report_status(const void *object, const struct emu_status *status) {
    const struct queue *queue = object;
    emu_count(status, "posted", queue->posted);
    emu_count(status, "committed", queue->ring->committed);
    EMU_STALL_IF(status, queue->posted != queue->ring->committed,
                 "An Ethernet queue has requests that were posted and not committed. Call its commit after the last.");
}

const struct object_class ethernet_class = {sizeof(struct queue), init, release, report_status};

static struct emu_ring_entry *entry_at(const struct queue *queue, uint32_t count) {
    return &queue->ring->entries[count & (queue->depth - 1)];
}

void ethernet_collect(uint64_t handle) {
    struct queue *queue = object_find(handle);
    if (queue == NULL)
        return;
    bool is_send = emu_handle_kind(handle) == EMU_ETH_SQ;
    uint32_t good = is_send ? EMU_SENT : EMU_RECEIVED, bad = is_send ? EMU_SEND_ERROR : EMU_RECEIVE_ERROR;
    uint32_t finished = queue->ring->finished;
    WHEN_CHECKED(check_pass_on_outside(queue->completion));
    for (; queue->collected != finished && queue->collected != queue->posted; queue->collected++) {
        const struct emu_ring_entry *entry = entry_at(queue, queue->collected);
        if (entry->signaled || entry->syndrome)
            completion_push(queue->completion, (struct emu_element){
                                                   .type = entry->syndrome ? bad : good,
                                                   .user_data = queue->user_index,
                                                   .opcode = is_send ? EMU_OP_SEND : 0,
                                                   /* For a receive, a device has the flow's tag here. */
                                                   .queue_number = is_send ? (uint32_t)handle : 0,
                                                   .wqe_counter = (uint16_t)queue->collected,
                                                   .received_bytes = entry->frame_bytes,
                                                   .syndrome = entry->syndrome,
                                                   .is_of_ethernet = true,
                                                   .buffer = entry->segments[0],
                                               });
    }
}

/* Returns the number of requests so far, or 0 if this one is refused. */
static uint32_t post(uint64_t handle, enum emu_kind kind, const struct doca_dpa_dev_verbs_sge *list, uint32_t count,
                     bool is_signaled, const void *caller, const char *function) {
    if (count > EMU_MAX_SEGMENTS)
        return 0;
    /* The list may lie behind a window, and so is read before the lock is taken. */
    struct emu_segment segments[EMU_MAX_SEGMENTS];
    count = copy_segments(segments, list, count);
    LOCKED_CALL();
    struct queue *queue = object_resolve(handle, kind, true, function);
    if (count == 0 || count > queue->max_segments)
        return 0;
    if (queue->posted - queue->collected == queue->depth) {
        KERNEL_HAZARD(caller, "this Ethernet queue is full, and a device may overwrite an earlier request without "
                              "noticing. Count what is outstanding, and post no more than the queue's depth.");
        return 0;
    }
    struct emu_ring_entry *entry = entry_at(queue, queue->posted);
    entry->signaled = is_signaled;
    entry->segment_count = count;
    for (uint32_t i = 0; i < count; i++)
        entry->segments[i] = segments[i];
    if (kind == EMU_ETH_RQ)
        WHEN_CHECKED(check_forget_frame(segments[0]));
    return ++queue->posted;
}

uint32_t doca_dpa_dev_verbs_eth_sq_post_send_wr(doca_dpa_dev_verbs_eth_sq_t verbs_eth_sq,
                                                struct doca_dpa_dev_verbs_send_wr *send_wr) {
    const struct send_wr *wr = (const struct send_wr *)send_wr;
    RULE(wr->opcode == EMU_OP_SEND, "%s: an Ethernet queue takes only the opcode SEND, not %u", __func__, wr->opcode);
    return post(verbs_eth_sq, EMU_ETH_SQ, wr->sg_list, wr->sg_num_sge,
                wr->send_flags & DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED, CALLER, __func__);
}

uint32_t doca_dpa_dev_verbs_eth_rq_post_recv_wr(doca_dpa_dev_verbs_eth_rq_t verbs_eth_rq,
                                                struct doca_dpa_dev_verbs_recv_wr *recv_wr) {
    const struct recv_wr *wr = (const struct recv_wr *)recv_wr;
    return post(verbs_eth_rq, EMU_ETH_RQ, wr->sg_list, wr->sg_num_sge, true, CALLER, __func__);
}

static bool has_unwritten_stores(const struct queue *queue) {
    for (uint32_t next = queue->ring->committed; next != queue->posted && queue->posted - next <= queue->depth;
         next++) {
        const struct emu_ring_entry *entry = entry_at(queue, next);
        for (uint32_t i = 0; i < entry->segment_count && i < EMU_MAX_SEGMENTS; i++)
            if (window_cache_has_stores_in(entry->segments[i]))
                return true;
    }
    return false;
}

/* Returns whether the host must be asked to act on the requests. */
static bool publish(uint64_t handle, enum emu_kind kind, const void *caller, const char *function) {
    LOCKED_CALL();
    const struct queue *queue = object_resolve(handle, kind, true, function);
    struct emu_ring *ring = queue->ring;
    if (device.strict && has_unwritten_stores(queue))
        KERNEL_HAZARD(caller,
                      "this commit hands the NIC a buffer in host memory with stores that are not written back, "
                      "so a device may send old bytes, or spoil the next frame. Call "
                      "__dpa_thread_window_writeback() after changing a frame, and before the commit.");
    if (ring->committed == queue->posted)
        return false;
    ring->committed = queue->posted;
    if (ring->is_awaited && atomic_exchange(&ring->is_awaited, false))
        syscall(SYS_futex, &ring->committed, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
    return kind == EMU_ETH_SQ || ring->has_failed;
}

static void commit(uint64_t handle, enum emu_kind kind, const void *caller, const char *function) {
    RUNTIME_CALL();
    WHEN_CHECKED(check_tell_outside(kind == EMU_ETH_SQ));
    if (!publish(handle, kind, caller, function))
        return;
    request_host(&(struct emu_message){.op = EMU_RING_COMMITTED, .arg = {handle}}, function);
    pthread_mutex_lock(&device.lock);
    ethernet_collect(handle);
    pthread_mutex_unlock(&device.lock);
}

/* The light-weight forms leave the fence to their caller. */
#define DEFINE_COMMIT(name, kind, writes_back)                                                                         \
    void doca_dpa_dev_verbs_##name(uint64_t handle) {                                                                  \
        if (writes_back)                                                                                               \
            doca4j_emu_heap_writeback();                                                                               \
        commit(handle, kind, CALLER, __func__);                                                                        \
    }

DEFINE_COMMIT(eth_sq_commit_send, EMU_ETH_SQ, true)
DEFINE_COMMIT(eth_sq_lw_commit_send, EMU_ETH_SQ, false)
DEFINE_COMMIT(eth_rq_commit_recv, EMU_ETH_RQ, true)
DEFINE_COMMIT(eth_rq_lw_commit_recv, EMU_ETH_RQ, false)

static struct queue look_at(uint64_t handle, enum emu_kind kind, const char *function) {
    LOCKED_CALL();
    return *(const struct queue *)object_resolve(handle, kind, true, function);
}

#define DEFINE_GETTER(name, kind, field)                                                                               \
    uint32_t doca_dpa_dev_verbs_##name(uint64_t handle) {                                                              \
        return (uint32_t)look_at(handle, kind, __func__).field;                                                        \
    }

DEFINE_GETTER(eth_sq_get_sqn, EMU_ETH_SQ, object.handle)
DEFINE_GETTER(eth_sq_get_user_index, EMU_ETH_SQ, user_index)
DEFINE_GETTER(eth_rq_get_rqn, EMU_ETH_RQ, object.handle)
DEFINE_GETTER(eth_rq_get_user_index, EMU_ETH_RQ, user_index)

/* The ring does not hold a device's WQEs, so these two give its sizes, and no address. */
void doca_dpa_dev_verbs_eth_sq_get_wq(doca_dpa_dev_verbs_eth_sq_t verbs_eth_sq, uintptr_t *eth_sq_buf,
                                      uint32_t *eth_sq_num_entries) {
    *eth_sq_buf = 0;
    *eth_sq_num_entries = look_at(verbs_eth_sq, EMU_ETH_SQ, __func__).depth;
}

void doca_dpa_dev_verbs_eth_rq_get_wq(doca_dpa_dev_verbs_eth_rq_t verbs_eth_rq, uintptr_t *eth_rq_buf,
                                      uint32_t *eth_rq_num_entries, uint32_t *rwqe_size_bytes) {
    struct queue queue = look_at(verbs_eth_rq, EMU_ETH_RQ, __func__);
    *eth_rq_buf = 0;
    *eth_rq_num_entries = queue.depth;
    *rwqe_size_bytes = queue.max_segments * (uint32_t)sizeof(struct doca_dpa_dev_verbs_sge);
}
