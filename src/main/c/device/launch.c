/* Schedules launches. All threads of a launch are alive at once, so they can wait for each other. */
#include <stdlib.h>
#include <string.h>

#include "device.h"

/* Room for the largest launch and as much again, so that what it waits for can still run. */
#define MAX_WORKERS (2 * EMU_MAX_THREADS_PER_LAUNCH)

struct launch {
    /* In an event's waiting list, then in ready, then in admitted until its last rank starts. */
    struct link queue;
    struct link all;
    struct emu_message request;
    unsigned next_rank, running;
};

static struct link launches = LIST_INIT(launches), ready = LIST_INIT(ready), admitted = LIST_INIT(admitted);
static pthread_cond_t rank_available = PTHREAD_COND_INITIALIZER;
static unsigned workers, reserved_workers;

static void admit_ready(void);

static unsigned threads_of(const struct launch *launch) {
    return (unsigned)launch->request.arg[EMU_LAUNCH_THREADS];
}

static void finish(struct launch *launch) {
    const uint64_t *field = launch->request.arg;
    struct event *done = object_find(field[EMU_LAUNCH_DONE_EVENT]);
    list_remove(&launch->all);
    reserved_workers -= threads_of(launch);
    /* Before the event, which lets the host go on to destroy things. */
    device.shared->launches_finished++;
    if (done && field[EMU_LAUNCH_ADDS])
        *done->counter += field[EMU_LAUNCH_COUNT];
    else if (done)
        *done->counter = field[EMU_LAUNCH_COUNT];
    free(launch);
    if (done)
        event_changed(done);
    admit_ready();
}

static void *work(void *unused) {
    pthread_mutex_lock(&device.lock);
    for (uint64_t no_result;;) {
        while (list_is_empty(&admitted))
            pthread_cond_wait(&rank_available, &device.lock);
        struct launch *launch = CONTAINER(admitted.next, struct launch, queue);
        self->rank = launch->next_rank++;
        self->thread_count = threads_of(launch);
        if (launch->next_rank == threads_of(launch))
            list_remove(&launch->queue);
        /* Each worker wakes the next, so a short kernel does not wake more of them than it needs. */
        if (!list_is_empty(&admitted))
            pthread_cond_signal(&rank_available);
        pthread_mutex_unlock(&device.lock);
        executor_run(RUN_LAUNCH, (uint32_t)launch->request.arg[EMU_LAUNCH_FUNCTION], launch->request.data, &no_result);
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
    return event == NULL || *event->counter >= launch->request.arg[EMU_LAUNCH_THRESHOLD];
}

void launch_submit(const struct emu_message *message) {
    struct launch *launch = device_alloc(sizeof(*launch));
    launch->request = *message;
    launch->running = threads_of(launch);
    list_append(&launches, &launch->all);
    struct event *event = object_find(message->arg[EMU_LAUNCH_WAIT_EVENT]);
    list_append(may_start(launch, event) ? &ready : &event->waiting_launches, &launch->queue);
    admit_ready();
}

void launches_release(struct event *event) {
    FOR_EACH (launch, struct launch, queue, &event->waiting_launches) {
        if (may_start(launch, event)) {
            list_remove(&launch->queue);
            list_append(&ready, &launch->queue);
        }
    }
    admit_ready();
}

/* Whether an unfinished launch has one of these values as an event or, at any offset, in its arguments. */
bool launches_use(uint64_t first_value, uint64_t count) {
    FOR_EACH (launch, struct launch, all, &launches) {
        const struct emu_message *request = &launch->request;
        if (request->arg[EMU_LAUNCH_WAIT_EVENT] - first_value < count ||
            request->arg[EMU_LAUNCH_DONE_EVENT] - first_value < count)
            return true;
        for (uint64_t offset = 0, value; offset + sizeof(value) <= request->length; offset++) {
            memcpy(&value, request->data + offset, sizeof(value));
            if (value - first_value < count)
                return true;
        }
    }
    return false;
}
