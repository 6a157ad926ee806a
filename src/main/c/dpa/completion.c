/* What triggers a thread: completions and notification completions. Their queues are in the DPA process. */
#include "dpa.h"

struct doca_dpa_notification_completion {
    struct doca_dpa_completion completion;
};

static doca_error_t attach(struct doca_dpa_completion *completion, struct doca_dpa_thread *thread) {
    emu_drop_need(completion, completion->thread);
    emu_need(completion, completion->thread = thread);
    return DOCA_SUCCESS;
}

static doca_error_t start(struct doca_dpa_completion *completion) {
    struct doca_dpa_thread *thread = completion->thread;
    EMU_NOT_STARTED(completion);
    if (thread) {
        EMU_STARTED(thread);
        EMU_REQUIRE(!thread->has_event_channel || thread->started_completions < thread->max_completions, DRIVER,
                    "the event channel is full");
    }
    EMU_TRY(emu_device_create(completion->dpa, completion, EMU_DETAILS(emu_handle_of(thread), completion->size)));
    if (thread)
        thread->started_completions++;
    completion->started = true;
    return DOCA_SUCCESS;
}

/* Once a running thread has lost its last trigger, its memory may go before it does, as in NVIDIA's samples. */
static void lose_completion(struct doca_dpa_thread *thread) {
    if (--thread->started_completions > 0 || !thread->armed)
        return;
    emu_drop_need(thread, thread->argument_memory);
    emu_drop_need(thread, thread->storage_memory);
    thread->argument_memory = thread->storage_memory = NULL;
}

static doca_error_t release(struct doca_dpa_completion *completion, bool destroys) {
    if (!destroys)
        EMU_STARTED(completion);
    EMU_TRY(emu_check_unused(completion));
    if (completion->started && completion->thread)
        lose_completion(completion->thread);
    stop_on_device(completion->dpa, completion, &completion->started);
    return destroys ? emu_object_destroy(completion) : DOCA_SUCCESS;
}

static doca_error_t get_handle(const struct doca_dpa_completion *completion, uint64_t *handle) {
    EMU_STARTED(completion);
    EMU_RETURN(handle, emu_handle_of(completion));
}

doca_error_t doca_dpa_completion_create(struct doca_dpa *dpa, unsigned int queue_size,
                                        struct doca_dpa_completion **dpa_comp) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_REQUIRE(queue_size >= 1 && queue_size <= MAX_QUEUE_SIZE, INVALID_VALUE, "a queue has 1 to %u entries",
                MAX_QUEUE_SIZE);
    NEW_CHILD(dpa_comp, EMU_COMPLETION, dpa);
    (*dpa_comp)->size = emu_power_of_two(queue_size);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_completion_get_queue_size(struct doca_dpa_completion *dpa_comp, unsigned int *queue_size) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    EMU_RETURN(queue_size, dpa_comp->size);
}

doca_error_t doca_dpa_completion_set_thread(struct doca_dpa_completion *dpa_comp, struct doca_dpa_thread *dpa_thread) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    EMU_LIVE(dpa_thread, EMU_THREAD);
    SAME_CONTEXT(dpa_comp, dpa_thread);
    EMU_NOT_STARTED(dpa_comp);
    return attach(dpa_comp, dpa_thread);
}

doca_error_t doca_dpa_completion_get_thread(struct doca_dpa_completion *dpa_comp, struct doca_dpa_thread **dpa_thread) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    EMU_RETURN(dpa_thread, dpa_comp->thread);
}

doca_error_t doca_dpa_completion_start(struct doca_dpa_completion *dpa_comp) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    return start(dpa_comp);
}

doca_error_t doca_dpa_completion_stop(struct doca_dpa_completion *dpa_comp) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    return release(dpa_comp, false);
}

doca_error_t doca_dpa_completion_destroy(struct doca_dpa_completion *dpa_comp) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    return release(dpa_comp, true);
}

doca_error_t doca_dpa_completion_get_dpa_handle(struct doca_dpa_completion *dpa_comp,
                                                doca_dpa_dev_completion_t *handle) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    return get_handle(dpa_comp, handle);
}

doca_error_t doca_dpa_completion_get_id(const struct doca_dpa_completion *dpa_comp, uint32_t *id) {
    EMU_CALL(dpa_comp, EMU_COMPLETION);
    EMU_STARTED(dpa_comp);
    EMU_RETURN(id, emu_completion_id(emu_handle_of(dpa_comp)));
}

doca_error_t doca_dpa_notification_completion_create(struct doca_dpa *dpa, struct doca_dpa_thread *dpa_thread,
                                                     struct doca_dpa_notification_completion **notify_comp) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_LIVE(dpa_thread, EMU_THREAD);
    EMU_REQUIRE(dpa_thread->dpa == dpa, INVALID_VALUE, "the thread is of another context");
    EMU_NEW(notify_comp, EMU_NOTIFICATION);
    emu_need(*notify_comp, (*notify_comp)->completion.dpa = dpa);
    return attach(&(*notify_comp)->completion, dpa_thread);
}

doca_error_t doca_dpa_notification_completion_get_thread(struct doca_dpa_notification_completion *notify_comp,
                                                         struct doca_dpa_thread **dpa_thread) {
    EMU_CALL(notify_comp, EMU_NOTIFICATION);
    EMU_RETURN(dpa_thread, notify_comp->completion.thread);
}

doca_error_t doca_dpa_notification_completion_start(struct doca_dpa_notification_completion *notify_comp) {
    EMU_CALL(notify_comp, EMU_NOTIFICATION);
    EMU_REQUIRE(!notify_comp->completion.thread->has_event_channel, NOT_SUPPORTED,
                "a thread with an event channel cannot be notified");
    return start(&notify_comp->completion);
}

doca_error_t doca_dpa_notification_completion_stop(struct doca_dpa_notification_completion *notify_comp) {
    EMU_CALL(notify_comp, EMU_NOTIFICATION);
    return release(&notify_comp->completion, false);
}

doca_error_t doca_dpa_notification_completion_destroy(struct doca_dpa_notification_completion *notify_comp) {
    EMU_CALL(notify_comp, EMU_NOTIFICATION);
    return release(&notify_comp->completion, true);
}

doca_error_t doca_dpa_notification_completion_get_dpa_handle(struct doca_dpa_notification_completion *notify_comp,
                                                             doca_dpa_dev_notification_completion_t *handle) {
    EMU_CALL(notify_comp, EMU_NOTIFICATION);
    return get_handle(&notify_comp->completion, handle);
}
