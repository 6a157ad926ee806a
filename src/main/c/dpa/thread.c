#include "dpa.h"

#define THREAD_CALL(thread) EMU_CALL(thread, EMU_THREAD)
#define SETTER_CALL(thread)                                                                                            \
    THREAD_CALL(thread);                                                                                               \
    EMU_NOT_STARTED(thread)

doca_error_t doca_dpa_thread_create(struct doca_dpa *dpa, struct doca_dpa_thread **dpa_thread) {
    EMU_CALL(dpa, EMU_DPA);
    NEW_CHILD(dpa_thread, EMU_THREAD, dpa);
    return DOCA_SUCCESS;
}

/* If the value is a heap address, that allocation must outlive the thread. */
static void need_memory(struct doca_dpa_thread *thread, struct emu_object **memory, uint64_t value) {
    const struct emu_process *process = thread->dpa->base->process;
    const struct emu_block *block = process ? emu_process_find(process, value, 1) : NULL;
    emu_drop_need(thread, *memory);
    emu_need(thread, *memory = block ? block->owner : NULL);
}

doca_error_t doca_dpa_thread_set_func_arg(struct doca_dpa_thread *dpa_thread, doca_dpa_func_t *func, uint64_t arg) {
    SETTER_CALL(dpa_thread);
    const struct doca4j_emu_function *function = NULL;
    EMU_TRY(find_function(dpa_thread->dpa, func, false, &function));
    EMU_FORBID(function->parameter_count > 1 || function->packed_size != function->parameter_count * sizeof(arg),
               INVALID_VALUE, "%s must take one 64-bit argument or none", function->name);
    dpa_thread->function = function;
    need_memory(dpa_thread, &dpa_thread->argument_memory, dpa_thread->argument = arg);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_get_func_arg(struct doca_dpa_thread *dpa_thread, doca_dpa_func_t **func, uint64_t *arg) {
    THREAD_CALL(dpa_thread);
    EMU_NOT_NULL(func);
    *func = dpa_thread->function ? dpa_thread->function->key : NULL;
    EMU_RETURN(arg, dpa_thread->argument);
}

doca_error_t doca_dpa_thread_set_local_storage(struct doca_dpa_thread *dpa_thread, doca_dpa_dev_uintptr_t dev_ptr) {
    SETTER_CALL(dpa_thread);
    need_memory(dpa_thread, &dpa_thread->storage_memory, dpa_thread->local_storage = dev_ptr);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_get_local_storage(struct doca_dpa_thread *dpa_thread, doca_dpa_dev_uintptr_t *dev_ptr) {
    THREAD_CALL(dpa_thread);
    EMU_RETURN(dev_ptr, dpa_thread->local_storage);
}

static doca_error_t set_affinity(struct doca_dpa_thread *thread, const void *affinity, enum emu_kind kind) {
    EMU_LIVE(affinity, kind);
    emu_drop_need(thread, thread->affinity);
    emu_need(thread, thread->affinity = affinity);
    return DOCA_SUCCESS;
}

static const void *affinity_of(const struct doca_dpa_thread *thread, enum emu_kind kind) {
    return thread->affinity && thread->affinity->object.kind == kind ? thread->affinity : NULL;
}

doca_error_t doca_dpa_thread_set_affinity(struct doca_dpa_thread *dpa_thread,
                                          const struct doca_dpa_eu_affinity *affinity) {
    SETTER_CALL(dpa_thread);
    return set_affinity(dpa_thread, affinity, EMU_EU_AFFINITY);
}

doca_error_t doca_dpa_thread_get_affinity(struct doca_dpa_thread *dpa_thread,
                                          const struct doca_dpa_eu_affinity **affinity) {
    THREAD_CALL(dpa_thread);
    EMU_RETURN(affinity, affinity_of(dpa_thread, EMU_EU_AFFINITY));
}

doca_error_t doca_dpa_thread_set_group_affinity(struct doca_dpa_thread *dpa_thread,
                                                const struct doca_dpa_eu_group_affinity *affinity) {
    SETTER_CALL(dpa_thread);
    return set_affinity(dpa_thread, affinity, EMU_EU_GROUP_AFFINITY);
}

doca_error_t doca_dpa_thread_get_group_affinity(const struct doca_dpa_thread *dpa_thread,
                                                const struct doca_dpa_eu_group_affinity **affinity) {
    THREAD_CALL(dpa_thread);
    EMU_RETURN(affinity, affinity_of(dpa_thread, EMU_EU_GROUP_AFFINITY));
}

doca_error_t doca_dpa_thread_set_event_channel_enabled(struct doca_dpa_thread *dpa_thread, uint8_t enabled) {
    SETTER_CALL(dpa_thread);
    EMU_REQUIRE(dpa_thread->dpa->base == dpa_thread->dpa, NOT_PERMITTED, "only a base context has event channels");
    dpa_thread->has_event_channel = enabled;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_get_event_channel_enabled(const struct doca_dpa_thread *dpa_thread, uint8_t *enabled) {
    THREAD_CALL(dpa_thread);
    EMU_RETURN(enabled, dpa_thread->has_event_channel);
}

doca_error_t doca_dpa_thread_set_max_num_completions_per_event_channel(struct doca_dpa_thread *dpa_thread,
                                                                       uint32_t max_completions) {
    SETTER_CALL(dpa_thread);
    EMU_REQUIRE(dpa_thread->has_event_channel, BAD_STATE, "the event channel is not enabled");
    EMU_REQUIRE(max_completions <= MAX_COMPLETIONS_PER_CHANNEL && emu_power_of_two(max_completions) == max_completions,
                INVALID_VALUE, "the count must be a power of two up to %d", MAX_COMPLETIONS_PER_CHANNEL);
    dpa_thread->max_completions = max_completions;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_get_max_num_completions_per_event_channel(const struct doca_dpa_thread *dpa_thread,
                                                                       uint32_t *max_completions) {
    THREAD_CALL(dpa_thread);
    EMU_REQUIRE(dpa_thread->has_event_channel, BAD_STATE, "the event channel is not enabled");
    EMU_RETURN(max_completions, dpa_thread->max_completions);
}

doca_error_t doca_dpa_thread_start(struct doca_dpa_thread *dpa_thread) {
    SETTER_CALL(dpa_thread);
    struct doca_dpa *dpa = dpa_thread->dpa;
    EMU_REQUIRE(dpa_thread->function != NULL, BAD_STATE, "the thread has no function");
    EMU_TRY(check_affinity(dpa, dpa_thread->affinity));
    if (dpa_thread->has_event_channel) {
        EMU_REQUIRE(dpa_thread->max_completions > 0, BAD_STATE, "the event channel has no size");
        EMU_REQUIRE(dpa->dev->info->function.profile->has_event_channels && dpa->event_channels < MAX_EVENT_CHANNELS,
                    DRIVER, "the device has no event channel left");
    }
    EMU_TRY(emu_device_create(
        dpa, dpa_thread,
        EMU_DETAILS(function_index(dpa, dpa_thread->function), dpa_thread->argument, dpa_thread->local_storage,
                    dpa_thread->rank, dpa_thread->group ? dpa_thread->group->size : 1, dpa_thread->has_event_channel)));
    dpa->event_channels += dpa_thread->has_event_channel;
    dpa_thread->started = true;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_run(struct doca_dpa_thread *dpa_thread) {
    THREAD_CALL(dpa_thread);
    EMU_STARTED(dpa_thread);
    EMU_TRY(emu_dpa_check_running(dpa_thread->dpa));
    EMU_REQUIRE(!dpa_thread->armed, BAD_STATE, "the thread is already running");
    EMU_REQUIRE(dpa_thread->started_completions > 0, BAD_STATE, "the thread has no started completion to trigger it");
    EMU_REQUIRE(dpa_thread->group == NULL || dpa_thread->group->started, BAD_STATE,
                "the thread's group is not started");
    dpa_thread->armed = true;
    return emu_process_ask(dpa_thread->dpa->base->process,
                           &(struct emu_message){.op = EMU_THREAD_RUN, .arg = {emu_handle_of(dpa_thread)}});
}

doca_error_t doca_dpa_thread_get_id(struct doca_dpa_thread *dpa_thread, uint32_t *dpa_thread_id) {
    THREAD_CALL(dpa_thread);
    EMU_STARTED(dpa_thread);
    EMU_RETURN(dpa_thread_id, (uint32_t)dpa_thread->object.id);
}

static void stop(struct doca_dpa_thread *thread) {
    thread->dpa->event_channels -= thread->started && thread->has_event_channel;
    thread->armed = false;
    stop_on_device(thread->dpa, thread, &thread->started);
}

doca_error_t doca_dpa_thread_stop(struct doca_dpa_thread *dpa_thread) {
    THREAD_CALL(dpa_thread);
    EMU_STARTED(dpa_thread);
    stop(dpa_thread);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_thread_destroy(struct doca_dpa_thread *dpa_thread) {
    THREAD_CALL(dpa_thread);
    EMU_TRY(emu_check_unused(dpa_thread));
    stop(dpa_thread);
    return emu_object_destroy(dpa_thread);
}
