/* The NIC's side of an Ethernet queue: it moves frames between the wire and the buffers that the ring names. */
#ifndef EMU_WIRE_QUEUE_H_
#define EMU_WIRE_QUEUE_H_

#include "core/ethernet_ring.h"
#include "port.h"

struct emu_queue_settings {
    struct doca_dpa *dpa;
    const struct emu_object *completion;
    uint32_t depth, max_segments, user_index;
    /* The number by which Flow knows the queue. */
    uint16_t id;
};

/* An object of the kind EMU_ETH_RQ or EMU_ETH_SQ. */
struct emu_queue {
    struct emu_object object;
    struct emu_queue_settings settings;
    struct emu_port *port;
    struct link link;
    struct emu_block *block;
    struct emu_ring *ring;
    /* The requests that have a result; those that the DPA process has been told of; and those that it has seen. */
    uint32_t finished, announced, confirmed;
    uint64_t frames, dropped;
    bool has_failed, has_warned;
};

/* The queue has its settings. It is freed if this fails. */
doca_error_t emu_queue_open(struct emu_queue *queue);
doca_error_t emu_queue_destroy(struct emu_queue *queue);
void emu_queue_recover(struct emu_queue *queue);
struct emu_queue *emu_queue_find(const struct emu_port *port, enum emu_kind kind, uint16_t id);

bool emu_queue_is_dead(const struct emu_queue *queue);
bool emu_queue_can_receive(const struct emu_queue *queue);
void emu_queue_receive(struct emu_queue *queue, const unsigned char *frame, uint32_t length, uint64_t stamp);
/* Has the DPA process turn new results into completion elements, and waits for that if asked to. */
void emu_queue_announce(struct emu_queue *queue, bool waits);
/* Releases the lock until a kernel commits or the time is up. The queue may be gone on return. */
void emu_queue_await_commit(struct emu_queue *queue, uint64_t nanoseconds);

#endif
