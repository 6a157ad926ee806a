#include <doca_sync_event.h>
#include <sched.h>

#include "core/fabric/descriptor.h"
#include "core/process/checker.h"

#define EVENT_CALL(event)                                                                                              \
    EMU_CALL(event, EMU_SYNC_EVENT);                                                                                   \
    EMU_FORBID(!(event)->started, BAD_STATE, "the event is not started, which crashes the real library")

enum comparison {
    GREATER,
    EQUAL,
    NOT_EQUAL
};

doca_error_t doca_sync_event_create(struct doca_sync_event **event) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NEW(event, EMU_SYNC_EVENT);
    return DOCA_SUCCESS;
}

static doca_error_t place(struct doca_sync_event *event, enum emu_location *side, enum emu_location location,
                          void *owner) {
    EMU_NOT_STARTED(event);
    if (location != EMU_ON_REMOTE_NET)
        EMU_LIVE(owner, location == EMU_ON_DPA ? EMU_DPA : EMU_DEV);
    EMU_REQUIRE(*side == EMU_NOWHERE, BAD_STATE, "an event has one publisher side and one subscriber side");
    if (location == EMU_ON_DPA) {
        struct doca_dpa *dpa = owner;
        EMU_REQUIRE(event->dpa == NULL || event->dpa->base == dpa->base, INVALID_VALUE,
                    "both DPA sides must be of one context");
        event->dpa = dpa;
    }
    *side = location;
    emu_need(event, owner);
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_add_publisher_location_cpu(struct doca_sync_event *event, struct doca_dev *dev) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    return place(event, &event->publisher, EMU_ON_CPU, dev);
}

doca_error_t doca_sync_event_add_publisher_location_dpa(struct doca_sync_event *event, struct doca_dpa *dpa) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    return place(event, &event->publisher, EMU_ON_DPA, dpa);
}

doca_error_t doca_sync_event_add_publisher_location_remote_net(struct doca_sync_event *event) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    return place(event, &event->publisher, EMU_ON_REMOTE_NET, NULL);
}

doca_error_t doca_sync_event_add_subscriber_location_cpu(struct doca_sync_event *event, struct doca_dev *dev) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    return place(event, &event->subscriber, EMU_ON_CPU, dev);
}

doca_error_t doca_sync_event_add_subscriber_location_dpa(struct doca_sync_event *event, struct doca_dpa *dpa) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    return place(event, &event->subscriber, EMU_ON_DPA, dpa);
}

static doca_error_t start_on_dpa(struct doca_sync_event *event) {
    EMU_TRY(emu_dpa_check_running(event->dpa));
    struct emu_process *process = event->dpa->base->process;
    EMU_REQUIRE(process->free_slot_count > 0 || process->slots_used < EMU_MAX_EVENTS, NO_MEMORY,
                "a context has at most %u events", EMU_MAX_EVENTS);
    if (process->free_slots == NULL)
        process->free_slots = emu_alloc(EMU_MAX_EVENTS * sizeof(*process->free_slots));
    event->slot =
        process->free_slot_count > 0 ? process->free_slots[--process->free_slot_count] : process->slots_used++;
    event->counter = &process->shared->counters[event->slot];
    *event->counter = 0;
    bool kernels_update = event->publisher == EMU_ON_DPA || event->publisher == EMU_ON_CPU;
    return emu_device_create(event->dpa, event,
                             EMU_DETAILS(event->slot, kernels_update, event->subscriber == EMU_ON_DPA));
}

doca_error_t doca_sync_event_start(struct doca_sync_event *event) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    EMU_NOT_STARTED(event);
    EMU_REQUIRE(event->publisher != EMU_NOWHERE && event->subscriber != EMU_NOWHERE, BAD_STATE,
                "the event needs a publisher and a subscriber");
    event->counter = &event->own_counter;
    if (event->dpa)
        EMU_TRY(start_on_dpa(event));
    event->started = true;
    return DOCA_SUCCESS;
}

static void stop(struct doca_sync_event *event) {
    if (event->started && event->dpa) {
        struct emu_process *process = event->dpa->base->process;
        emu_device_destroy(event->dpa, event);
        process->free_slots[process->free_slot_count++] = event->slot;
    }
    event->started = false;
}

doca_error_t doca_sync_event_stop(struct doca_sync_event *event) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    EMU_STARTED(event);
    stop(event);
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_destroy(struct doca_sync_event *event) {
    EMU_CALL(event, EMU_SYNC_EVENT);
    stop(event);
    return emu_object_destroy(event);
}

doca_error_t doca_sync_event_cap_is_export_to_dpa_supported(const struct doca_devinfo *devinfo) {
    EMU_CALL(devinfo, EMU_DEVINFO);
    return emu_answer(devinfo->function.profile->dpa_target ? DOCA_SUCCESS : DOCA_ERROR_NOT_SUPPORTED);
}

doca_error_t doca_sync_event_get_dpa_handle(struct doca_sync_event *event, struct doca_dpa *dpa,
                                            doca_dpa_dev_sync_event_t *dpa_dev_se_handle) {
    EVENT_CALL(event);
    EMU_LIVE(dpa, EMU_DPA);
    EMU_REQUIRE(event->dpa && event->dpa->base == dpa->base, NOT_SUPPORTED,
                "neither side of the event is this context");
    EMU_RETURN(dpa_dev_se_handle, emu_handle_of(event));
}

doca_error_t doca_sync_event_export_to_remote_net(struct doca_sync_event *event, const uint8_t **data, size_t *sz) {
    EVENT_CALL(event);
    EMU_NOT_NULL(data);
    EMU_REQUIRE(event->publisher == EMU_ON_REMOTE_NET, NOT_SUPPORTED,
                "the publisher of the event is not a remote peer");
    event->exported = (struct emu_descriptor){.kind = EMU_SYNC_EVENT, .name = event->object.id};
    EMU_TRY(emu_descriptor_seal(&event->exported));
    *data = (const uint8_t *)&event->exported;
    EMU_RETURN(sz, sizeof(event->exported));
}

doca_error_t doca_sync_event_remote_net_create_from_export(struct doca_dev *dev, const uint8_t *data, size_t sz,
                                                           struct doca_sync_event_remote_net **event) {
    EMU_CALL(NULL, EMU_NOTHING);
    struct emu_descriptor descriptor;
    EMU_TRY(emu_descriptor_open(&descriptor, EMU_SYNC_EVENT, data, sz));
    EMU_LIVE(dev, EMU_DEV);
    EMU_NEW(event, EMU_REMOTE_EVENT);
    (*event)->descriptor = descriptor;
    emu_need(*event, dev);
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_remote_net_get_dpa_handle(struct doca_sync_event_remote_net *event, struct doca_dpa *dpa,
                                                       doca_dpa_dev_sync_event_remote_net_t *dpa_remote_event) {
    EMU_CALL(event, EMU_REMOTE_EVENT);
    EMU_LIVE(dpa, EMU_DPA);
    EMU_TRY(emu_dpa_check_running(dpa));
    emu_need(event, dpa);
    EMU_RETURN(dpa_remote_event, emu_handle_of(event));
}

doca_error_t doca_sync_event_remote_net_destroy(struct doca_sync_event_remote_net *event) {
    EMU_CALL(event, EMU_REMOTE_EVENT);
    return emu_object_destroy(event);
}

static doca_error_t report_hazards(const struct doca_sync_event *event) {
    return event->dpa ? emu_process_report_hazards(event->dpa->base->process) : DOCA_SUCCESS;
}

static doca_error_t after_look(const struct doca_sync_event *event) {
    if (event->dpa)
        emu_checker_note_look(event->dpa->base->process);
    return report_hazards(event);
}

/* A counter lives with its subscriber, and the host reaches one on the DPA by an RPC of the library's own. */
static doca_error_t reach_counter(const struct doca_sync_event *event) {
    EMU_FORBID(event->publisher != EMU_ON_CPU && event->subscriber != EMU_ON_CPU, NOT_PERMITTED,
               "the CPU is neither side of the event");
    const struct emu_process *process = event->subscriber == EMU_ON_DPA ? event->dpa->base->process : NULL;
    EMU_HAZARD_IF(process && process->awaited_rpc, process->strict, IN_USE,
                  "two threads are in one context: this counter lives on the DPA, so a call on it is a call on the "
                  "context, and another thread is in the RPC %s. Let the RPC end first, and have only launches and "
                  "DPA threads wait for the host.",
                  process->awaited_rpc);
    return DOCA_SUCCESS;
}

doca_error_t doca_sync_event_get(struct doca_sync_event *event, uint64_t *value) {
    EVENT_CALL(event);
    EMU_TRY(reach_counter(event));
    /* The counter is read first, so that whoever sees a kernel's update also hears of its hazards. */
    uint64_t counter = *event->counter;
    EMU_TRY(after_look(event));
    EMU_RETURN(value, counter);
}

static doca_error_t update(struct doca_sync_event *event, uint64_t value, uint64_t *fetched) {
    EMU_FORBID(event->publisher != EMU_ON_CPU, NOT_PERMITTED, "the CPU is not the publisher of the event");
    if (event->dpa)
        EMU_TRY(emu_dpa_check_running(event->dpa));
    EMU_TRY(reach_counter(event));
    EMU_TRY(report_hazards(event));
    if (event->dpa)
        emu_checker_note_signal(event->dpa->base->process);
    if (fetched)
        *fetched = atomic_fetch_add(event->counter, value);
    else
        *event->counter = value;
    struct emu_message notice = {.op = EMU_EVENT_CHANGED, .arg = {emu_handle_of(event)}};
    return event->dpa ? emu_process_tell(event->dpa->base->process, &notice) : DOCA_SUCCESS;
}

doca_error_t doca_sync_event_update_add(struct doca_sync_event *event, uint64_t value, uint64_t *fetched) {
    EVENT_CALL(event);
    EMU_NOT_NULL(fetched);
    return update(event, value, fetched);
}

doca_error_t doca_sync_event_update_set(struct doca_sync_event *event, uint64_t value) {
    EVENT_CALL(event);
    return update(event, value, NULL);
}

/* Like the real waits, it has no timeout and does not notice a dead DPA. It always yields, as kernels share our cores.
 */
static doca_error_t await(struct doca_sync_event *event, enum comparison comparison, uint64_t value, uint64_t mask) {
    EMU_TRY(reach_counter(event));
    emu_wait_begin();
    for (;; sched_yield()) {
        uint64_t now = *event->counter & mask;
        if (comparison == GREATER ? now > value : (now == value) == (comparison == EQUAL))
            break;
    }
    emu_wait_end();
    return after_look(event);
}

#define DEFINE_WAIT(name, comparison)                                                                                  \
    doca_error_t name(struct doca_sync_event *event, uint64_t value, uint64_t mask) {                                  \
        EVENT_CALL(event);                                                                                             \
        return await(event, comparison, value, mask);                                                                  \
    }

DEFINE_WAIT(doca_sync_event_wait_gt, GREATER)
DEFINE_WAIT(doca_sync_event_wait_gt_yield, GREATER)
DEFINE_WAIT(doca_sync_event_wait_eq, EQUAL)
DEFINE_WAIT(doca_sync_event_wait_eq_yield, EQUAL)
DEFINE_WAIT(doca_sync_event_wait_neq, NOT_EQUAL)
DEFINE_WAIT(doca_sync_event_wait_neq_yield, NOT_EQUAL)
