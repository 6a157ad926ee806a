/*
 * The operations on path-selector tables: replace, disable, enable and poll.
 *
 * These tables are registered memory, and each request is one asynchronous copy of 8 bytes. No steering pipe is
 * programmed. The workers post and poll only through this header, so the Flow DPA Provider could take its place.
 */
#ifndef TABLE_OPS_H_
#define TABLE_OPS_H_

#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <dpaintrin.h>

/* Two request numbers and not one flag, so that a disable can still be checked after the enable that undid it. */
struct entry {
    /* The path, or the index of the resource that holds it. */
    uint64_t value;
    uint64_t disabled_at;
    uint64_t enabled_at;
};

/* All tables of one worker, end to end, and the queue that leads to them. */
struct tables {
    struct entry *entries;
    /* NULL where the entries hold their own paths. */
    uint64_t *resources;
    /* A source word for each place in the queue, which must not change until its copy is complete. */
    uint64_t *staging;
    doca_dpa_dev_async_ops_t ops;
    doca_dpa_dev_completion_t completion;
    doca_dpa_dev_mmap_t entries_mmap, resources_mmap, staging_mmap;
    uint32_t queue_size;
};

/* Completed requests include the failed ones. */
struct requests {
    uint64_t posted, completed, failed;
};

static inline int post_word(const struct tables *tables, struct requests *requests, doca_dpa_dev_mmap_t mmap,
                            const uint64_t *target, uint64_t word, int flush) {
    if (requests->posted - requests->completed == tables->queue_size)
        return 0;
    uint64_t *source = &tables->staging[requests->posted++ & (tables->queue_size - 1)];
    *source = word;
    /* The NIC makes the copy, and sees only what was written back. */
    __dpa_thread_memory_writeback();
    doca_dpa_dev_post_memcpy(tables->ops, mmap, (uint64_t)target, tables->staging_mmap, (uint64_t)source, sizeof(word),
                             flush ? DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH : DOCA_DPA_DEV_SUBMIT_FLAG_NONE);
    return 1;
}

/* The three posts return 0 if the queue is full: poll, then try again. A request may wait until one is flushed. */

static inline int table_replace(const struct tables *tables, struct requests *requests, uint64_t index, uint64_t path,
                                int flush) {
    const uint64_t *value = &tables->entries[index].value;
    if (tables->resources)
        return post_word(tables, requests, tables->resources_mmap, &tables->resources[*value], path, flush);
    return post_word(tables, requests, tables->entries_mmap, value, path, flush);
}

static inline int table_disable(const struct tables *tables, struct requests *requests, uint64_t index, int flush) {
    return post_word(tables, requests, tables->entries_mmap, &tables->entries[index].disabled_at, requests->posted + 1,
                     flush);
}

static inline int table_enable(const struct tables *tables, struct requests *requests, uint64_t index, int flush) {
    return post_word(tables, requests, tables->entries_mmap, &tables->entries[index].enabled_at, requests->posted + 1,
                     flush);
}

/* Counts what has completed, and does not wait for more. */
static inline void table_poll(const struct tables *tables, struct requests *requests) {
    doca_dpa_dev_completion_element_t element;
    uint64_t count = 0;
    for (; doca_dpa_dev_get_completion(tables->completion, &element); count++)
        requests->failed += doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_SEND_ERR;
    if (count > 0)
        doca_dpa_dev_completion_ack(tables->completion, count);
    requests->completed += count;
}

/* Has the first completion that is not yet polled trigger the calling thread. */
static inline void table_wake_on_completion(const struct tables *tables) {
    doca_dpa_dev_completion_request_notification(tables->completion);
}

#endif
