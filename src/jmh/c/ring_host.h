/*
 * A C host for the stream handler "add" of kernels.c, with a stream's default settings and the ring of docs/formats.md.
 * It writes requests straight into the ring and checks replies there, so unlike Java it copies nothing.
 */
#ifndef RING_HOST_H
#define RING_HOST_H

#include <doca_dpa.h>
#include <doca_mmap.h>
#include <sched.h>
#include <stdatomic.h>

#include "timing.h"

#define RING_CAPACITY 1024
#define RING_LINGER_MICROSECONDS 20000
#define RING_BATCH 16384

extern doca_dpa_func_t doca4j_handler_add, doca4j_wake;

/* Whole pages, as Java registers. */
static struct {
    _Alignas(4096) _Atomic uint64_t submitted;
    _Alignas(64) _Atomic uint64_t answered;
    _Atomic uint64_t is_awake;
    _Alignas(64) uint64_t requests[RING_CAPACITY][2];
    uint64_t replies[RING_CAPACITY];
} ring;

static struct {
    uint64_t address;
    doca_dpa_dev_notification_completion_t notification;
    doca_dpa_dev_mmap_t memory;
    uint32_t capacity, linger_microseconds;
} ring_settings = {.capacity = RING_CAPACITY, .linger_microseconds = RING_LINGER_MICROSECONDS};

static struct doca_dpa *ring_dpa;

static void open_ring(struct doca_dev *device, struct doca_dpa *dpa) {
    struct doca_mmap *memory;
    struct doca_dpa_thread *thread;
    struct doca_dpa_notification_completion *notification;
    doca_dpa_dev_uintptr_t argument;
    ring_dpa = dpa;
    ring_settings.address = (uintptr_t)&ring;
    MUST(doca_mmap_create(&memory));
    MUST(doca_mmap_set_memrange(memory, &ring, sizeof(ring)));
    MUST(doca_mmap_add_dev(memory, device));
    MUST(doca_mmap_start(memory));
    MUST(doca_mmap_dev_get_dpa_handle(memory, device, &ring_settings.memory));
    MUST(doca_dpa_mem_alloc(dpa, sizeof(ring_settings), &argument));
    MUST(doca_dpa_thread_create(dpa, &thread));
    MUST(doca_dpa_thread_set_func_arg(thread, doca4j_handler_add, argument));
    MUST(doca_dpa_thread_start(thread));
    MUST(doca_dpa_notification_completion_create(dpa, thread, &notification));
    MUST(doca_dpa_notification_completion_start(notification));
    MUST(doca_dpa_notification_completion_get_dpa_handle(notification, &ring_settings.notification));
    MUST(doca_dpa_h2d_memcpy(dpa, argument, &ring_settings, sizeof(ring_settings)));
    MUST(doca_dpa_thread_run(thread));
}

static void wait_for_handler(void) {
    uint64_t result;
    if (!atomic_load_explicit(&ring.is_awake, memory_order_acquire))
        MUST(doca_dpa_rpc(ring_dpa, doca4j_wake, &result, (uint64_t)0, ring_settings.notification));
    sched_yield();
}

/* Keeps the ring full for one request more, and checks the replies that make room. */
static void ring_request(void) {
    static uint64_t written, checked;
    if (written - checked == RING_CAPACITY) {
        atomic_store_explicit(&ring.submitted, written, memory_order_release);
        uint64_t answered;
        while ((answered = atomic_load_explicit(&ring.answered, memory_order_acquire)) == checked)
            wait_for_handler();
        for (; checked < answered; checked++)
            if (ring.replies[checked % RING_CAPACITY] != checked + 1)
                errx(EXIT_FAILURE, "a reply is wrong");
    }
    ring.requests[written % RING_CAPACITY][0] = written;
    ring.requests[written % RING_CAPACITY][1] = 1;
    written++;
}

#endif
