#include "completion.h"

#include <doca_dpa_dev_comch_msgq.h>
#include <doca_dpa_dev_rdma.h>
#include <stdlib.h>

#include "device/base/death.h"
#include "device/base/hazard.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"
#include "device/run/window.h"
#include "thread.h"

#define ELEMENT_MAGIC 0xc0391e7e1e3e27

extern const int doca4j_emu_generating_empty_cqe __attribute__((weak));

struct completion {
    struct device_object object;
    uint64_t thread;
    /* Whether the next element triggers the thread. */
    bool armed;
    uint64_t size, pushed, read, acknowledged, errors;
    /* Later errors follow from the first. */
    uint32_t first_syndrome;
    struct emu_element *elements;
};

struct retired {
    struct retired_completion header;
    struct completion completion;
};

static void init(void *object, const uint64_t *details) {
    struct completion *completion = object;
    completion->thread = details[0];
    completion->size = details[1];
    completion->armed = true;
    completion->elements = device_alloc((completion->size + 1) * sizeof(*completion->elements));
}

/*
 * NVIDIA's samples destroy a thread's completions before they stop it, as soon as it has signalled the host. On a
 * device its run is over by then, and here it may not be, so the rest of that run can still use the completion.
 */
static void release(void *object) {
    struct completion *completion = object;
    struct link *retired = thread_retired_completions(completion->thread);
    if (retired == NULL) {
        free(completion->elements);
        return;
    }
    struct retired *copy = device_alloc(sizeof(*copy));
    copy->header.elements = completion->elements;
    copy->completion = *completion;
    copy->completion.thread = 0;
    list_append(retired, &copy->header.link);
}

static struct completion *resolve(uint64_t handle, enum emu_kind kind, const char *function) {
    FOR_EACH (retired, struct retired, header.link, &self->retired_completions) {
        if (retired->completion.object.handle == handle)
            return &retired->completion;
    }
    return object_resolve(handle, kind, true, function);
}

static void report_status(const void *object, const struct emu_status *status) {
    const struct completion *completion = object;
    emu_count(status, "armed", completion->armed);
    emu_count(status, "elements", completion->pushed);
    emu_count(status, "read", completion->read);
    emu_count(status, "acknowledged", completion->acknowledged);
    emu_count(status, "errors", completion->errors);
    EMU_STALL_IF(status, completion->errors > 0, "A completion has had an error, with the syndrome %#x: %s.",
                 completion->first_syndrome, emu_syndrome_text(completion->first_syndrome));
    const char *thread = thread_name_if_idle(completion->thread);
    EMU_STALL_IF(status, thread && !completion->armed && completion->read < completion->pushed,
                 "The DPA thread %s has not re-armed its completion, so the elements there do not trigger it. Call "
                 "%s_completion_request_notification before each reschedule.",
                 thread,
                 emu_handle_kind(completion->object.handle) == EMU_COMPLETION ? "doca_dpa_dev"
                                                                              : "doca_dpa_dev_comch_consumer");
}

const struct object_class completion_class = {sizeof(struct completion), init, release, report_status};

static void trigger_if_armed(struct completion *completion) {
    if (completion->armed && completion->read < completion->pushed) {
        completion->armed = false;
        thread_trigger(completion->thread, completion->object.handle);
    }
}

void completion_push(uint64_t handle, struct emu_element element) {
    struct completion *completion = object_find(handle);
    RULE(completion->pushed - completion->acknowledged < completion->size,
         "A completion of %lu entries overflowed: make it larger, or call doca_dpa_dev_completion_ack sooner",
         completion->size);
    if (element.syndrome != 0 && completion->errors++ == 0)
        completion->first_syndrome = element.syndrome;
    element.magic = ELEMENT_MAGIC;
    element.timestamp = emu_clock(CLOCK_MONOTONIC);
    completion->elements[completion->pushed++ % completion->size] = element;
    trigger_if_armed(completion);
}

static const struct emu_element *next_element(uint64_t handle, enum emu_kind kind, const char *function) {
    LOCKED_CALL();
    struct completion *completion = resolve(handle, kind, function);
    if (completion->read == completion->pushed)
        return NULL;
    self->empty_polls = 0;
    WHEN_CHECKED(check_acquire(handle));
    return &completion->elements[completion->read++ % completion->size];
}

static int take_element(uint64_t handle, enum emu_kind kind, uint64_t *element, const char *function) {
    const struct emu_element *next = next_element(handle, kind, function);
    if (next == NULL) {
        yield_core();
        return false;
    }
    WHEN_CHECKED(check_take_element(next));
    /* A kernel must invalidate its window before it uses a frame, so doing that for each frame would only cost time. */
    if (!next->is_of_ethernet)
        window_hear_host();
    *element = (uintptr_t)next;
    return true;
}

static void acknowledge(uint64_t handle, enum emu_kind kind, uint64_t count, const char *function) {
    LOCKED_CALL();
    struct completion *completion = resolve(handle, kind, function);
    RULE(count <= completion->read - completion->acknowledged, "%s: more elements are acknowledged than were read",
         function);
    completion->acknowledged += count;
    WHEN_CHECKED(check_write_back());
}

static void arm(uint64_t handle, enum emu_kind kind, const char *function) {
    LOCKED_CALL();
    struct completion *completion = resolve(handle, kind, function);
    completion->armed = true;
    trigger_if_armed(completion);
}

#define DEFINE_QUEUE_CALLS(prefix, kind)                                                                               \
    int prefix##_get_completion(uint64_t handle, uint64_t *element) {                                                  \
        return take_element(handle, kind, element, __func__);                                                          \
    }                                                                                                                  \
    void prefix##_completion_ack(uint64_t handle, uint64_t count) {                                                    \
        acknowledge(handle, kind, count, __func__);                                                                    \
    }                                                                                                                  \
    void prefix##_completion_request_notification(uint64_t handle) {                                                   \
        arm(handle, kind, __func__);                                                                                   \
    }

DEFINE_QUEUE_CALLS(doca_dpa_dev, EMU_COMPLETION)
DEFINE_QUEUE_CALLS(doca_dpa_dev_comch_consumer, EMU_CONSUMER_COMPLETION)

static void check_may_notify(const void *caller) {
    if (&doca4j_emu_generating_empty_cqe == NULL)
        device_doubt(caller, "the app has no attributes file. Such apps have notified threads on a device, but from "
                             "DOCA 3.2 NVIDIA's samples set the process attribute Generating_Empty_CQE for that.");
    else if (!doca4j_emu_generating_empty_cqe)
        KERNEL_HAZARD(caller, "from DOCA 3.2, doca_dpa_dev_thread_notify wakes nothing unless the app has the process "
                              "attribute Generating_Empty_CQE. Set that to true in the app's attributes.");
}

void doca_dpa_dev_thread_notify(doca_dpa_dev_notification_completion_t comp_handle) {
    LOCKED_CALL();
    const struct completion *notification = OWN(comp_handle, EMU_NOTIFICATION);
    if (EMU_RELEASE_NUMBER >= 302 && device.app_version >= DOCA4J_EMU_APP_WITH_ATTRIBUTES)
        check_may_notify(CALLER);
    WHEN_CHECKED(check_release(comp_handle));
    thread_trigger(notification->thread, comp_handle);
}

#define DEFINE_ELEMENT_GETTER(type, name, field)                                                                       \
    type name(doca_dpa_dev_completion_element_t comp_element) {                                                        \
        const struct emu_element *element = (const void *)comp_element;                                                \
        RULE(element && element->magic == ELEMENT_MAGIC, "%s: the value is no completion element", __func__);          \
        return element->field;                                                                                         \
    }

DEFINE_ELEMENT_GETTER(doca_dpa_dev_completion_type_t, doca_dpa_dev_get_completion_type, type)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_get_completion_user_data, user_data)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_get_completion_immediate, immediate)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_swqe_opcode, opcode)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_srqn, shared_queue_number)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_qpn, queue_number)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_wqe_counter, wqe_counter)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_received_bytes, received_bytes)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_error_syndrome, syndrome)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_completion_element_get_vendor_error_syndrome, vendor_syndrome)
DEFINE_ELEMENT_GETTER(uint64_t, doca_dpa_dev_completion_element_get_timestamp, timestamp)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_rdma_completion_get_wr_index, receive_index)
DEFINE_ELEMENT_GETTER(uint32_t, doca_dpa_dev_comch_consumer_get_completion_producer_id, user_data)

const uint8_t *doca_dpa_dev_comch_consumer_get_completion_imm(doca_dpa_dev_comch_consumer_completion_element_t element,
                                                              uint32_t *imm_length) {
    *imm_length = doca_dpa_dev_completion_element_get_received_bytes(element);
    return ((const struct emu_element *)element)->message;
}
