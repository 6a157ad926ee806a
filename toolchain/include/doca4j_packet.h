/*
 * The device side of io.github.doca4j.packets.PacketHandler:
 *
 *     static enum doca4j_verdict reflect(struct doca4j_packet *packet) { ... }
 *     DOCA4J_PACKET_HANDLER(reflect);
 *
 * Only the verdict, the packet and that macro are for users. docs/formats.md has the layout that the rest shares with
 * Java.
 */
#ifndef DOCA4J_PACKET_H_
#define DOCA4J_PACKET_H_

#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_verbs.h>
#include <dpaintrin.h>
#include <stdbool.h>

enum doca4j_verdict {
    DOCA4J_DROP,
    /* Puts the frame on the wire, through the port that received it. */
    DOCA4J_SEND,
    /* Gives the frame to Java, and not to Linux. */
    DOCA4J_TO_HOST,
};

/* A frame from its destination MAC on, without a checksum at its end. It is valid until the handler returns. */
struct doca4j_packet {
    /* Aligned to 64 bytes. */
    uint8_t *const data;
    /* At least 14, the size of an Ethernet header. The handler may change it, to any size from that to the capacity. */
    uint32_t length;
    const uint32_t capacity;
};

#define DOCA4J_PACKET_VERSION 1
#define DOCA4J_PACKET_LINE 64
#define DOCA4J_PACKET_SHORTEST 14
#define DOCA4J_PACKET_FRAMES_PER_BATCH 64
#define DOCA4J_PACKET_SENDING_BATCHES 32

/* __dpa_thread_time() is reported to count microseconds. A faster clock would only make runs shorter. */
#define DOCA4J_PACKET_RUN_MICROSECONDS 50000

/* The NIC's syndrome for a frame that is longer than its buffer. */
#define DOCA4J_PACKET_LENGTH_SYNDROME 1
#define DOCA4J_PACKET_RECEIVE_FAILED 0x100
#define DOCA4J_PACKET_SEND_FAILED 0x200

#define DOCA4J_PACKET_INLINE static inline __attribute__((__always_inline__))

/* The thread's argument, in the heap. The areas are offsets in the host's memory. */
struct doca4j_packet_settings {
    uint64_t address;
    doca_dpa_dev_mmap_t memory;
    uint32_t linger_microseconds;
    uint64_t progress;
    doca_dpa_dev_notification_completion_t notification;
    doca_dpa_dev_completion_t arrivals, departures;
    doca_dpa_dev_verbs_eth_rq_t receive_queue;
    doca_dpa_dev_verbs_eth_sq_t send_queue;
    uint64_t state_area, host_area, own_lengths_area, own_frames_area, buffers_area;
    uint32_t depth, capacity, stride, host_bytes;
};

/* What Java writes. All counts only grow. */
struct doca4j_packet_orders {
    /* Frames that Java has offered for sending, and bytes that it has taken from the host area. */
    uint64_t own_frames, host_taken;
    /* Copies between the local storage and the state area, and what the last one is. */
    uint64_t copies, copy_offset, copy_bytes, copy_is_write;
    /* How often the receive queue has become ready and empty: once when it was created, and after each recovery. */
    uint64_t openings;
    uint64_t is_closing;
};

/* What the thread writes. */
struct doca4j_packet_report {
    uint64_t sent, dropped, to_host, no_room, too_long, too_short, handled, cycles;
    uint64_t own_frames, host_given, copies, openings;
    /* How often an error has stopped the receive queue. It is stopped while this equals the openings. */
    uint64_t stops;
    /* One of the _FAILED values, with a syndrome. */
    uint64_t failure;
    uint64_t has_ended, is_awake;
};

/* The start of the host's memory. Each cache line has one writer. */
struct doca4j_packet_control {
    _Alignas(DOCA4J_PACKET_LINE) struct doca4j_packet_orders orders;
    _Alignas(DOCA4J_PACKET_LINE) struct doca4j_packet_report report;
};

/* Sends that end with one completion element. The receive buffers from `first_buffer` on are busy until then. */
struct doca4j_packet_sends {
    uint64_t first_buffer;
    uint32_t frames, own_frames;
};

/*
 * What the thread keeps between runs, in the heap. Buffers are posted, filled and posted again in one cyclic order, so
 * these counts say which buffer an element stands for, and the counter in the element is never needed.
 */
struct doca4j_packet_progress {
    struct doca4j_packet_report report;
    uint64_t buffers_posted, buffers_filled, own_frames_posted, batches_posted, batches_sent;
    bool is_closing;
    struct doca4j_packet_sends sending[DOCA4J_PACKET_SENDING_BATCHES];
};

/* One run of the thread. */
struct doca4j_packet_run {
    const struct doca4j_packet_settings *settings;
    struct doca4j_packet_progress *progress;
    uint8_t *window;
    volatile struct doca4j_packet_control *control;
};

/* The frames of one turn. Once a frame has been handled, its length is what is to be sent, or 0. */
struct doca4j_packet_batch {
    uint32_t count, to_send, own_frames;
    uint32_t lengths[DOCA4J_PACKET_FRAMES_PER_BATCH];
};

typedef enum doca4j_verdict doca4j_packet_handle(struct doca4j_packet *packet);

DOCA4J_PACKET_INLINE uint64_t doca4j_packet_slot(const struct doca4j_packet_settings *settings, uint64_t area,
                                                 uint64_t number) {
    return area + (number & (settings->depth - 1)) * settings->stride;
}

DOCA4J_PACKET_INLINE bool doca4j_packet_is_receiving(const struct doca4j_packet_progress *progress) {
    return progress->report.stops != progress->report.openings;
}

/* Word by word, so that Java never sees half of a count. The write-back also covers the frames that were changed. */
DOCA4J_PACKET_INLINE void doca4j_packet_tell(const struct doca4j_packet_run *run) {
    const uint64_t *words = (const uint64_t *)&run->progress->report;
    volatile uint64_t *told = (volatile uint64_t *)&run->control->report;
    for (unsigned i = 0; i < sizeof(struct doca4j_packet_report) / sizeof(*words); i++)
        told[i] = words[i];
    __dpa_thread_window_writeback();
}

/* Counts the sends that have left, and returns whether there was news of any. */
DOCA4J_PACKET_INLINE bool doca4j_packet_take_departures(const struct doca4j_packet_run *run) {
    struct doca4j_packet_progress *progress = run->progress;
    doca_dpa_dev_completion_element_t element;
    uint64_t taken = 0;
    while (progress->batches_sent != progress->batches_posted && !progress->report.failure &&
           doca_dpa_dev_get_completion(run->settings->departures, &element)) {
        taken++;
        if (doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_SEND_ERR) {
            progress->report.failure =
                DOCA4J_PACKET_SEND_FAILED | (uint8_t)doca_dpa_dev_completion_element_get_error_syndrome(element);
        } else {
            const struct doca4j_packet_sends *sends =
                &progress->sending[progress->batches_sent++ % DOCA4J_PACKET_SENDING_BATCHES];
            progress->report.sent += sends->frames;
            progress->report.own_frames += sends->own_frames;
        }
    }
    if (taken > 0)
        doca_dpa_dev_completion_ack(run->settings->departures, taken);
    return taken > 0;
}

/* The first error stops the queue. Those after it only hand back the other buffers, and stand for no frame. */
DOCA4J_PACKET_INLINE void doca4j_packet_note_stop(struct doca4j_packet_progress *progress,
                                                  doca_dpa_dev_completion_element_t element) {
    if (!doca4j_packet_is_receiving(progress))
        return;
    uint8_t syndrome = (uint8_t)doca_dpa_dev_completion_element_get_error_syndrome(element);
    if (syndrome == DOCA4J_PACKET_LENGTH_SYNDROME)
        progress->report.too_long++;
    else
        progress->report.failure = DOCA4J_PACKET_RECEIVE_FAILED | syndrome;
    progress->report.stops++;
}

/* Fills the batch, and returns how many elements that took. */
DOCA4J_PACKET_INLINE uint32_t doca4j_packet_take_arrivals(const struct doca4j_packet_run *run,
                                                          struct doca4j_packet_batch *batch) {
    doca_dpa_dev_completion_t arrivals = run->settings->arrivals;
    doca_dpa_dev_completion_element_t element;
    uint32_t taken = 0;
    for (; taken < DOCA4J_PACKET_FRAMES_PER_BATCH && doca_dpa_dev_get_completion(arrivals, &element); taken++) {
        if (doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_RECV_ERR)
            doca4j_packet_note_stop(run->progress, element);
        else
            batch->lengths[batch->count++] = doca_dpa_dev_completion_element_get_received_bytes(element);
    }
    return taken;
}

/*
 * Appends a frame to the host area, as a word with its length and then its bytes. The area has room for one frame past
 * its end, so none is ever split. Waiting for Java would stop all other traffic, so a frame that finds no room is lost.
 */
DOCA4J_PACKET_INLINE void doca4j_packet_give_to_host(const struct doca4j_packet_run *run, const uint8_t *data,
                                                     uint32_t length, uint64_t host_taken) {
    struct doca4j_packet_report *report = &run->progress->report;
    uint64_t bytes = sizeof(uint64_t) + (length + 7) / 8 * 8;
    if (report->host_given + bytes - host_taken > run->settings->host_bytes) {
        report->no_room++;
        return;
    }
    uint64_t offset = run->settings->host_area + (report->host_given & (run->settings->host_bytes - 1));
    uint64_t *entry = (uint64_t *)(run->window + offset);
    entry[0] = length;
    __builtin_memcpy(entry + 1, data, length);
    report->host_given += bytes;
    report->to_host++;
}

DOCA4J_PACKET_INLINE void doca4j_packet_handle_batch(const struct doca4j_packet_run *run,
                                                     struct doca4j_packet_batch *batch, doca4j_packet_handle *handle) {
    const struct doca4j_packet_settings *settings = run->settings;
    struct doca4j_packet_report *report = &run->progress->report;
    uint64_t host_taken = run->control->orders.host_taken, first = run->progress->buffers_filled;
    uint64_t began = __dpa_thread_cycles();
    for (uint32_t i = 0; i < batch->count; i++) {
        uint8_t *data = run->window + doca4j_packet_slot(settings, settings->buffers_area, first + i);
        struct doca4j_packet packet = {data, batch->lengths[i], settings->capacity};
        batch->lengths[i] = 0;
        /* A frame of a wrong size keeps this verdict, and so is counted for its size below. */
        enum doca4j_verdict verdict = DOCA4J_SEND;
        if (packet.length >= DOCA4J_PACKET_SHORTEST && packet.length <= settings->capacity) {
            verdict = handle(&packet);
            report->handled++;
        }
        if (verdict != DOCA4J_SEND && verdict != DOCA4J_TO_HOST) {
            report->dropped++;
        } else if (packet.length < DOCA4J_PACKET_SHORTEST) {
            report->too_short++;
        } else if (packet.length > settings->capacity) {
            report->too_long++;
        } else if (verdict == DOCA4J_TO_HOST) {
            doca4j_packet_give_to_host(run, data, packet.length, host_taken);
        } else {
            batch->lengths[i] = packet.length;
            batch->to_send++;
        }
    }
    report->cycles += __dpa_thread_cycles() - began;
    run->progress->buffers_filled += batch->count;
}

/* The thread itself copies its state for Java, between two frames, so that neither side sees half of a change. */
DOCA4J_PACKET_INLINE bool doca4j_packet_copy_state(const struct doca4j_packet_run *run) {
    const volatile struct doca4j_packet_orders *orders = &run->control->orders;
    if (orders->copies == run->progress->report.copies)
        return false;
    /* The order must be read after its count. */
    __dpa_thread_window_read_inv();
    uint8_t *state = (uint8_t *)doca_dpa_dev_thread_get_local_storage() + orders->copy_offset;
    uint8_t *area = run->window + run->settings->state_area;
    if (orders->copy_is_write)
        __builtin_memcpy(state, area, orders->copy_bytes);
    else
        __builtin_memcpy(area, state, orders->copy_bytes);
    run->progress->report.copies++;
    return true;
}

DOCA4J_PACKET_INLINE void doca4j_packet_post_send(const struct doca4j_packet_settings *settings, uint64_t offset,
                                                  uint32_t length, bool is_last) {
    struct doca_dpa_dev_verbs_sge frame = {settings->address + offset, length, settings->memory};
    struct doca_dpa_dev_verbs_send_wr request = {0};
    doca_dpa_dev_verbs_send_wr_set_sg_list(&request, &frame);
    doca_dpa_dev_verbs_send_wr_set_sg_num_sge(&request, 1);
    doca_dpa_dev_verbs_send_wr_set_opcode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_OPCODE_SEND);
    doca_dpa_dev_verbs_send_wr_set_send_flags(&request, is_last ? DOCA_DPA_DEV_VERBS_SEND_WR_FLAGS_SIGNALED : 0);
    doca_dpa_dev_verbs_send_wr_set_fence_mode(&request, DOCA_DPA_DEV_VERBS_SEND_WR_FM_NO_FENCE);
    doca_dpa_dev_verbs_eth_sq_post_send_wr(settings->send_queue, &request);
}

/* The send queue is as deep as the receive buffers and Java's together, so it cannot overflow. */
DOCA4J_PACKET_INLINE void doca4j_packet_send(const struct doca4j_packet_run *run,
                                             const struct doca4j_packet_batch *batch) {
    const struct doca4j_packet_settings *settings = run->settings;
    struct doca4j_packet_progress *progress = run->progress;
    uint32_t left = batch->to_send + batch->own_frames;
    if (left == 0)
        return;
    uint64_t first = progress->buffers_filled - batch->count;
    for (uint32_t i = 0; i < batch->count; i++)
        if (batch->lengths[i] > 0)
            doca4j_packet_post_send(settings, doca4j_packet_slot(settings, settings->buffers_area, first + i),
                                    batch->lengths[i], --left == 0);
    const uint32_t *own_lengths = (const uint32_t *)(run->window + settings->own_lengths_area);
    while (left > 0) {
        uint64_t number = progress->own_frames_posted++;
        doca4j_packet_post_send(settings, doca4j_packet_slot(settings, settings->own_frames_area, number),
                                own_lengths[number & (settings->depth - 1)], --left == 0);
    }
    progress->sending[progress->batches_posted++ % DOCA4J_PACKET_SENDING_BATCHES] =
        (struct doca4j_packet_sends){first, batch->to_send, batch->own_frames};
    doca_dpa_dev_verbs_eth_sq_commit_send(settings->send_queue);
}

/* Posts every buffer that is free again. */
DOCA4J_PACKET_INLINE void doca4j_packet_post_buffers(const struct doca4j_packet_run *run) {
    const struct doca4j_packet_settings *settings = run->settings;
    struct doca4j_packet_progress *progress = run->progress;
    uint64_t first_busy = progress->batches_sent == progress->batches_posted
                              ? progress->buffers_filled
                              : progress->sending[progress->batches_sent % DOCA4J_PACKET_SENDING_BATCHES].first_buffer;
    uint64_t end = first_busy + settings->depth;
    if (progress->buffers_posted == end || progress->is_closing || !doca4j_packet_is_receiving(progress))
        return;
    struct doca_dpa_dev_verbs_sge buffer = {0, settings->stride, settings->memory};
    struct doca_dpa_dev_verbs_recv_wr request = {0};
    doca_dpa_dev_verbs_recv_wr_set_sg_list(&request, &buffer);
    doca_dpa_dev_verbs_recv_wr_set_sg_num_sge(&request, 1);
    for (uint64_t number = progress->buffers_posted; number != end; number++) {
        buffer.addr = settings->address + doca4j_packet_slot(settings, settings->buffers_area, number);
        doca_dpa_dev_verbs_eth_rq_post_recv_wr(settings->receive_queue, &request);
    }
    progress->buffers_posted = end;
    doca_dpa_dev_verbs_eth_rq_commit_recv(settings->receive_queue);
}

/* Fills a receive queue that Java has created or recovered. Java hears of that only when frames can arrive. */
DOCA4J_PACKET_INLINE bool doca4j_packet_open_queue(const struct doca4j_packet_run *run) {
    struct doca4j_packet_progress *progress = run->progress;
    if (run->control->orders.openings == progress->report.openings)
        return false;
    doca_dpa_dev_completion_element_t handed_back;
    while (doca_dpa_dev_get_completion(run->settings->arrivals, &handed_back))
        doca_dpa_dev_completion_ack(run->settings->arrivals, 1);
    progress->report.openings++;
    progress->buffers_posted = progress->buffers_filled;
    doca4j_packet_post_buffers(run);
    doca4j_packet_tell(run);
    return true;
}

/* Does all that is waiting, up to one batch of frames, and returns whether there was anything. */
DOCA4J_PACKET_INLINE bool doca4j_packet_turn(const struct doca4j_packet_run *run, doca4j_packet_handle *handle) {
    struct doca4j_packet_progress *progress = run->progress;
    const volatile struct doca4j_packet_orders *orders = &run->control->orders;
    struct doca4j_packet_batch batch;
    batch.count = batch.to_send = batch.own_frames = 0;
    bool has_departures = doca4j_packet_take_departures(run);
    /* The NIC can fill the buffers of those frames while this turn goes on. */
    if (has_departures)
        doca4j_packet_post_buffers(run);
    bool can_send =
        progress->batches_posted - progress->batches_sent < DOCA4J_PACKET_SENDING_BATCHES && !progress->report.failure;
    uint32_t elements = can_send ? doca4j_packet_take_arrivals(run, &batch) : 0;
    /* The frames must be read after their elements. This also brings Java's latest orders. */
    __dpa_thread_window_read_inv();

    uint64_t host_given = progress->report.host_given;
    if (batch.count > 0)
        doca4j_packet_handle_batch(run, &batch, handle);
    /* This also writes back what the handler has stored in the heap. */
    if (elements > 0)
        doca_dpa_dev_completion_ack(run->settings->arrivals, elements);
    if (can_send && (batch.own_frames = (uint32_t)(orders->own_frames - progress->own_frames_posted)) > 0) {
        /* The lengths must be read after their count. */
        __dpa_thread_window_read_inv();
    }
    bool has_copied = doca4j_packet_copy_state(run);
    if (has_copied || progress->report.host_given != host_given) {
        /* What Java is to read must arrive before its count. */
        __dpa_thread_window_writeback();
    }
    bool has_news = has_departures || elements > 0 || has_copied;
    if (has_news)
        doca4j_packet_tell(run);
    doca4j_packet_send(run, &batch);
    doca4j_packet_post_buffers(run);
    bool has_opened = doca4j_packet_open_queue(run);

    /* Frames and orders may have come just before the close, so one more turn has to find nothing. */
    bool begins_to_close = !progress->is_closing && orders->is_closing;
    progress->is_closing |= begins_to_close;
    return has_news || batch.own_frames > 0 || has_opened || begins_to_close;
}

DOCA4J_PACKET_INLINE void doca4j_packet_arm(const struct doca4j_packet_settings *settings) {
    doca_dpa_dev_completion_request_notification(settings->arrivals);
    doca_dpa_dev_completion_request_notification(settings->departures);
}

/*
 * One run of the thread. The NIC wakes it for frames, and it takes one more turn after arming, in case a frame came
 * just before that. Java wakes it for orders: while one is open, Java keeps reading is_awake, and notifies once that is
 * 0.
 */
DOCA4J_PACKET_INLINE void doca4j_packet_serve(const struct doca4j_packet_settings *settings,
                                              doca4j_packet_handle *handle) {
    struct doca4j_packet_progress *progress = (struct doca4j_packet_progress *)settings->progress;
    if (progress->report.has_ended)
        return;
    uint8_t *window = (uint8_t *)doca_dpa_dev_mmap_get_external_ptr(settings->memory, settings->address);
    const struct doca4j_packet_run run = {settings, progress, window, (volatile struct doca4j_packet_control *)window};
    progress->report.is_awake = 1;
    doca4j_packet_tell(&run);
    bool is_armed = false;
    for (uint64_t started = __dpa_thread_time(), last_busy = started;;) {
        bool was_busy = doca4j_packet_turn(&run, handle);
        uint64_t now = __dpa_thread_time();
        if (progress->report.failure ||
            (progress->is_closing && !was_busy && progress->batches_sent == progress->batches_posted)) {
            progress->report.has_ended = 1;
            break;
        }
        if (was_busy) {
            if (now - started > DOCA4J_PACKET_RUN_MICROSECONDS) {
                /* A new run resets the watchdog. doca_dpa_dev_thread_retrigger would need DOCA 3.5. */
                doca4j_packet_arm(settings);
                doca_dpa_dev_thread_notify(settings->notification);
                return;
            }
            last_busy = now;
            is_armed = false;
        } else if (is_armed) {
            break;
        } else if (now - last_busy >= settings->linger_microseconds) {
            doca4j_packet_arm(settings);
            is_armed = true;
        }
    }
    progress->report.is_awake = 0;
    doca4j_packet_tell(&run);
}

/*
 * Offers `enum doca4j_verdict handler(struct doca4j_packet *)` to Java under its own name.
 * The struct here is never stored: pointing to it puts the version in the app's manifest.
 */
#define DOCA4J_PACKET_HANDLER(handler)                                                                                 \
    struct doca4j_packet_handler_##handler {                                                                           \
        char version[DOCA4J_PACKET_VERSION];                                                                           \
    };                                                                                                                 \
    __dpa_global__ void doca4j_packet_handler_##handler(uint64_t doca4j_settings) {                                    \
        const struct doca4j_packet_handler_##handler *doca4j_description = 0;                                          \
        (void)doca4j_description;                                                                                      \
        doca4j_packet_serve((const struct doca4j_packet_settings *)doca4j_settings, handler);                          \
        doca_dpa_dev_thread_reschedule();                                                                              \
    }                                                                                                                  \
    _Static_assert(__builtin_types_compatible_p(__typeof__(handler), doca4j_packet_handle),                            \
                   #handler " must take a struct doca4j_packet *, and return an enum doca4j_verdict")

#endif
