/* A persistent thread that follows an event of the host's, and reports each count back. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

struct counter {
    doca_dpa_dev_sync_event_t ticks;
    doca_dpa_dev_sync_event_t report;
    doca_dpa_dev_completion_t completion;
    doca_dpa_dev_async_ops_t ops;
};

struct tally {
    uint64_t seen;
    uint64_t runs;
};

__dpa_global__ void count_ticks(uint64_t argument) {
    const struct counter *counter = (const struct counter *)argument;
    struct tally *tally = (struct tally *)doca_dpa_dev_thread_get_local_storage();

    doca_dpa_dev_completion_element_t element;
    while (doca_dpa_dev_get_completion(counter->completion, &element))
        doca_dpa_dev_completion_ack(counter->completion, 1);

    uint64_t ticks;
    doca_dpa_dev_sync_event_get(counter->ticks, &ticks);
    tally->seen = ticks;
    tally->runs++;
    __dpa_thread_memory_writeback();
    doca_dpa_dev_sync_event_update_set(counter->report, ticks);

    /* The wait completes at the next tick and triggers this thread, which holds no execution unit until then. */
    doca_dpa_dev_sync_event_post_wait_ne(counter->ops, counter->ticks, ticks);
    doca_dpa_dev_completion_request_notification(counter->completion);
    doca_dpa_dev_thread_reschedule();
}

/* The host cannot trigger a thread itself. */
__dpa_rpc__ uint64_t wake(doca_dpa_dev_notification_completion_t thread) {
    doca_dpa_dev_thread_notify(thread);
    return 0;
}
