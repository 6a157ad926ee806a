#include "queue.h"

#include "core/call/log.h"
#include "core/process/region.h"

/* The buffers of one request, as the host reaches them. */
struct buffers {
    uint32_t count;
    uint64_t total;
    struct iovec parts[EMU_MAX_SEGMENTS];
};

static struct emu_process *process_of(const struct emu_queue *queue) {
    return queue->settings.dpa->base->process;
}

static struct emu_ring_entry *next_entry(const struct emu_queue *queue) {
    return &queue->ring->entries[queue->finished & (queue->settings.depth - 1)];
}

/* A kernel may have overwritten the ring, so no count from there is trusted. */
static uint32_t waiting_requests(const struct emu_queue *queue) {
    uint32_t count = queue->ring->committed - queue->finished;
    return count <= queue->settings.depth ? count : 0;
}

static void finish(struct emu_queue *queue, uint32_t frame_bytes, uint32_t syndrome) {
    struct emu_ring_entry *entry = next_entry(queue);
    entry->frame_bytes = frame_bytes;
    entry->syndrome = syndrome;
    atomic_store_explicit(&queue->ring->finished, ++queue->finished, memory_order_release);
}

static void flush(struct emu_queue *queue) {
    for (uint32_t left = waiting_requests(queue); left > 0; left--)
        finish(queue, 0, EMU_SYNDROME_FLUSHED);
}

/* The flag precedes the flush, so a kernel that commits meanwhile either is flushed here or asks to be. */
static void fail(struct emu_queue *queue, uint32_t syndrome) {
    queue->ring->has_failed = queue->has_failed = true;
    finish(queue, 0, syndrome);
    flush(queue);
}

void emu_queue_recover(struct emu_queue *queue) {
    queue->ring->has_failed = queue->has_failed = false;
}

/* Finds up to the given number of bytes in the next request's buffers. Returns false if those are out of reach. */
static bool find_buffers(const struct emu_queue *queue, uint64_t most, uint32_t access, struct buffers *buffers) {
    const struct emu_ring_entry *entry = next_entry(queue);
    buffers->total = 0;
    for (buffers->count = 0;
         buffers->count < entry->segment_count && buffers->count < EMU_MAX_SEGMENTS && buffers->total < most;) {
        struct emu_segment segment = entry->segments[buffers->count];
        size_t length = segment.length < most - buffers->total ? segment.length : most - buffers->total;
        void *bytes = emu_domain_bytes(queue->settings.dpa->dev, segment.key, segment.address, length, access);
        if (bytes == NULL)
            return false;
        buffers->parts[buffers->count++] = (struct iovec){bytes, length};
        buffers->total += length;
    }
    return true;
}

bool emu_queue_is_dead(const struct emu_queue *queue) {
    return process_of(queue)->faulted;
}

bool emu_queue_can_receive(const struct emu_queue *queue) {
    return !queue->has_failed && !emu_queue_is_dead(queue) && waiting_requests(queue) > 0;
}

void emu_queue_receive(struct emu_queue *queue, const unsigned char *frame, uint32_t length, uint64_t stamp) {
    struct buffers buffers;
    queue->frames++;
    if (!find_buffers(queue, length, DOCA_ACCESS_FLAG_LOCAL_READ_WRITE, &buffers)) {
        fail(queue, EMU_SYNDROME_LOCAL_PROTECTION);
    } else if (buffers.total < length) {
        fail(queue, EMU_SYNDROME_LOCAL_LENGTH);
    } else {
        for (const struct iovec *part = buffers.parts; part < buffers.parts + buffers.count; frame += part++->iov_len)
            memcpy(part->iov_base, frame, part->iov_len);
        emu_stamps_put(&queue->port->stamps, buffers.parts[0].iov_base, stamp);
        finish(queue, length, 0);
    }
}

void emu_queue_announce(struct emu_queue *queue, bool waits) {
    if (queue->finished == (waits ? queue->confirmed : queue->announced))
        return;
    struct emu_message message = {.op = EMU_RING_FINISHED, .arg = {emu_handle_of(queue)}};
    queue->announced = queue->finished;
    if (waits)
        queue->confirmed = queue->finished;
    (waits ? emu_process_consult : emu_process_notify)(process_of(queue), &message);
}

/* Only the system call sees the ring without the lock, and that merely fails if the ring has been unmapped. */
void emu_queue_await_commit(struct emu_queue *queue, uint64_t nanoseconds) {
    _Atomic uint32_t *committed = &queue->ring->committed;
    queue->ring->is_awaited = true;
    uint32_t seen = *committed;
    if (emu_queue_can_receive(queue))
        return;
    emu_unlock();
    syscall(SYS_futex, committed, FUTEX_WAIT, seen, &(struct timespec){.tv_nsec = (long)nanoseconds}, NULL, 0);
    emu_lock();
}

static void send_next(struct emu_queue *queue) {
    struct emu_port *port = queue->port;
    struct buffers buffers;
    if (!find_buffers(queue, UINT64_MAX, DOCA_ACCESS_FLAG_LOCAL_READ_ONLY, &buffers)) {
        fail(queue, EMU_SYNDROME_LOCAL_PROTECTION);
    } else if (!emu_port_carries(port, buffers.total)) {
        fail(queue, EMU_SYNDROME_LOCAL_LENGTH);
    } else {
        uint64_t stamp = emu_stamps_get(&port->stamps, buffers.parts[0].iov_base);
        unsigned char *frame = emu_port_keep(port, &port->sent, (uint32_t)buffers.total, stamp);
        for (const struct iovec *part = buffers.parts; frame && part < buffers.parts + buffers.count; part++)
            frame = mempcpy(frame, part->iov_base, part->iov_len);
        queue->frames++;
        finish(queue, 0, 0);
    }
}

static void send_committed(struct emu_queue *queue) {
    if (!queue->port->has_flow_port && !queue->has_warned) {
        queue->has_warned = true;
        emu_warn("doubt", "frames are sent with no Flow port started. NVIDIA's sample starts one even to send, and "
                          "whether a device needs it is not known.");
    }
    for (uint32_t left = waiting_requests(queue); left > 0 && !queue->has_failed; left--)
        send_next(queue);
}

/* Kernels ask only when they commit sends, or commit to a queue that has failed. They collect the results themselves.
 */
static const char *serve(void *object, struct emu_message *request) {
    struct emu_queue *queue = object;
    if (request->op != EMU_RING_COMMITTED)
        return "the handle is an Ethernet queue";
    if (queue->has_failed)
        flush(queue);
    else if (queue->object.kind == EMU_ETH_SQ)
        send_committed(queue);
    return NULL;
}

static void report_status(const void *object, const struct doca_dpa *base, const struct emu_status *status) {
    const struct emu_queue *queue = object;
    if (queue->settings.dpa->base != base)
        return;
    emu_count(status, "frames", queue->frames);
    emu_count(status, "dropped", queue->dropped);
    emu_count(status, "failed", queue->has_failed);
    EMU_STALL_IF(
        status, queue->has_failed,
        "An Ethernet queue has stopped at an error, such as a frame that is longer than its buffer. Recover it, "
        "and give it buffers that hold the port's largest frame.");
    EMU_STALL_IF(status, queue->dropped > 0,
                 "A receive queue has dropped %" PRIu64 " frames, for which it had no buffer. Post and commit buffers "
                 "before frames come, and post each again after use.",
                 queue->dropped);
}

static doca_error_t create_ring(struct emu_queue *queue) {
    const struct emu_queue_settings *settings = &queue->settings;
    struct emu_process *process = process_of(queue);
    size_t size = sizeof(struct emu_ring) + settings->depth * sizeof(struct emu_ring_entry);
    queue->block = emu_process_alloc(process, size, EMU_BLOCK_OF_EMULATOR);
    EMU_REQUIRE(queue->block, NO_MEMORY, "the heap has no room for the queue's ring.%s", process->heap_advice);
    uint64_t address = emu_block_address(process, queue->block);
    queue->ring = memset(emu_process_bytes(process, address), 0, sizeof(struct emu_ring));
    doca_error_t status =
        emu_device_create(settings->dpa, queue,
                          EMU_DETAILS([EMU_RING_ADDRESS] = address, [EMU_RING_DEPTH] = settings->depth,
                                      [EMU_RING_MAX_SEGMENTS] = settings->max_segments,
                                      [EMU_RING_COMPLETION] = emu_handle_of(settings->completion),
                                      [EMU_RING_USER_INDEX] = settings->user_index));
    if (status != DOCA_SUCCESS)
        emu_process_free(process, queue->block);
    return status;
}

doca_error_t emu_queue_open(struct emu_queue *queue) {
    doca_error_t status = create_ring(queue);
    if (status != DOCA_SUCCESS) {
        emu_object_free(queue);
        return status;
    }
    queue->object.serve = serve;
    queue->object.report_status = report_status;
    queue->port = emu_port_of(&queue->settings.dpa->dev->info->function);
    list_append(&queue->port->queues, &queue->link);
    emu_need(queue, queue->settings.completion);
    return DOCA_SUCCESS;
}

doca_error_t emu_queue_destroy(struct emu_queue *queue) {
    EMU_TRY(emu_check_unused(queue));
    list_remove(&queue->link);
    if (list_is_empty(&queue->port->queues))
        emu_stamps_clear(&queue->port->stamps);
    emu_device_destroy(queue->settings.dpa, queue);
    emu_process_free(process_of(queue), queue->block);
    return emu_object_destroy(queue);
}

struct emu_queue *emu_queue_find(const struct emu_port *port, enum emu_kind kind, uint16_t id) {
    FOR_EACH (queue, struct emu_queue, link, &port->queues) {
        if (queue->object.kind == kind && queue->settings.id == id)
            return queue;
    }
    return NULL;
}
