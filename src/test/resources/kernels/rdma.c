/* Each RDMA operation by itself, and exchanges among peers. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_rdma.h>
#include <dpaintrin.h>

#define FLUSH DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH

enum operation {
    READ,
    WRITE,
    WRITE_IMM,
    SEND,
    SEND_IMM,
    FETCH_ADD
};

struct end {
    doca_dpa_dev_t dpa;
    doca_dpa_dev_rdma_t rdma;
    doca_dpa_dev_completion_t completion;
    uint64_t address;
    doca_dpa_dev_mmap_t memory;
};

static const struct end *enter(uint64_t address) {
    const struct end *end = (const struct end *)address;
    doca_dpa_dev_device_set(end->dpa);
    return end;
}

/* The type, with any immediate above it. */
static uint64_t next(const struct end *end) {
    doca_dpa_dev_completion_element_t element;
    while (!doca_dpa_dev_get_completion(end->completion, &element)) {
    }
    uint64_t type = doca_dpa_dev_get_completion_type(element), immediate = 0;
    if (type == DOCA_DPA_DEV_COMP_RECV_RDMA_WRITE_IMM || type == DOCA_DPA_DEV_COMP_RECV_SEND_IMM)
        immediate = doca_dpa_dev_get_completion_immediate(element);
    if (type == DOCA_DPA_DEV_COMP_SEND_ERR)
        DOCA_DPA_DEV_LOG_ERR("a request failed\n");
    doca_dpa_dev_completion_ack(end->completion, 1);
    return immediate << 32 | type;
}

__dpa_rpc__ uint64_t await_one(uint64_t address) {
    return next(enter(address));
}

__dpa_rpc__ uint64_t post_receive(uint64_t address, uint64_t offset, uint64_t length) {
    const struct end *end = enter(address);
    doca_dpa_dev_rdma_post_receive(end->rdma, end->memory, end->address + offset, length);
    return 0;
}

__dpa_rpc__ uint64_t operate(uint64_t address, uint32_t operation, uint32_t connection, uint64_t offset,
                             doca_dpa_dev_mmap_t remote, uint64_t there, uint64_t length, uint32_t value) {
    const struct end *end = enter(address);
    uint64_t here = end->address + offset;
    if (operation == READ)
        doca_dpa_dev_rdma_post_read(end->rdma, connection, end->memory, here, remote, there, length, FLUSH);
    else if (operation == WRITE)
        doca_dpa_dev_rdma_post_write(end->rdma, connection, remote, there, end->memory, here, length, FLUSH);
    else if (operation == WRITE_IMM)
        doca_dpa_dev_rdma_post_write_imm(end->rdma, connection, remote, there, end->memory, here, length, value, FLUSH);
    else if (operation == SEND)
        doca_dpa_dev_rdma_post_send(end->rdma, connection, end->memory, here, length, FLUSH);
    else if (operation == SEND_IMM)
        doca_dpa_dev_rdma_post_send_imm(end->rdma, connection, end->memory, here, length, value, FLUSH);
    else
        doca_dpa_dev_rdma_post_atomic_fetch_add(end->rdma, connection, remote, there, value, FLUSH);
    return next(end);
}

__dpa_rpc__ uint64_t signal_peer(uint64_t address, uint32_t connection, doca_dpa_dev_sync_event_remote_net_t event,
                                 uint32_t adds, uint64_t value) {
    (adds ? doca_dpa_dev_rdma_signal_add : doca_dpa_dev_rdma_signal_set)(enter(address)->rdma, connection, event,
                                                                         value);
    return 0;
}

/* Reads from the peer before it computes: the sum of each byte times its position from 1. */
__dpa_rpc__ uint64_t weigh_remote(uint64_t address, uint32_t connection, doca_dpa_dev_mmap_t remote, uint64_t there,
                                  uint64_t length) {
    const struct end *end = enter(address);
    doca_dpa_dev_rdma_post_read(end->rdma, connection, end->memory, end->address, remote, there, length, FLUSH);
    uint64_t sum = next(end);
    for (uint64_t i = 0; i < length; i++)
        sum += ((const uint8_t *)end->address)[i] * (i + 1);
    return sum;
}

/*
 * The memory is slots of one size, and the first holds the opening message. Each round receives into the next slot,
 * and answers with those bytes plus one, so that the slots keep the whole exchange.
 */
__dpa_global__ void ping_pong(uint64_t address, uint32_t connection, uint32_t opens, uint32_t rounds, uint32_t size) {
    const struct end *end = enter(address);
    uint8_t *slots = (uint8_t *)end->address;
    uint32_t sent = 0, sends_done = 0, received = 0;
    while (sends_done < rounds || received < rounds) {
        if (sent < rounds && sent == sends_done && sent < received + opens) {
            for (uint32_t i = 0; received > 0 && i < size; i++)
                slots[i] = slots[received * size + i] + 1;
            __dpa_thread_memory_writeback();
            doca_dpa_dev_rdma_post_send(end->rdma, connection, end->memory, end->address, size, FLUSH);
            sent++;
        }
        uint64_t type = next(end);
        if (type != DOCA_DPA_DEV_COMP_SEND && type != DOCA_DPA_DEV_COMP_RECV_SEND)
            return;
        *(type == DOCA_DPA_DEV_COMP_SEND ? &sends_done : &received) += 1;
    }
}

__dpa_global__ void nothing(void) {
}
