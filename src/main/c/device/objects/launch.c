#include "launch.h"

#include <stdlib.h>
#include <string.h>

#include "async_ops.h"
#include "device/base/hazard.h"
#include "device/base/object.h"
#include "device/check/check.h"
#include "device/run/executor.h"

/* Room for the largest launch and as much again, so that what it waits for can still run. */
#define MAX_WORKERS (2 * EMU_MAX_THREADS_PER_LAUNCH)

struct launch {
    /* In an event's waiting list, then in ready, then in admitted until its last rank starts. */
    struct link queue;
    struct link all;
    struct emu_message request;
    uint64_t sequence;
    /* NULL unless memory accesses are checked. */
    struct launch_order *order;
    unsigned next_rank, running;
    /* The hardware threads that a device would keep for it. */
    unsigned held_threads;
};

static struct link launches = LIST_INIT(launches), ready = LIST_INIT(ready), admitted = LIST_INIT(admitted);
static pthread_cond_t rank_available = PTHREAD_COND_INITIALIZER;
static unsigned workers, reserved_workers, held_threads;

static void admit_ready(void);

static unsigned threads_of(const struct launch *launch) {
    return (unsigned)launch->request.arg[EMU_LAUNCH_THREADS];
}

static const char *name_of(const struct launch *launch) {
    return device.entries[launch->request.arg[EMU_LAUNCH_FUNCTION]].name;
}

static void finish(struct launch *launch) {
    const uint64_t *field = launch->request.arg;
    struct event *done = object_find(field[EMU_LAUNCH_DONE_EVENT]);
    list_remove(&launch->all);
    reserved_workers -= threads_of(launch);
    held_threads -= launch->held_threads;
    if (done && done->last_launch == launch)
        done->last_launch = NULL;
    /* Before the event, which lets the host go on to destroy things. */
    device.shared->launch_threads_finished += threads_of(launch);
    if (done)
        event_update(done, field[EMU_LAUNCH_COUNT], field[EMU_LAUNCH_ADDS], NULL);
    WHEN_CHECKED(check_forget_launch(launch->order));
    free(launch);
    admit_ready();
}

static void *work(void *unused) {
    pthread_mutex_lock(&device.lock);
    for (uint64_t no_result;;) {
        while (list_is_empty(&admitted))
            pthread_cond_wait(&rank_available, &device.lock);
        struct launch *launch = CONTAINER(admitted.next, struct launch, queue);
        self->launch = launch;
        self->rank = launch->next_rank++;
        self->thread_count = threads_of(launch);
        if (launch->next_rank == threads_of(launch))
            list_remove(&launch->queue);
        /* Each worker wakes the next, so a short kernel does not wake more of them than it needs. */
        if (!list_is_empty(&admitted))
            pthread_cond_signal(&rank_available);
        pthread_mutex_unlock(&device.lock);
        WHEN_CHECKED(check_begin_launch_thread(launch->order));
        executor_run(RUN_LAUNCH, (uint32_t)launch->request.arg[EMU_LAUNCH_FUNCTION], launch->request.data, &no_result);
        WHEN_CHECKED(check_end_launch_thread(launch->request.arg[EMU_LAUNCH_DONE_EVENT]));
        pthread_mutex_lock(&device.lock);
        if (--launch->running == 0)
            finish(launch);
    }
    return unused;
}

static void admit_ready(void) {
    FOR_EACH (launch, struct launch, queue, &ready) {
        if (reserved_workers + threads_of(launch) > MAX_WORKERS)
            return;
        list_remove(&launch->queue);
        list_append(&admitted, &launch->queue);
        for (reserved_workers += threads_of(launch); workers < reserved_workers; workers++)
            executor_start(device_alloc(sizeof(struct executor)), work, NULL);
        pthread_cond_signal(&rank_available);
    }
}

static bool may_start(const struct launch *launch, const struct event *event) {
    if (event == NULL)
        return true;
    uint64_t counter = *event->counter;
    if (counter > EMU_MAX_WAIT_THRESHOLD)
        device_hazard(NULL, name_of(launch),
                      "the launch waits on a counter that has passed %d, so on a device it may never start. Keep the "
                      "counter at or below that, by setting it back or by taking a new event.",
                      EMU_MAX_WAIT_THRESHOLD);
    return counter >= launch->request.arg[EMU_LAUNCH_THRESHOLD];
}

/* A device gives each launch threads of its own, unless it can take over those of the launch that it waits for. */
static void hold_threads(struct launch *launch, const struct event *gate) {
    if (gate && gate->last_launch) {
        launch->held_threads = gate->last_launch->held_threads;
        gate->last_launch->held_threads = 0;
    }
    if (launch->held_threads < threads_of(launch)) {
        held_threads += threads_of(launch) - launch->held_threads;
        launch->held_threads = threads_of(launch);
    }
    if (held_threads > EMU_DEVICE_UNITS && held_threads > launch->held_threads)
        device_hazard(NULL, NULL,
                      "those in flight have more than the %d threads of a BlueField-3, and DOCA does not check for "
                      "room. A C program must await some first. On a device and in strict mode doca4j holds the later "
                      "ones back, so they must not need to run together.",
                      EMU_DEVICE_UNITS);
    struct event *done = object_find(launch->request.arg[EMU_LAUNCH_DONE_EVENT]);
    if (done)
        done->last_launch = launch;
}

static void make_ready(struct launch *launch, const struct event *gate) {
    if (gate)
        WHEN_CHECKED(check_open_gate(launch->order, gate->object.handle));
    list_append(&ready, &launch->queue);
}

void launch_submit(const struct emu_message *message) {
    static uint64_t submitted;
    struct launch *launch = device_alloc(sizeof(*launch));
    launch->request = *message;
    launch->sequence = ++submitted;
    launch->running = threads_of(launch);
    launch->order = device.checked ? check_submit_launch() : NULL;
    list_append(&launches, &launch->all);
    struct event *event = object_find(message->arg[EMU_LAUNCH_WAIT_EVENT]);
    hold_threads(launch, event);
    if (may_start(launch, event))
        make_ready(launch, event);
    else
        list_append(&event->waiting_launches, &launch->queue);
    admit_ready();
}

static void launches_release(struct event *event) {
    FOR_EACH (launch, struct launch, queue, &event->waiting_launches) {
        if (may_start(launch, event)) {
            list_remove(&launch->queue);
            make_ready(launch, event);
        }
    }
    admit_ready();
}

/* Whether it has one of these values as its completion event or, at any offset, in its arguments. */
static bool can_change(const struct launch *launch, uint64_t first_value, uint64_t count) {
    const struct emu_message *request = &launch->request;
    for (uint64_t offset = 0, value; offset + sizeof(value) <= request->length; offset++) {
        memcpy(&value, request->data + offset, sizeof(value));
        if (value - first_value < count)
            return true;
    }
    return request->arg[EMU_LAUNCH_DONE_EVENT] - first_value < count;
}

bool launches_use(uint64_t first_value, uint64_t count) {
    FOR_EACH (launch, struct launch, all, &launches) {
        if (launch->request.arg[EMU_LAUNCH_WAIT_EVENT] - first_value < count || can_change(launch, first_value, count))
            return true;
    }
    return false;
}

static bool earlier_launch_can_release(const struct launch *waiting, const struct event *gate) {
    FOR_EACH (launch, struct launch, all, &launches) {
        if (launch->sequence < waiting->sequence && can_change(launch, gate->object.handle, 1))
            return true;
    }
    return false;
}

/*
 * Here a launch overtakes one that waits, and on a device it does not. That is harmless as long as something else opens
 * the gate, so only an update that does open it counts, and only if no earlier launch could still do the same.
 */
static void launches_check_order(const struct event *event, uint64_t before, uint64_t after, const void *caller) {
    FOR_EACH (waiting, struct launch, queue, &event->waiting_launches) {
        if (self->launch == NULL || waiting->sequence > self->launch->sequence)
            return;
        uint64_t threshold = waiting->request.arg[EMU_LAUNCH_THRESHOLD];
        if (before < threshold && threshold <= after && !earlier_launch_can_release(waiting, event)) {
            KERNEL_HAZARD(caller,
                          "this launch releases %s, which was launched before it. A device starts launches in order, "
                          "so neither would ever start. Launch the producer before its consumer.",
                          name_of(waiting));
            return;
        }
    }
}

void launches_report_waiting(const struct event *event, const struct emu_status *status) {
    if (list_is_empty(&event->waiting_launches))
        return;
    const struct launch *oldest = CONTAINER(event->waiting_launches.next, struct launch, queue);
    /* One that waits for an earlier launch is no stall of its own. */
    EMU_STALL_IF(status, !earlier_launch_can_release(oldest, event),
                 "A launch of %s waits for its event to reach %" PRIu64 ", and that is at %" PRIu64 ".",
                 name_of(oldest), oldest->request.arg[EMU_LAUNCH_THRESHOLD], *event->counter);
}

void event_changed(struct event *event) {
    if (event->dpa_subscribes) {
        launches_release(event);
        async_ops_wake();
    }
}

void event_update(struct event *event, uint64_t value, bool adds, const void *caller) {
    uint64_t before = adds ? atomic_fetch_add(event->counter, value) : atomic_exchange(event->counter, value);
    launches_check_order(event, before, adds ? before + value : value, caller);
    event_changed(event);
}
