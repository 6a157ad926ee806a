/* The device side of the packet benchmarks: two handlers, and the first one's work as a verbs loop written by hand. */
#include <doca4j_packet.h>

#define BATCH 64

static inline void swap_macs(uint8_t *frame) {
    for (int i = 0; i < 6; i++) {
        uint8_t destination = frame[i];
        frame[i] = frame[6 + i];
        frame[6 + i] = destination;
    }
}

static enum doca4j_verdict reflect(struct doca4j_packet *packet) {
    swap_macs(packet->data);
    return DOCA4J_SEND;
}

DOCA4J_PACKET_HANDLER(reflect);

static enum doca4j_verdict give(struct doca4j_packet *packet) {
    (void)packet;
    return DOCA4J_TO_HOST;
}

DOCA4J_PACKET_HANDLER(give);

struct loop {
    doca_dpa_dev_verbs_eth_rq_t receive_queue;
    doca_dpa_dev_verbs_eth_sq_t send_queue;
    doca_dpa_dev_completion_t arrivals, departures;
    uint64_t address;
    doca_dpa_dev_mmap_t memory;
    uint32_t depth, stride;
};

static void post(const struct loop *loop, uint64_t first, uint64_t end) {
    struct doca_dpa_dev_verbs_sge buffer = {0, loop->stride, loop->memory};
    struct doca_dpa_dev_verbs_recv_wr request = {0};
    doca_dpa_dev_verbs_recv_wr_set_sg_list(&request, &buffer);
    doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&request, 1);
    for (uint64_t number = first; number < end; number++) {
        buffer.addr = loop->address + (number & (loop->depth - 1)) * loop->stride;
        doca_dpa_dev_verbs_eth_rq_post_recv_wr(loop->receive_queue, &request);
    }
    doca_dpa_dev_verbs_eth_rq_commit_recv(loop->receive_queue);
}

__dpa_rpc__ uint64_t post_all(uint64_t settings) {
    const struct loop *loop = (const struct loop *)settings;
    post(loop, 0, loop->depth);
    return 0;
}

/* It counts nothing, checks nothing and never sleeps. `frames` is a multiple of the depth. */
__dpa_global__ void reflect_by_hand(uint64_t settings, uint64_t frames) {
    const struct loop *loop = (const struct loop *)settings;
    uint8_t *window = (uint8_t *)doca_dpa_dev_mmap_get_external_ptr(loop->memory, loop->address);
    struct doca_dpa_dev_verbs_sge frame = {0, 0, loop->memory};
    struct doca_dpa_dev_verbs_send_wr request = {0};
    doca_dpa_dev_verbs_send_wr_set_sg_list(&request, &frame);
    doca_dpa_dev_verbs_send_wr_set_sg_num_sge(&request, 1);
    doca_dpa_dev_verbs_send_wr_set_opcode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_OPCODE_SEND);
    doca_dpa_dev_verbs_send_wr_set_fence_mode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FM_NO_FENCE);
    doca_dpa_dev_completion_element_t element;
    for (uint64_t done = 0; done < frames;) {
        uint32_t lengths[BATCH], count = 0;
        while (count < BATCH && doca_dpa_dev_get_completion(loop->arrivals, &element))
            lengths[count++] = doca_dpa_dev_completion_element_get_received_bytes(element);
        if (count == 0)
            continue;
        __dpa_thread_window_read_inv();
        for (uint32_t i = 0; i < count; i++) {
            uint64_t offset = ((done + i) & (loop->depth - 1)) * loop->stride;
            swap_macs(window + offset);
            frame.addr = loop->address + offset;
            frame.length = lengths[i];
            doca_dpa_dev_verbs_send_wr_set_send_flags(&request,
                                                      i + 1 == count ? DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED : 0);
            doca_dpa_dev_verbs_eth_sq_post_send_wr(loop->send_queue, &request);
        }
        __dpa_thread_window_writeback();
        doca_dpa_dev_verbs_eth_sq_commit_send(loop->send_queue);
        doca_dpa_dev_completion_ack(loop->arrivals, count);
        while (!doca_dpa_dev_get_completion(loop->departures, &element)) {
        }
        doca_dpa_dev_completion_ack(loop->departures, 1);
        post(loop, done, done + count);
        done += count;
    }
}
