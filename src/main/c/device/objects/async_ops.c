#include "async_ops.h"

#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_sync_event.h>
#include <stdlib.h>

#include "completion.h"
#include "device/base/death.h"
#include "device/base/event_state.h"
#include "device/base/host.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"
#include "device/run/executor.h"
#include "host_object.h"

struct operation {
    enum {
        COPY,
        WAIT_GREATER,
        WAIT_NOT_EQUAL
    } kind;
    uint32_t flags;
    /* Those of EMU_COPY, or an event and a value. */
    uint64_t arg[5];
};

struct async_ops {
    struct device_object object;
    /* In the engine's list while flushed work is left. */
    struct link link;
    uint64_t completion;
    uint32_t user_data;
    uint64_t size, posted, flushed, done;
    struct operation *operations;
};

static struct link active = LIST_INIT(active);
static pthread_cond_t work_changed = PTHREAD_COND_INITIALIZER;

static bool can_complete(const struct operation *operation) {
    if (operation->kind == COPY)
        return true;
    const struct event *event = object_find(operation->arg[0]);
    if (event == NULL)
        return false;
    uint64_t counter = *event->counter;
    RULE(operation->kind != WAIT_GREATER || counter <= EMU_MAX_WAIT_THRESHOLD,
         "doca_dpa_dev_sync_event_post_wait_gt is undefined with the counter over %d", EMU_MAX_WAIT_THRESHOLD);
    return operation->kind == WAIT_GREATER ? counter > operation->arg[1] : counter != operation->arg[1];
}

static struct async_ops *next_runnable(void) {
    FOR_EACH (ops, struct async_ops, link, &active) {
        if (can_complete(&ops->operations[ops->done % ops->size]))
            return ops;
    }
    return NULL;
}

static void order_completion(const struct async_ops *ops, const struct operation *operation) {
    check_pass_on(ops->object.handle, ops->completion);
    if (operation->kind != COPY) {
        check_pass_on(operation->arg[0], ops->completion);
        check_pass_on_outside(ops->completion);
    }
}

static void complete(struct async_ops *ops, const struct operation *operation, uint32_t syndrome) {
    WHEN_CHECKED(order_completion(ops, operation));
    ops->done++;
    list_remove(&ops->link);
    if (ops->done < ops->flushed)
        list_append(&active, &ops->link);
    if (syndrome != 0 || !(operation->flags & DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS))
        completion_push(ops->completion, (struct emu_element){
                                             .type = syndrome ? DOCA_DPA_DEV_COMP_SEND_ERR : DOCA_DPA_DEV_COMP_SEND,
                                             .user_data = ops->user_data,
                                             .opcode = operation->kind == COPY ? EMU_OP_WRITE : 0,
                                             .queue_number = (uint32_t)ops->object.handle,
                                             .wqe_counter = (uint16_t)(ops->done - 1),
                                             .syndrome = syndrome,
                                         });
}

static void *run_engine(void *unused) {
    pthread_mutex_lock(&device.lock);
    for (;;) {
        struct async_ops *ops;
        while ((ops = next_runnable()) == NULL)
            pthread_cond_wait(&work_changed, &device.lock);
        struct operation operation = ops->operations[ops->done % ops->size];
        uint64_t handle = ops->object.handle, syndrome = 0;
        if (operation.kind == COPY) {
            const uint64_t *arg = operation.arg;
            pthread_mutex_unlock(&device.lock);
            syndrome = request_host(
                &(struct emu_message){.op = EMU_COPY, .arg = {arg[0], arg[1], arg[2], arg[3], arg[4]}}, "copy");
            pthread_mutex_lock(&device.lock);
        }
        /* The host may have destroyed the queue meanwhile. */
        if (object_find(handle))
            complete(ops, &operation, (uint32_t)syndrome);
    }
    return unused;
}

static void init(void *object, const uint64_t *details) {
    static struct executor engine;
    if (engine.body == NULL)
        executor_start(&engine, run_engine, NULL);
    struct async_ops *ops = object;
    list_init(&ops->link);
    ops->completion = details[0];
    ops->size = details[1];
    ops->user_data = (uint32_t)details[2];
    ops->operations = device_alloc(ops->size * sizeof(*ops->operations));
}

static void release(void *object) {
    struct async_ops *ops = object;
    list_remove(&ops->link);
    free(ops->operations);
}

static void report_status(const void *object, const struct emu_status *status) {
    const struct async_ops *ops = object;
    emu_count(status, "posted", ops->posted);
    emu_count(status, "unflushed", ops->posted - ops->flushed);
    emu_count(status, "completed", ops->done);
    EMU_STALL_IF(status, ops->posted > ops->flushed, "A queue of async ops " EMU_UNFLUSHED ".");
    EMU_STALL_IF(status, ops->done < ops->flushed && ops->operations[ops->done % ops->size].kind != COPY,
                 "A queue of async ops is held up by a wait for an event.");
}

const struct object_class async_ops_class = {sizeof(struct async_ops), init, release, report_status};

void async_ops_wake(void) {
    if (!list_is_empty(&active))
        pthread_cond_signal(&work_changed);
}

/* The NIC may read a copy's source from the flush on, however late the engine gets to it here. */
static void check_flush(const struct async_ops *ops) {
    for (uint64_t i = ops->flushed; i < ops->posted; i++) {
        const struct operation *operation = &ops->operations[i % ops->size];
        if (operation->kind == COPY) {
            check_tell_outside(true);
            check_outside_read(operation->arg[3], operation->arg[4], EMU_READER_NIC);
        }
    }
}

static void post(uint64_t handle, struct operation operation, const char *function) {
    RULE(self->kind == RUN_THREAD, "%s is only for DPA threads", function);
    LOCKED_CALL();
    struct async_ops *ops = object_resolve(handle, EMU_ASYNC_OPS, true, function);
    RULE((operation.flags & ~KNOWN_SUBMIT_FLAGS) == 0, "%s: %#x has unknown submit flags", function, operation.flags);
    RULE(ops->posted - ops->done < ops->size, "%s: the async ops queue of %lu entries overflowed", function, ops->size);
    if (operation.kind != COPY) {
        const struct event *event = object_resolve(operation.arg[0], EMU_SYNC_EVENT, false, function);
        RULE(event->dpa_subscribes, "%s: the DPA is not the subscriber of the event", function);
    }
    ops->operations[ops->posted++ % ops->size] = operation;
    WHEN_CHECKED(check_release(handle));
    if (operation.flags & DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH) {
        WHEN_CHECKED(check_flush(ops));
        ops->flushed = ops->posted;
        if (list_is_empty(&ops->link))
            list_append(&active, &ops->link);
        async_ops_wake();
    }
}

void doca_dpa_dev_post_memcpy(doca_dpa_dev_async_ops_t async_ops_handle, doca_dpa_dev_mmap_t dst_mmap_handle,
                              uint64_t dst_addr, doca_dpa_dev_mmap_t src_mmap_handle, uint64_t src_addr, size_t length,
                              uint32_t flags) {
    post(async_ops_handle,
         (struct operation){COPY, flags, {dst_mmap_handle, dst_addr, src_mmap_handle, src_addr, length}}, __func__);
}

void doca_dpa_dev_post_buf_memcpy(doca_dpa_dev_async_ops_t async_ops_handle, doca_dpa_dev_buf_t dst_buf_handle,
                                  doca_dpa_dev_buf_t src_buf_handle, uint32_t flags) {
    const struct doca_dpa_dev_buf *target = (const void *)dst_buf_handle, *source = (const void *)src_buf_handle;
    RULE(source->len <= target->len, "%s: the source is longer than the target", __func__);
    post(async_ops_handle,
         (struct operation){COPY, flags, {target->mmap, target->addr, source->mmap, source->addr, source->len}},
         __func__);
}

void doca_dpa_dev_sync_event_post_wait_gt(doca_dpa_dev_async_ops_t async_ops_handle,
                                          doca_dpa_dev_sync_event_t wait_se_handle, uint64_t value) {
    RULE(value <= EMU_MAX_WAIT_THRESHOLD, "%s is undefined for a value over %d", __func__, EMU_MAX_WAIT_THRESHOLD);
    post(async_ops_handle, (struct operation){WAIT_GREATER, DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH, {wait_se_handle, value}},
         __func__);
}

void doca_dpa_dev_sync_event_post_wait_ne(doca_dpa_dev_async_ops_t async_ops_handle,
                                          doca_dpa_dev_sync_event_t wait_se_handle, uint64_t value) {
    post(async_ops_handle, (struct operation){WAIT_NOT_EQUAL, DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH, {wait_se_handle, value}},
         __func__);
}
