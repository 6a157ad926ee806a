/* The probe's Ethernet queues, one step for each call. No step waits. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_verbs.h>
#include <dpaintrin.h>

#define MAX_SEGMENTS 4

/* Returns what the last post did. */
__dpa_rpc__ uint64_t post_receives(doca_dpa_dev_verbs_eth_rq_t queue, doca_dpa_dev_mmap_t memory, uint64_t address,
                                   uint32_t buffer_bytes, uint32_t count) {
    struct doca_dpa_dev_verbs_recv_wr request;
    uint32_t result = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct doca_dpa_dev_verbs_sge sge = {address + i * buffer_bytes, buffer_bytes, memory};
        doca_dpa_dev_verbs_recv_wr_set_sg_list(&request, &sge);
        doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&request, 1);
        result = doca_dpa_dev_verbs_eth_rq_post_recv_wr(queue, &request);
    }
    doca_dpa_dev_verbs_eth_rq_commit_recv(queue);
    return result;
}

/* Posts one frame of equal segments several times, and returns what the last post did. */
__dpa_rpc__ uint64_t post_sends(uint64_t queue, doca_dpa_dev_mmap_t memory, uint64_t address, uint32_t segment_bytes,
                                uint32_t segments, uint32_t count) {
    struct doca_dpa_dev_verbs_sge list[MAX_SEGMENTS];
    for (uint64_t i = 0; i < MAX_SEGMENTS; i++)
        list[i] = (struct doca_dpa_dev_verbs_sge){address + i * segment_bytes, segment_bytes, memory};
    struct doca_dpa_dev_verbs_send_wr request;
    uint32_t result = 0;
    for (uint32_t i = 0; i < count; i++) {
        doca_dpa_dev_verbs_send_wr_set_sg_list(&request, list);
        doca_dpa_dev_verbs_send_wr_set_sg_num_sge(&request, segments);
        doca_dpa_dev_verbs_send_wr_set_opcode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_OPCODE_SEND);
        doca_dpa_dev_verbs_send_wr_set_send_flags(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED);
        doca_dpa_dev_verbs_send_wr_set_fence_mode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FM_NO_FENCE);
        result = doca_dpa_dev_verbs_eth_sq_post_send_wr(queue, &request);
    }
    return result;
}

__dpa_rpc__ uint64_t commit_sends(uint64_t queue) {
    doca_dpa_dev_verbs_eth_sq_commit_send(queue);
    return 0;
}

__dpa_rpc__ uint64_t ring_entries(uint64_t queue) {
    uintptr_t ring;
    uint32_t entries;
    doca_dpa_dev_verbs_eth_sq_get_wq(queue, &ring, &entries);
    return entries;
}

/* Writes five words for each element that is there, and returns how many elements that were. */
__dpa_rpc__ uint64_t list_elements(doca_dpa_dev_completion_t completion, uint64_t listing, uint32_t most) {
    uint32_t *words = (uint32_t *)listing;
    uint32_t count = 0;
    for (doca_dpa_dev_completion_element_t element; count < most && doca_dpa_dev_get_completion(completion, &element);
         count++) {
        *words++ = doca_dpa_dev_get_completion_type(element);
        *words++ = doca_dpa_dev_completion_element_get_wqe_counter(element);
        *words++ = doca_dpa_dev_completion_element_get_received_bytes(element);
        *words++ = doca_dpa_dev_completion_element_get_error_syndrome(element);
        *words++ = doca_dpa_dev_get_completion_user_data(element);
    }
    if (count > 0)
        doca_dpa_dev_completion_ack(completion, count);
    __dpa_thread_memory_writeback();
    return count;
}

/* In the heap, it leaves the write-back to the commit that follows it. */
__dpa_rpc__ uint64_t raise_last_byte(uint64_t queue, doca_dpa_dev_mmap_t memory, uint64_t address, uint32_t length,
                                     uint32_t is_in_heap) {
    if (is_in_heap) {
        __dpa_thread_memory_fence(__DPA_R, __DPA_R);
        ((uint8_t *)address)[length - 1]++;
    } else {
        uint8_t *frame = (uint8_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
        __dpa_thread_window_read_inv();
        frame[length - 1]++;
        __dpa_thread_window_writeback();
    }
    doca_dpa_dev_verbs_eth_sq_commit_send(queue);
    return 0;
}

struct wakes {
    uint64_t completion, runs, elements;
};

__dpa_global__ void count_wakes(uint64_t argument) {
    struct wakes *wakes = (struct wakes *)argument;
    uint64_t count = 0;
    for (doca_dpa_dev_completion_element_t element; doca_dpa_dev_get_completion(wakes->completion, &element);)
        count++;
    wakes->runs++;
    wakes->elements += count;
    __dpa_thread_memory_writeback();
    doca_dpa_dev_completion_ack(wakes->completion, count);
    doca_dpa_dev_completion_request_notification(wakes->completion);
    doca_dpa_dev_thread_reschedule();
}
