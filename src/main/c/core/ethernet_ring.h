/*
 * The ring of an Ethernet queue, in a block of the DPA's heap. Kernels fill in requests and commit them, and the host,
 * which stands for the NIC, fills in their results. So no frame needs a message of its own.
 */
#ifndef EMU_ETHERNET_RING_H_
#define EMU_ETHERNET_RING_H_

#include "protocol.h"

struct emu_ring_entry {
    /* The result: the length of the frame, and a syndrome or 0. */
    uint32_t frame_bytes, syndrome;
    uint32_t signaled, segment_count;
    struct emu_segment segments[EMU_MAX_SEGMENTS];
};

/* The counts wrap around, and the depth is a power of two. */
struct emu_ring {
    _Alignas(64) _Atomic uint32_t committed;
    /* The host is waiting on the futex of the count above. */
    atomic_bool is_awaited;
    _Alignas(64) _Atomic uint32_t finished;
    atomic_bool has_failed;
    _Alignas(64) struct emu_ring_entry entries[];
};

/* The details of EMU_CREATE for an Ethernet queue. */
enum emu_ring_field {
    EMU_RING_ADDRESS,
    EMU_RING_DEPTH,
    EMU_RING_MAX_SEGMENTS,
    EMU_RING_COMPLETION,
    EMU_RING_USER_INDEX,
};

#endif
