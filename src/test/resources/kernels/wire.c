/* Single steps on Ethernet queues, for the tests of the emulator's wire and of its checks on frames. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_verbs.h>
#include <dpaintrin.h>
#include <libflexio-libc/string.h>

#define BUFFER_BYTES 256

static uint32_t post_receive(doca_dpa_dev_verbs_eth_rq_t queue, uint32_t key, uint64_t address) {
    struct doca_dpa_dev_verbs_sge sge = {address, BUFFER_BYTES, key};
    struct doca_dpa_dev_verbs_recv_wr request;
    doca_dpa_dev_verbs_recv_wr_set_sg_list(&request, &sge);
    doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&request, 1);
    return doca_dpa_dev_verbs_eth_rq_post_recv_wr(queue, &request); /* post */
}

static void post_send(doca_dpa_dev_verbs_eth_sq_t queue, uint32_t key, uint64_t address, uint32_t length) {
    struct doca_dpa_dev_verbs_sge sge = {address, length, key};
    struct doca_dpa_dev_verbs_send_wr request;
    doca_dpa_dev_verbs_send_wr_set_sg_list(&request, &sge);
    doca_dpa_dev_verbs_send_wr_set_sg_num_sge(&request, 1);
    doca_dpa_dev_verbs_send_wr_set_opcode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_OPCODE_SEND);
    doca_dpa_dev_verbs_send_wr_set_send_flags(&request, 0);
    doca_dpa_dev_verbs_send_wr_set_fence_mode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FM_NO_FENCE);
    doca_dpa_dev_verbs_eth_sq_post_send_wr(queue, &request);
}

__dpa_rpc__ uint64_t post(doca_dpa_dev_verbs_eth_rq_t queue, doca_dpa_dev_mmap_t key, uint64_t address,
                          uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        post_receive(queue, key, address + i * BUFFER_BYTES);
    doca_dpa_dev_verbs_eth_rq_commit_recv(queue);
    return 0;
}

__dpa_rpc__ uint64_t send_one(doca_dpa_dev_verbs_eth_sq_t queue, doca_dpa_dev_mmap_t key, uint64_t address,
                              uint32_t length) {
    post_send(queue, key, address, length);
    doca_dpa_dev_verbs_eth_sq_commit_send(queue);
    return 0;
}

/* The type, syndrome, counter and length of the next element in 16 bits each, or -1. */
__dpa_rpc__ uint64_t next_element(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    if (!doca_dpa_dev_get_completion(completion, &element))
        return (uint64_t)-1;
    uint64_t fields = (uint64_t)doca_dpa_dev_get_completion_type(element) << 48 |
                      (uint64_t)doca_dpa_dev_completion_element_get_error_syndrome(element) << 32 |
                      (uint64_t)doca_dpa_dev_completion_element_get_wqe_counter(element) << 16 |
                      doca_dpa_dev_completion_element_get_received_bytes(element);
    doca_dpa_dev_completion_ack(completion, 1);
    return fields;
}

__dpa_rpc__ uint64_t crash(void) {
    __builtin_trap();
}

struct mirror {
    uint64_t completion, receives, sends, key, address, depth, next;
};

/* Sends each frame back from its own buffer. A device would need the send's completion before the buffer is posted. */
__dpa_global__ void mirror(uint64_t argument) {
    struct mirror *state = (struct mirror *)argument;
    uint64_t count = 0;
    for (doca_dpa_dev_completion_element_t element;
         count < state->depth && doca_dpa_dev_get_completion(state->completion, &element); count++) {
        uint64_t buffer = state->address + state->next++ % state->depth * BUFFER_BYTES;
        post_send(state->sends, (uint32_t)state->key, buffer,
                  doca_dpa_dev_completion_element_get_received_bytes(element));
        post_receive(state->receives, (uint32_t)state->key, buffer);
    }
    doca_dpa_dev_verbs_eth_sq_commit_send(state->sends);
    doca_dpa_dev_completion_ack(state->completion, count);
    doca_dpa_dev_verbs_eth_rq_commit_recv(state->receives);
    doca_dpa_dev_completion_request_notification(state->completion);
    doca_dpa_dev_thread_reschedule();
}

/* FrameCheckIT has the same list. */
enum use {
    SUM,
    SUM_ONE_MORE,
    COPY,
    COPY_HEADERS,
    COPY_WORDS,
    GROW,
    FENCE_TOO_EARLY,
    SEND,
    SEND_UNWRITTEN,
    SEND_LIGHTLY,
    POST_UNWRITTEN
};

static void fence_loads(uint32_t is_host) {
    if (is_host) {
        __dpa_thread_window_read_inv();
    } else {
        __dpa_thread_memory_fence(__DPA_R, __DPA_R);
    }
}

static void fence_stores(uint32_t is_host) {
    if (is_host) {
        __dpa_thread_window_writeback();
    } else {
        __dpa_thread_memory_writeback();
    }
}

static uint64_t sum(const uint8_t *bytes, uint32_t length) {
    uint64_t total = 0;
    for (uint32_t i = 0; i < length; i++)
        total += bytes[i]; /* sum */
    return total;
}

/* Uses the one frame that has arrived, and posts its buffer again. */
__dpa_rpc__ uint64_t use_frame(doca_dpa_dev_completion_t completion, doca_dpa_dev_verbs_eth_rq_t receives,
                               doca_dpa_dev_verbs_eth_sq_t sends, doca_dpa_dev_mmap_t key, uint64_t address,
                               uint32_t is_host, uint32_t use) {
    uint8_t *frame = (uint8_t *)(is_host ? doca_dpa_dev_mmap_get_external_ptr(key, address) : address);
    uint8_t copy[BUFFER_BYTES] = {0};
    doca_dpa_dev_completion_element_t element;
    fence_loads(is_host);
    if (!doca_dpa_dev_get_completion(completion, &element))
        return 0;
    uint32_t length = doca_dpa_dev_completion_element_get_received_bytes(element);
    if (use != FENCE_TOO_EARLY)
        fence_loads(is_host);
    if (use == GROW) {
        for (uint32_t end = length + 100; length < end; length++)
            frame[length] = 1;
    }
    uint64_t total = sum(frame, length + (use == SUM_ONE_MORE));
    if (use >= COPY && use <= COPY_WORDS) {
        memcpy(copy, frame, use == COPY ? length : use == COPY_WORDS ? (length + 7) / 8 * 8 : 42); /* copy */
        total = sum(copy, length);
    }
    if (use >= SEND)
        frame[0] = 9; /* change */
    if (use <= SEND)
        fence_stores(is_host);
    if (use >= SEND && use != POST_UNWRITTEN) {
        post_send(sends, key, address, length);
        if (use == SEND_UNWRITTEN)
            doca_dpa_dev_verbs_eth_sq_commit_send(sends); /* commit the send */
        else
            doca_dpa_dev_verbs_eth_sq_lw_commit_send(sends);
        fence_stores(is_host);
    }
    doca_dpa_dev_completion_ack(completion, 1);
    post_receive(receives, key, address);
    doca_dpa_dev_verbs_eth_rq_commit_recv(receives); /* commit the receive */
    fence_stores(is_host);
    return total;
}
