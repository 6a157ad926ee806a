/* Threads, completions, async ops, windows and hash tables. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

#include "counting.h"

enum ending {
    RESCHEDULE,
    FINISH,
    RETURN,
    POLL_FOR_EVER
};

struct job {
    doca_dpa_dev_t context;
    doca_dpa_dev_sync_event_t runs;
    doca_dpa_dev_completion_t completion;
    uint32_t ending;
};

struct notes {
    uint32_t runs;
    uint32_t rank;
    uint32_t size;
    uint32_t past_the_end;
};

static void select_context(doca_dpa_dev_t context) {
    if (context)
        doca_dpa_dev_device_set(context);
}

__dpa_global__ void handle(uint64_t argument) {
    const struct job *job = (const struct job *)argument;
    struct notes *notes = (struct notes *)doca_dpa_dev_thread_get_local_storage();
    doca_dpa_dev_completion_element_t element;
    select_context(job->context);
    /* The lifecycle properties may give several threads the same storage. */
    if (notes) {
        __atomic_fetch_add(&notes->runs, 1, __ATOMIC_RELAXED);
        __atomic_store_n(&notes->rank, doca_dpa_dev_thread_rank(), __ATOMIC_RELAXED);
        __atomic_store_n(&notes->size, doca_dpa_dev_num_threads(), __ATOMIC_RELAXED);
        __dpa_thread_memory_writeback();
    }
    if (job->runs)
        raise_by(job->runs, 1);
    while (job->ending == POLL_FOR_EVER)
        if (job->completion)
            doca_dpa_dev_get_completion(job->completion, &element);
        else
            __dpa_compiler_barrier();
    if (job->ending == RESCHEDULE)
        doca_dpa_dev_thread_reschedule();
    if (job->ending == FINISH)
        doca_dpa_dev_thread_finish();
    if (notes)
        notes->past_the_end++;
    __dpa_thread_memory_writeback();
}

__dpa_global__ void signal_event(doca_dpa_dev_sync_event_t event) {
    raise_by(event, 1);
    doca_dpa_dev_thread_reschedule();
}

__dpa_rpc__ uint64_t wake(doca_dpa_dev_t context, doca_dpa_dev_notification_completion_t thread) {
    select_context(context);
    doca_dpa_dev_thread_notify(thread);
    return 0;
}

__dpa_global__ void wake_all(uint64_t table) {
    doca_dpa_dev_thread_notify(((doca_dpa_dev_notification_completion_t *)table)[doca_dpa_dev_thread_rank()]);
}

__dpa_global__ void touch(uint64_t anything) {
    (void)anything;
}

__dpa_rpc__ uint64_t crash(uint64_t address) {
    return *(volatile uint64_t *)address;
}

struct copies {
    doca_dpa_dev_async_ops_t ops;
    doca_dpa_dev_completion_t completion;
    doca_dpa_dev_sync_event_t done;
    doca_dpa_dev_buf_arr_t sources;
    doca_dpa_dev_mmap_t target;
    uint64_t target_address;
    uint32_t count;
    uint32_t flags;
    uint32_t last_flags;
    uint32_t expected_elements;
};

struct outcome {
    uint32_t good;
    uint32_t bad;
    uint32_t user_data;
};

/* Copies the source buffers to the target in reverse order. */
__dpa_global__ void copy_all(uint64_t argument) {
    const struct copies *copies = (const struct copies *)argument;
    struct outcome *outcome = (struct outcome *)doca_dpa_dev_thread_get_local_storage();
    for (uint32_t i = 0; i < copies->count; i++) {
        doca_dpa_dev_buf_t source = doca_dpa_dev_buf_array_get_buf(copies->sources, i);
        uint64_t length = doca_dpa_dev_buf_get_len(source),
                 address = copies->target_address + (copies->count - 1 - i) * length;
        uint32_t flags = i + 1 == copies->count ? copies->last_flags : copies->flags;
        struct doca_dpa_dev_buf target;
        doca_dpa_dev_buf_set_addr((doca_dpa_dev_buf_t)&target, address);
        doca_dpa_dev_buf_set_len((doca_dpa_dev_buf_t)&target, length);
        doca_dpa_dev_buf_set_mmap((doca_dpa_dev_buf_t)&target, copies->target);
        if (i % 2)
            doca_dpa_dev_post_buf_memcpy(copies->ops, (doca_dpa_dev_buf_t)&target, source, flags);
        else
            doca_dpa_dev_post_memcpy(copies->ops, copies->target, address, doca_dpa_dev_buf_get_mmap(source),
                                     doca_dpa_dev_buf_get_addr(source), length, flags);
    }
    doca_dpa_dev_completion_element_t element;
    while (outcome->good + outcome->bad < copies->expected_elements) {
        if (!doca_dpa_dev_get_completion(copies->completion, &element))
            continue;
        if (doca_dpa_dev_get_completion_type(element) == DOCA_DPA_DEV_COMP_SEND_ERR)
            outcome->bad++;
        else
            outcome->good++;
        outcome->user_data = doca_dpa_dev_get_completion_user_data(element);
        doca_dpa_dev_completion_ack(copies->completion, 1);
    }
    __dpa_thread_memory_writeback();
    raise_by(copies->done, 1);
    doca_dpa_dev_thread_finish();
}

__dpa_rpc__ uint64_t has_element(doca_dpa_dev_completion_t completion) {
    doca_dpa_dev_completion_element_t element;
    return (uint64_t)doca_dpa_dev_get_completion(completion, &element);
}

__dpa_rpc__ uint64_t window_store(doca_dpa_dev_mmap_t mmap, uint64_t address, uint32_t index, uint32_t value,
                                  uint32_t writes_back) {
    ((volatile uint8_t *)doca_dpa_dev_mmap_get_external_ptr(mmap, address))[index] = (uint8_t)value;
    if (writes_back)
        __dpa_thread_window_writeback();
    return 0;
}

/*
 * Reads a word before the host changes it, after, and after an invalidation: one digit each. It answers in the next
 * words, because an event of the host's would take the thread's one window away.
 */
__dpa_global__ void window_reads(doca_dpa_dev_buf_arr_t array, doca_dpa_dev_sync_event_t changed) {
    volatile uint64_t *words = (uint64_t *)doca_dpa_dev_buf_get_external_ptr(doca_dpa_dev_buf_array_get_buf(array, 1));
    __dpa_thread_window_read_inv();
    uint64_t before = words[0];
    words[1] = 1;
    __dpa_thread_window_writeback();
    doca_dpa_dev_sync_event_wait_gt(changed, 0, UINT64_MAX);
    uint64_t stale = words[0];
    __dpa_thread_window_read_inv();
    words[2] = before * 100 + stale * 10 + words[0];
    __dpa_thread_window_writeback();
}

__dpa_rpc__ uint64_t first_bytes(uint64_t mmaps, uint64_t addresses, uint32_t count) {
    uint64_t digits = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint8_t *bytes = (uint8_t *)doca_dpa_dev_mmap_get_external_ptr(((doca_dpa_dev_mmap_t *)mmaps)[i],
                                                                       ((uint64_t *)addresses)[i]);
        __dpa_thread_window_read_inv();
        digits = digits * 10 + bytes[0];
    }
    return digits;
}

__dpa_rpc__ uint64_t table_put(doca_dpa_dev_hash_table_t table, uint32_t key, uint64_t value) {
    doca_dpa_dev_hash_table_add(table, key, value);
    return 0;
}

__dpa_rpc__ uint64_t table_take(doca_dpa_dev_hash_table_t table, uint32_t key) {
    uint64_t value;
    if (!doca_dpa_dev_hash_table_find(table, key, &value))
        return UINT64_MAX;
    doca_dpa_dev_hash_table_remove(table, key);
    return value;
}

__dpa_rpc__ uint64_t counters_advance(void) {
    uint64_t cycles = __dpa_thread_cycles(), time = __dpa_thread_time(), retired = __dpa_thread_inst_ret();
    for (volatile int i = 0; i < 1000; i++) {
        __dpa_thread_fence(__DPA_HEAP, __DPA_RW, __DPA_RW);
        __dpa_thread_memory_fence(__DPA_R, __DPA_W);
        __dpa_thread_outbox_fence(__DPA_W, __DPA_W);
        __dpa_thread_window_fence(__DPA_W, __DPA_R);
        __dpa_thread_system_fence();
    }
    return __dpa_thread_cycles() > cycles && __dpa_thread_time() > time && __dpa_thread_inst_ret() > retired;
}
