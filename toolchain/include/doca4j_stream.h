/*
 * The device side of io.github.doca4j.dpa.RequestStream:
 *
 *     static void add(const struct terms *request, struct sum *reply) { ... }
 *     DOCA4J_STREAM_HANDLER(add, struct terms, struct sum);
 *
 * Only that macro is for users. docs/formats.md has the layout that the rest shares with Java.
 */
#ifndef DOCA4J_STREAM_H_
#define DOCA4J_STREAM_H_

#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <dpaintrin.h>

#define DOCA4J_STREAM_VERSION 2
#define DOCA4J_STREAM_LINE 64

/* __dpa_thread_time() is reported to count microseconds. A faster clock would only make these times shorter. */
#define DOCA4J_STREAM_RUN_MICROSECONDS 50000
#define DOCA4J_STREAM_BATCH_MICROSECONDS 200
#define DOCA4J_STREAM_REQUESTS_PER_CLOCK_READ 8

#define DOCA4J_STREAM_INLINE static inline __attribute__((__always_inline__))

/* The thread's argument, in the heap. */
struct doca4j_stream_settings {
    uint64_t address;
    doca_dpa_dev_notification_completion_t notification;
    doca_dpa_dev_mmap_t memory;
    uint32_t capacity;
    uint32_t linger_microseconds;
};

/* The start of the host's memory. Each cache line has one writer: here the host, and then the thread. */
struct doca4j_stream_control {
    _Alignas(DOCA4J_STREAM_LINE) uint64_t submitted;
    uint64_t is_closing;
    _Alignas(DOCA4J_STREAM_LINE) uint64_t answered;
    uint64_t is_awake;
    uint64_t cycles;
};

struct doca4j_stream_ring {
    volatile struct doca4j_stream_control *control;
    const char *requests;
    char *replies;
    uint64_t request_bytes, reply_bytes, capacity;
};

typedef void doca4j_stream_handle(const void *request, void *reply);

DOCA4J_STREAM_INLINE uint64_t doca4j_stream_look(const volatile uint64_t *word) {
    __dpa_thread_window_read_inv();
    return *word;
}

DOCA4J_STREAM_INLINE void doca4j_stream_tell(volatile uint64_t *word, uint64_t value) {
    *word = value;
    __dpa_thread_window_writeback();
}

/* Whoever gets a reply can read what the handler has stored in the heap. The cycles share the count's write-back. */
DOCA4J_STREAM_INLINE void doca4j_stream_tell_answered(const struct doca4j_stream_ring *ring, uint64_t answered,
                                                      uint64_t cycles) {
    __dpa_thread_memory_writeback();
    ring->control->cycles = cycles;
    doca4j_stream_tell(&ring->control->answered, answered);
}

/* Answers at most half of the ring, so that the host works on the other half meanwhile. Returns the new position. */
DOCA4J_STREAM_INLINE uint64_t doca4j_stream_answer(const struct doca4j_stream_ring *ring, doca4j_stream_handle *handle,
                                                   uint64_t position, uint64_t submitted, uint64_t began) {
    uint64_t most = (ring->capacity + 1) / 2, count = submitted - position < most ? submitted - position : most;
    /* The requests must be read after their count. */
    __dpa_thread_window_read_inv();
    for (uint64_t done = 1; done <= count; done++) {
        uint64_t slot = position++ & (ring->capacity - 1);
        void *reply = ring->replies + slot * ring->reply_bytes;
        handle(ring->requests + slot * ring->request_bytes, reply);
        if (done % DOCA4J_STREAM_REQUESTS_PER_CLOCK_READ == 0 &&
            __dpa_thread_time() - began > DOCA4J_STREAM_BATCH_MICROSECONDS)
            break;
    }
    /* The replies must arrive before their count. */
    __dpa_thread_window_writeback();
    return position;
}

/*
 * One run of the thread. It goes to sleep without a last look at the ring, because the two sides need not agree on who
 * came first: while a request is unanswered, the host keeps reading is_awake, and notifies the thread once that is 0.
 */
DOCA4J_STREAM_INLINE void doca4j_stream_run(const struct doca4j_stream_settings *settings, doca4j_stream_handle *handle,
                                            uint64_t request_bytes, uint64_t reply_bytes) {
    char *memory = (char *)doca_dpa_dev_mmap_get_external_ptr(settings->memory, settings->address);
    char *requests = memory + sizeof(struct doca4j_stream_control);
    uint64_t lines = (settings->capacity * request_bytes + DOCA4J_STREAM_LINE - 1) / DOCA4J_STREAM_LINE;
    const struct doca4j_stream_ring ring = {
        .control = (volatile struct doca4j_stream_control *)memory,
        .requests = requests,
        .replies = requests + lines * DOCA4J_STREAM_LINE,
        .request_bytes = request_bytes,
        .reply_bytes = reply_bytes,
        .capacity = settings->capacity,
    };
    doca4j_stream_tell(&ring.control->is_awake, 1);
    uint64_t answered = doca4j_stream_look(&ring.control->answered), cycles = ring.control->cycles;
    for (uint64_t started = __dpa_thread_time(), last_busy = started;;) {
        uint64_t now = __dpa_thread_time(), submitted = doca4j_stream_look(&ring.control->submitted);
        if (ring.control->is_closing || (submitted == answered && now - last_busy >= settings->linger_microseconds)) {
            doca4j_stream_tell(&ring.control->is_awake, 0);
            return;
        }
        if (submitted == answered)
            continue;
        /* Each execution unit has a counter of its own, so only a difference within one run means anything. */
        uint64_t cycles_before = __dpa_thread_cycles();
        answered = doca4j_stream_answer(&ring, handle, answered, submitted, now);
        cycles += __dpa_thread_cycles() - cycles_before;
        doca4j_stream_tell_answered(&ring, answered, cycles);
        last_busy = __dpa_thread_time();
        if (last_busy - started > DOCA4J_STREAM_RUN_MICROSECONDS) {
            /* A new run resets the watchdog. doca_dpa_dev_thread_retrigger would need DOCA 3.5. */
            doca_dpa_dev_thread_notify(settings->notification);
            return;
        }
    }
}

/*
 * Makes `void handler(const request_type *, reply_type *)` the handler of streams. The reply starts as zeros.
 * The struct here is never stored: pointing to it puts the two types and the version in the app's manifest.
 */
#define DOCA4J_STREAM_HANDLER(handler, request_type, reply_type)                                                       \
    struct doca4j_handler_##handler {                                                                                  \
        request_type request;                                                                                          \
        reply_type reply;                                                                                              \
        char version[DOCA4J_STREAM_VERSION];                                                                           \
    };                                                                                                                 \
    static inline void doca4j_handle_##handler(const void *doca4j_request, void *doca4j_reply) {                       \
        __builtin_memset(doca4j_reply, 0, sizeof(reply_type));                                                         \
        handler((const request_type *)doca4j_request, (reply_type *)doca4j_reply);                                     \
    }                                                                                                                  \
    __dpa_global__ void doca4j_handler_##handler(uint64_t doca4j_settings) {                                           \
        const struct doca4j_handler_##handler *doca4j_types = 0;                                                       \
        doca4j_stream_run((const struct doca4j_stream_settings *)doca4j_settings, doca4j_handle_##handler,             \
                          sizeof(doca4j_types->request), sizeof(doca4j_types->reply));                                 \
        doca_dpa_dev_thread_reschedule();                                                                              \
    }                                                                                                                  \
    _Static_assert(sizeof(request_type) > 0 && sizeof(reply_type) > 0 &&                                               \
                       _Alignof(struct doca4j_handler_##handler) <= DOCA4J_STREAM_LINE,                                \
                   "the request and the reply of " #handler " each need a field, and an alignment of at most 64")

#endif
