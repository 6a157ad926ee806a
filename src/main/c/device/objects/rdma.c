/* A kernel's RDMA and Comch calls, which the host's objects carry out. */
#include <doca_dpa_dev_comch_msgq.h>
#include <doca_dpa_dev_rdma.h>
#include <dpaintrin.h>
#include <string.h>

#include "device/base/death.h"
#include "device/base/hazard.h"
#include "device/base/runtime_call.h"
#include "host_object.h"

#define BUF(handle) ((const struct doca_dpa_dev_buf *)(handle))

static struct emu_work work_on(uint32_t opcode, uint32_t key, uint64_t address, size_t length) {
    RULE(length <= UINT32_MAX, "A transfer of %zu bytes is too long", length);
    return (struct emu_work){.opcode = opcode, .segment_count = 1, .segments = {{address, (uint32_t)length, key}}};
}

static struct emu_work to_remote(struct emu_work work, uint32_t key, uint64_t address) {
    work.remote_key = key;
    work.remote_address = address;
    return work;
}

static void post(uint64_t handle, uint32_t destination, struct emu_work work, uint32_t immediate, uint32_t flags,
                 const char *function) {
    RULE((flags & ~KNOWN_SUBMIT_FLAGS) == 0, "%s: %#x has unknown submit flags", function, flags);
    work.immediate = immediate;
    work.signaled = !(flags & DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS);
    /* That a flush writes the heap back is seen for a write, and NVIDIA's samples count on it for a send. */
    if (flags & DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH)
        doca4j_emu_heap_writeback();
    request_object(EMU_POST_SEND, handle, destination, flags & DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH, &work, function);
}

void doca_dpa_dev_rdma_post_read(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_mmap_t dst_mmap,
                                 uint64_t dst_addr, doca_dpa_dev_mmap_t src_mmap, uint64_t src_addr, size_t length,
                                 uint32_t flags) {
    post(rdma, connection_id, to_remote(work_on(EMU_OP_READ, dst_mmap, dst_addr, length), src_mmap, src_addr), 0, flags,
         __func__);
}

void doca_dpa_dev_rdma_post_write(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_mmap_t dst_mmap,
                                  uint64_t dst_addr, doca_dpa_dev_mmap_t src_mmap, uint64_t src_addr, size_t length,
                                  uint32_t flags) {
    post(rdma, connection_id, to_remote(work_on(EMU_OP_WRITE, src_mmap, src_addr, length), dst_mmap, dst_addr), 0,
         flags, __func__);
}

void doca_dpa_dev_rdma_post_write_imm(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_mmap_t dst_mmap,
                                      uint64_t dst_addr, doca_dpa_dev_mmap_t src_mmap, uint64_t src_addr, size_t length,
                                      uint32_t immediate, uint32_t flags) {
    post(rdma, connection_id,
         to_remote(work_on(EMU_OP_WRITE_IMMEDIATE, src_mmap, src_addr, length), dst_mmap, dst_addr), immediate, flags,
         __func__);
}

void doca_dpa_dev_rdma_post_send(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_mmap_t mmap,
                                 uint64_t addr, size_t length, uint32_t flags) {
    post(rdma, connection_id, work_on(EMU_OP_SEND, mmap, addr, length), 0, flags, __func__);
}

void doca_dpa_dev_rdma_post_send_imm(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_mmap_t mmap,
                                     uint64_t addr, size_t length, uint32_t immediate, uint32_t flags) {
    post(rdma, connection_id, work_on(EMU_OP_SEND_IMMEDIATE, mmap, addr, length), immediate, flags, __func__);
}

void doca_dpa_dev_rdma_post_atomic_fetch_add(doca_dpa_dev_rdma_t rdma, uint32_t connection_id,
                                             doca_dpa_dev_mmap_t dst_mmap, uint64_t dst_addr, uint64_t value,
                                             uint32_t flags) {
    post(rdma, connection_id,
         to_remote((struct emu_work){.opcode = EMU_OP_FETCH_ADD, .operand = value}, dst_mmap, dst_addr), 0, flags,
         __func__);
}

void doca_dpa_dev_rdma_post_receive(doca_dpa_dev_rdma_t rdma, doca_dpa_dev_mmap_t mmap, uint64_t addr, size_t length) {
    struct emu_work work = work_on(0, mmap, addr, length);
    request_object(EMU_POST_RECEIVE, rdma, 0, 0, &work, __func__);
}

void doca_dpa_dev_rdma_receive_ack(doca_dpa_dev_rdma_t rdma, uint32_t num_acked) {
    RUNTIME_CALL();
    if (request_object(EMU_REPOST_RECEIVES, rdma, num_acked, 0, NULL, __func__))
        KERNEL_HAZARD(CALLER, "doca_dpa_dev_rdma_receive_ack offers the next entries of the receive queue, and no "
                              "buffer was ever posted there. Post the whole queue first, or post each receive again "
                              "and do not acknowledge it.");
}

/* A signal takes no flags: it goes out at once, and reports only a failure. */
void doca_dpa_dev_rdma_signal_set(doca_dpa_dev_rdma_t rdma, uint32_t connection_id,
                                  doca_dpa_dev_sync_event_remote_net_t event, uint64_t count) {
    post(rdma, connection_id, (struct emu_work){.opcode = EMU_OP_EVENT_SET, .remote_address = event, .operand = count},
         0, KNOWN_SUBMIT_FLAGS, __func__);
}

void doca_dpa_dev_rdma_signal_add(doca_dpa_dev_rdma_t rdma, uint32_t connection_id,
                                  doca_dpa_dev_sync_event_remote_net_t event, uint64_t count) {
    post(rdma, connection_id, (struct emu_work){.opcode = EMU_OP_EVENT_ADD, .remote_address = event, .operand = count},
         0, KNOWN_SUBMIT_FLAGS, __func__);
}

static size_t length_between(doca_dpa_dev_buf_t target, doca_dpa_dev_buf_t source) {
    RULE(BUF(source)->len <= BUF(target)->len, "The source buffer of an RDMA transfer is longer than its target");
    return BUF(source)->len;
}

void doca_dpa_dev_rdma_post_buf_read(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_buf_t dst,
                                     doca_dpa_dev_buf_t src, uint32_t flags) {
    doca_dpa_dev_rdma_post_read(rdma, connection_id, BUF(dst)->mmap, BUF(dst)->addr, BUF(src)->mmap, BUF(src)->addr,
                                length_between(dst, src), flags);
}

void doca_dpa_dev_rdma_post_buf_write(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_buf_t dst,
                                      doca_dpa_dev_buf_t src, uint32_t flags) {
    doca_dpa_dev_rdma_post_write(rdma, connection_id, BUF(dst)->mmap, BUF(dst)->addr, BUF(src)->mmap, BUF(src)->addr,
                                 length_between(dst, src), flags);
}

void doca_dpa_dev_rdma_post_buf_write_imm(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_buf_t dst,
                                          doca_dpa_dev_buf_t src, uint32_t immediate, uint32_t flags) {
    doca_dpa_dev_rdma_post_write_imm(rdma, connection_id, BUF(dst)->mmap, BUF(dst)->addr, BUF(src)->mmap,
                                     BUF(src)->addr, length_between(dst, src), immediate, flags);
}

void doca_dpa_dev_rdma_post_buf_send(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_buf_t buf,
                                     uint32_t flags) {
    doca_dpa_dev_rdma_post_send(rdma, connection_id, BUF(buf)->mmap, BUF(buf)->addr, BUF(buf)->len, flags);
}

void doca_dpa_dev_rdma_post_buf_send_imm(doca_dpa_dev_rdma_t rdma, uint32_t connection_id, doca_dpa_dev_buf_t buf,
                                         uint32_t immediate, uint32_t flags) {
    doca_dpa_dev_rdma_post_send_imm(rdma, connection_id, BUF(buf)->mmap, BUF(buf)->addr, BUF(buf)->len, immediate,
                                    flags);
}

void doca_dpa_dev_rdma_post_buf_receive(doca_dpa_dev_rdma_t rdma, doca_dpa_dev_buf_t buf) {
    doca_dpa_dev_rdma_post_receive(rdma, BUF(buf)->mmap, BUF(buf)->addr, BUF(buf)->len);
}

void doca_dpa_dev_rdma_post_buf_atomic_fetch_add(doca_dpa_dev_rdma_t rdma, uint32_t connection_id,
                                                 doca_dpa_dev_buf_t dst, uint64_t value, uint32_t flags) {
    doca_dpa_dev_rdma_post_atomic_fetch_add(rdma, connection_id, BUF(dst)->mmap, BUF(dst)->addr, value, flags);
}

static struct emu_work with_message(struct emu_work work, const uint8_t *message, uint32_t length) {
    RULE(length <= sizeof(work.message), "A message has at most %zu bytes, not %u", sizeof(work.message), length);
    if (length > 0)
        memcpy(work.message, message, length);
    work.message_length = length;
    return work;
}

void doca_dpa_dev_comch_producer_post_send_imm_only(doca_dpa_dev_comch_producer_t producer, uint32_t consumer_id,
                                                    const uint8_t *imm, uint32_t imm_length, uint32_t flags) {
    post(producer, consumer_id, with_message((struct emu_work){0}, imm, imm_length), 0, flags, __func__);
}

void doca_dpa_dev_comch_producer_dma_copy(doca_dpa_dev_comch_producer_t producer, uint32_t consumer_id,
                                          doca_dpa_dev_mmap_t dst_mmap, uint64_t dst_addr, doca_dpa_dev_mmap_t src_mmap,
                                          uint64_t src_addr, size_t length, const uint8_t *imm, uint32_t imm_length,
                                          uint32_t flags) {
    post(
        producer, consumer_id,
        with_message(to_remote(work_on(EMU_OP_WRITE, src_mmap, src_addr, length), dst_mmap, dst_addr), imm, imm_length),
        0, flags, __func__);
}

int doca_dpa_dev_comch_producer_is_consumer_empty(doca_dpa_dev_comch_producer_t producer, uint32_t consumer_id) {
    bool is_empty = request_object(EMU_QUERY, producer, consumer_id, 0, NULL, __func__);
    if (is_empty)
        yield_core();
    return is_empty;
}

void doca_dpa_dev_comch_consumer_ack(doca_dpa_dev_comch_consumer_t consumer, uint32_t num_msg) {
    request_object(EMU_REPOST_RECEIVES, consumer, num_msg, 0, NULL, __func__);
}
