/* The workers of flow-dpa-perf: DPA threads that each post bursts of requests to their own tables. */
#include <doca_dpa_dev_sync_event.h>

#include "path_selection.h"
#include "table_ops.h"

/* Posts and polls, after which a worker gives up its execution unit so that the watchdog never sees a long run. */
#define STEPS_PER_ACTIVATION 1024

enum action {
    AS_PLANNED,
    REPLACE,
    DISABLE,
    ENABLE
};

struct request {
    uint64_t action;
    uint64_t index;
    uint64_t path;
};

struct plan {
    uint64_t seed;
    uint32_t entry_count;
    uint32_t burst_size;
    uint32_t completion_threshold;
    uint8_t disables;
    uint8_t is_random;
};

/* Written by RPCs and read by the worker. */
struct order {
    /* How many requests the worker is to have completed, since it was created. It publishes `single`. */
    uint64_t target;
    /* The self-test's one request, in place of the plan's. */
    struct request single;
};

/* Written by the worker alone. */
struct tally {
    struct requests requests;
    uint64_t flushed;
    uint64_t posted_at_last_poll;
    uint64_t bursts, polls, activations;
};

struct worker {
    struct tables tables;
    struct plan plan;
    struct order *order;
    struct tally *tally;
    /* An extended context, or 0 for the base. */
    doca_dpa_dev_t context;
    doca_dpa_dev_notification_completion_t wake;
    doca_dpa_dev_sync_event_t progress;
};

/* With disables, each burst of them is followed by a burst that enables the same entries. */
static struct request planned_request(const struct plan *plan, uint64_t number) {
    uint64_t action = REPLACE, visit = number;
    if (plan->disables) {
        uint64_t burst = number / plan->burst_size;
        action = burst % 2 ? ENABLE : DISABLE;
        visit = burst / 2 * plan->burst_size + number % plan->burst_size;
    }
    uint64_t index = (plan->is_random ? scramble(plan->seed + visit) : visit) % plan->entry_count;
    return (struct request){action, index, number + 1};
}

/* Returns 0 if the queue is full. */
static int post_next(const struct worker *worker, uint64_t target) {
    struct tally *tally = worker->tally;
    struct requests *requests = &tally->requests;
    uint64_t number = requests->posted;
    struct request next = worker->order->single;
    if (next.action == AS_PLANNED)
        next = planned_request(&worker->plan, number);
    int flush = (number + 1) % worker->plan.burst_size == 0 || number + 1 == target;
    int accepted = next.action == REPLACE   ? table_replace(&worker->tables, requests, next.index, next.path, flush)
                   : next.action == DISABLE ? table_disable(&worker->tables, requests, next.index, flush)
                                            : table_enable(&worker->tables, requests, next.index, flush);
    if (accepted && flush) {
        tally->flushed = requests->posted;
        tally->bursts++;
    }
    return accepted;
}

static void work_towards(const struct worker *worker, uint64_t target) {
    struct tally *tally = worker->tally;
    struct requests *requests = &tally->requests;
    for (uint64_t steps = 0; requests->completed < target; steps++) {
        /* Only a flushed request is sure to complete, and so to wake the thread. DOCA 3.0 has no retrigger. */
        int completion_is_due = requests->completed < tally->flushed;
        if (steps >= STEPS_PER_ACTIVATION && completion_is_due) {
            table_wake_on_completion(&worker->tables);
            return;
        }
        int poll_is_due =
            completion_is_due && requests->posted - tally->posted_at_last_poll >= worker->plan.completion_threshold;
        if (poll_is_due || requests->posted == target || !post_next(worker, target)) {
            table_poll(&worker->tables, requests);
            tally->posted_at_last_poll = requests->posted;
            tally->polls++;
        }
    }
}

static void select_context(const struct worker *worker) {
    if (worker->context)
        doca_dpa_dev_device_set(worker->context);
}

/* A late completion can trigger it with nothing left to do, which is harmless. */
__dpa_global__ void work(uint64_t argument) {
    const struct worker *worker = (const struct worker *)argument;
    select_context(worker);
    uint64_t target = __atomic_load_n(&worker->order->target, __ATOMIC_ACQUIRE);
    worker->tally->activations++;
    work_towards(worker, target);
    __dpa_thread_memory_writeback();
    doca_dpa_dev_sync_event_update_set(worker->progress, worker->tally->requests.completed);
    doca_dpa_dev_thread_reschedule();
}

static void order_more(const struct worker *worker, uint64_t requests) {
    struct order *order = worker->order;
    __atomic_store_n(&order->target, order->target + requests, __ATOMIC_RELEASE);
    /* A notification must not overtake the order. */
    __dpa_thread_memory_writeback();
    select_context(worker);
    doca_dpa_dev_thread_notify(worker->wake);
}

/* One call starts all workers, so that none has a head start of a whole RPC. */
__dpa_rpc__ uint64_t start_round(uint64_t workers, uint32_t count, uint64_t operations) {
    for (uint32_t i = 0; i < count; i++)
        order_more(((const struct worker **)workers)[i], operations / count + (i < operations % count));
    return 0;
}

static uint64_t start_single(uint64_t address, struct request request) {
    const struct worker *worker = (const struct worker *)address;
    worker->order->single = request;
    order_more(worker, 1);
    return 0;
}

__dpa_rpc__ uint64_t start_replace(uint64_t worker, uint64_t index, uint64_t path) {
    return start_single(worker, (struct request){REPLACE, index, path});
}

__dpa_rpc__ uint64_t start_disable(uint64_t worker, uint64_t index) {
    return start_single(worker, (struct request){DISABLE, index, 0});
}

__dpa_rpc__ uint64_t entry_of_packet(uint64_t packet, uint32_t table_size, uint32_t is_identity) {
    return hash_to_entry(packet, table_size, is_identity);
}

__dpa_rpc__ uint64_t count_packets_on_path(uint64_t address, uint64_t path, uint32_t packets, uint32_t table_size,
                                           uint32_t is_identity) {
    const struct worker *worker = (const struct worker *)address;
    uint64_t count = 0;
    for (uint32_t packet = 0; packet < packets; packet++)
        count += select_path(&worker->tables, packet, table_size, is_identity) == path;
    return count;
}
