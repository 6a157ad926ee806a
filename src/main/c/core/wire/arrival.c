/* Makes the test kit's frames arrive at a port. The caller's thread does the NIC's work. */
#include "steering.h"

/* A wait ends this often, to see whether the rules have changed, the queue has recovered or its process has died. */
#define LOOK_NANOSECONDS (2 * EMU_MILLISECOND)

enum arrival {
    ARRIVED,
    TIMED_OUT,
    QUEUE_IS_DEAD
};

static void announce(const struct emu_port *port, bool waits) {
    FOR_EACH (queue, struct emu_queue, link, &port->queues) {
        if (queue->object.kind == EMU_ETH_RQ)
            emu_queue_announce(queue, waits);
    }
}

/* Returns NULL once the frame is dealt with, or else the queue that has no buffer for it. */
static struct emu_queue *offer(struct emu_port *port, const unsigned char *header) {
    const unsigned char *frame = header + DOCA4J_EMU_WIRE_HEADER;
    uint32_t length = emu_frame_length(header);
    struct emu_queue *queue = NULL;
    enum emu_fate fate = emu_port_carries(port, length) ? emu_steer(port, frame, length, &queue) : EMU_TO_NOWHERE;
    if (fate == EMU_TO_NOWHERE) {
        port->dropped++;
    } else if (fate == EMU_TO_LINUX) {
        unsigned char *kept = emu_port_keep(port, &port->left_to_linux, length, emu_frame_stamp(header));
        if (kept)
            memcpy(kept, frame, length);
    } else if (emu_queue_can_receive(queue)) {
        port->received++;
        emu_queue_receive(queue, frame, length, emu_frame_stamp(header));
    } else {
        return queue;
    }
    return NULL;
}

static enum arrival arrive(struct emu_port *port, const unsigned char *header, int32_t wait_ms) {
    uint64_t deadline = 0;
    for (struct emu_queue *full; (full = offer(port, header));) {
        if (wait_ms < 0) {
            full->dropped++;
            port->dropped++;
            break;
        }
        uint64_t now = emu_clock(CLOCK_MONOTONIC);
        deadline = deadline ? deadline : now + (uint64_t)wait_ms * EMU_MILLISECOND;
        if (emu_queue_is_dead(full))
            return QUEUE_IS_DEAD;
        if (now >= deadline)
            return TIMED_OUT;
        announce(port, false);
        emu_queue_await_commit(full, LOOK_NANOSECONDS);
    }
    return ARRIVED;
}

static bool starts_with_whole_frame(const unsigned char *frames, uint64_t size) {
    return size >= DOCA4J_EMU_WIRE_HEADER && emu_frame_length(frames) <= size - DOCA4J_EMU_WIRE_HEADER;
}

static int64_t put(struct emu_port *port, const unsigned char *frames, uint64_t size, int32_t wait_ms) {
    uint64_t taken = 0;
    enum arrival last = ARRIVED;
    while (starts_with_whole_frame(frames + taken, size - taken) &&
           (last = arrive(port, frames + taken, wait_ms)) == ARRIVED)
        taken += DOCA4J_EMU_WIRE_HEADER + (uint64_t)emu_frame_length(frames + taken);
    announce(port, true);
    return last == QUEUE_IS_DEAD && taken == 0 ? DOCA4J_EMU_WIRE_DEAD : (int64_t)taken;
}

int64_t doca4j_emu_wire_put(const char *interface, const void *frames, uint64_t size, int32_t wait_ms) {
    emu_lock();
    struct emu_port *port = emu_port_named(interface);
    int64_t taken = port ? put(port, frames, size, wait_ms) : -1;
    emu_unlock();
    return taken;
}
