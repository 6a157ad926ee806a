/*
 * The measured functions of DOCA's ABI, doing no more than a caller needs to go on. The rest, which only sets up a
 * context, comes from the emulator that this library is linked to. Unused parameters are the point here.
 */
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <doca_dpa.h>
#include <doca_sync_event.h>
#include <stdarg.h>
#include <stdlib.h>

struct doca_sync_event {
    _Alignas(64) uint64_t counter;
};

/* Every RPC is "sum" of kernels.c, so that each caller can show that its arguments arrive. */
doca_error_t doca_dpa_rpc(struct doca_dpa *dpa, doca_dpa_func_t *func, uint64_t *retval, ...) {
    va_list arguments;
    va_start(arguments, retval);
    uint64_t first = va_arg(arguments, uint64_t), second = va_arg(arguments, uint64_t);
    *retval = first + second + va_arg(arguments, uint32_t);
    va_end(arguments);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_kernel_launch_update_set(struct doca_dpa *dpa, struct doca_sync_event *wait_event,
                                               uint64_t wait_threshold, struct doca_sync_event *comp_event,
                                               uint64_t comp_count, unsigned int num_threads, doca_dpa_func_t *func,
                                               ...) {
    comp_event->counter = comp_count;
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_create(struct doca_sync_event **event) {
    *event = aligned_alloc(_Alignof(struct doca_sync_event), sizeof(**event));
    return *event ? doca_sync_event_update_set(*event, 0) : DOCA_ERROR_NO_MEMORY;
}

doca_error_t doca_sync_event_destroy(struct doca_sync_event *event) {
    free(event);
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_get_dpa_handle(struct doca_sync_event *event, struct doca_dpa *dpa,
                                            doca_dpa_dev_sync_event_t *handle) {
    *handle = (uintptr_t)event;
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_get(struct doca_sync_event *event, uint64_t *value) {
    *value = event->counter;
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_update_set(struct doca_sync_event *event, uint64_t value) {
    event->counter = value;
    return DOCA_SUCCESS;
}

#define SUCCEED(name, ...)                                                                                             \
    doca_error_t name(__VA_ARGS__) {                                                                                   \
        return DOCA_SUCCESS;                                                                                           \
    }

SUCCEED(doca_sync_event_add_publisher_location_cpu, struct doca_sync_event *event, struct doca_dev *dev)
SUCCEED(doca_sync_event_add_publisher_location_dpa, struct doca_sync_event *event, struct doca_dpa *dpa)
SUCCEED(doca_sync_event_add_subscriber_location_cpu, struct doca_sync_event *event, struct doca_dev *dev)
SUCCEED(doca_sync_event_add_subscriber_location_dpa, struct doca_sync_event *event, struct doca_dpa *dpa)
SUCCEED(doca_sync_event_start, struct doca_sync_event *event)
SUCCEED(doca_dpa_h2d_memcpy, struct doca_dpa *dpa, doca_dpa_dev_uintptr_t dst_ptr, void *src_ptr, size_t size)
SUCCEED(doca_dpa_d2h_memcpy, struct doca_dpa *dpa, void *dst_ptr, doca_dpa_dev_uintptr_t src_ptr, size_t size)
