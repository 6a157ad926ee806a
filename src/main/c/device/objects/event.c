#include "event.h"

#include <doca_dpa_dev_sync_event.h>

#include "device/base/death.h"
#include "device/base/event_state.h"
#include "device/base/hazard.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"
#include "device/run/window.h"
#include "launch.h"

static void init(void *object, const uint64_t *details) {
    struct event *event = object;
    event->counter = &device.shared->counters[details[0]];
    event->kernels_update = details[1];
    event->dpa_subscribes = details[2];
    list_init(&event->waiting_launches);
}

/* Launches that still wait for it never start. */
static void release(void *object) {
    list_remove(&((struct event *)object)->waiting_launches);
}

static void report_status(const void *object, const struct emu_status *status) {
    launches_report_waiting(object, status);
}

const struct object_class event_class = {sizeof(struct event), init, release, report_status};

static bool lives_on_host(uint64_t handle, const char *function) {
    LOCKED_CALL();
    return !((struct event *)object_resolve(handle, EMU_SYNC_EVENT, false, function))->dpa_subscribes;
}

/* A get or a set reaches a counter on the host through the thread's one window. */
static void reach_counter(uint64_t handle, const void *caller, const char *function) {
    if (self->window && lives_on_host(handle, function))
        window_leave(caller, function);
}

void doca_dpa_dev_sync_event_get(doca_dpa_dev_sync_event_t dpa_dev_se_handle, uint64_t *value) {
    static _Thread_local uint64_t last_event, last_value;
    reach_counter(dpa_dev_se_handle, CALLER, __func__);
    uint64_t count;
    {
        LOCKED_CALL();
        count = *((struct event *)SHARED(dpa_dev_se_handle, EMU_SYNC_EVENT))->counter;
        WHEN_CHECKED(check_read_event(dpa_dev_se_handle));
    }
    if (count != last_value || dpa_dev_se_handle != last_event)
        window_hear_host();
    *value = count;
    if (count == last_value)
        yield_core();
    else
        self->empty_polls = 0;
    last_event = dpa_dev_se_handle;
    last_value = count;
}

static struct event *published(struct event *event, const char *function) {
    RULE(event->kernels_update, "%s: the DPA is not the publisher of the event", function);
    return event;
}

void doca_dpa_dev_sync_event_update_add(doca_dpa_dev_sync_event_t dpa_dev_se_handle, uint64_t value) {
    LOCKED_CALL();
    struct event *event = published(SHARED(dpa_dev_se_handle, EMU_SYNC_EVENT), __func__);
    if (self->kind == RUN_THREAD && !event->dpa_subscribes)
        device_doubt(CALLER, "a DPA thread adds to an event that the host waits for. That goes through the NIC, and "
                             "has worked for some users of a device but not for others. It is safer to count on the "
                             "DPA, and use doca_dpa_dev_sync_event_update_set.");
    WHEN_CHECKED(check_update_event(event, true));
    event_update(event, value, true, CALLER);
}

void doca_dpa_dev_sync_event_update_set(doca_dpa_dev_sync_event_t dpa_dev_se_handle, uint64_t value) {
    reach_counter(dpa_dev_se_handle, CALLER, __func__);
    LOCKED_CALL();
    struct event *event = published(SHARED(dpa_dev_se_handle, EMU_SYNC_EVENT), __func__);
    WHEN_CHECKED(check_update_event(event, false));
    event_update(event, value, false, CALLER);
}

void doca_dpa_dev_sync_event_wait_gt(doca_dpa_dev_sync_event_t dpa_dev_se_handle, uint64_t value, uint64_t mask) {
    for (self->empty_polls = 0;; yield_core()) {
        LOCKED_CALL();
        const struct event *event = SHARED(dpa_dev_se_handle, EMU_SYNC_EVENT);
        RULE(event->dpa_subscribes, "%s: the DPA is not the subscriber of the event", __func__);
        if ((*event->counter & mask) > value) {
            WHEN_CHECKED(check_read_event(dpa_dev_se_handle));
            break;
        }
    }
    window_hear_host();
}
