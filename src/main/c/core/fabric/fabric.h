/* The network between emulated hosts: one request and one answer at a time, over Unix sockets of one user. */
#ifndef EMU_FABRIC_H_
#define EMU_FABRIC_H_

#include "core/call/call.h"

#define EMU_MAX_TRANSFER_BYTES (1u << 30)
/* Index 0 is a link-local IPv6 address and index 1 an IPv4 one. Both hold the host's number. */
#define EMU_GID_COUNT 2

/* Answers that are no syndrome, because the sender tries again. */
enum emu_retry {
    EMU_NOT_LISTENING = 0x100,
    EMU_NO_RECEIVE_YET
};

struct emu_packet {
    uint32_t opcode, key, immediate, length;
    uint32_t source_host, source, target, gid_index;
    uint64_t address, operand;
    /* A GPI signal to add to after the transfer, counted from 1, or 0. */
    uint64_t signal;
    union {
        uint64_t signal_amount;
        /* For a compare-and-swap, which has no signal. */
        uint64_t expected;
    };
};

/* Starts listening, unless this process does already, and gives its number. */
doca_error_t emu_fabric_join(uint32_t *host);

/*
 * Has a host carry out a packet, and returns 0, a syndrome or an enum emu_retry. The data has packet->length bytes,
 * which go out or come back as the opcode says. The lock is released while another process is asked. If that process is
 * slow to answer, on_stall is called without the lock, perhaps more than once.
 */
uint32_t emu_fabric_exchange(uint32_t host, const struct emu_packet *packet, unsigned char *data,
                             void (*on_stall)(void));

/* Whether the host has ended, or refuses the probe. One that is stopped may still go on, and is not waited for. */
bool emu_fabric_is_stale(uint32_t host, const struct emu_packet *probe);

/* Whether an endpoint of this process is connected to the host. */
bool emu_is_peer(uint32_t host);
/* Closes the sockets to hosts that are no peers, so that a server keeps nothing of its past clients. */
void emu_fabric_hang_up_unused(void);

/* The target's half of an exchange. */
uint32_t emu_respond(const struct emu_packet *packet, unsigned char *data);

void emu_format_gid(uint32_t host, uint32_t index, uint8_t gid[16]);
/* Returns the index, or EMU_GID_COUNT for a GID that no emulated host has. */
uint32_t emu_parse_gid(const uint8_t gid[16], uint32_t *host);

static inline bool emu_is_atomic(uint32_t opcode) {
    return opcode == EMU_OP_FETCH_ADD || opcode == EMU_OP_COMPARE_SWAP;
}

static inline bool emu_returns_data(uint32_t opcode) {
    return opcode == EMU_OP_READ || emu_is_atomic(opcode);
}

/* Starts a thread that is never joined and takes no signals of the host program. */
void emu_start_thread(void *(*body)(void *), void *argument);

#endif
