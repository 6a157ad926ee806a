/* The queue from which a DPA thread reads the messages of its consumers. */
#include "comch.h"

#define COMPLETION_CALL(completion) EMU_CALL(completion, EMU_CONSUMER_COMPLETION)

doca_error_t doca_comch_consumer_completion_create(struct doca_comch_consumer_completion **completion) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NEW(completion, EMU_CONSUMER_COMPLETION);
    return DOCA_SUCCESS;
}

doca_error_t doca_comch_consumer_completion_set_dpa_thread(struct doca_comch_consumer_completion *completion,
                                                           struct doca_dpa_thread *dpa_thread) {
    COMPLETION_CALL(completion);
    EMU_LIVE(dpa_thread, EMU_THREAD);
    EMU_NOT_STARTED(completion);
    emu_drop_need(completion, completion->thread);
    emu_need(completion, completion->thread = dpa_thread);
    return DOCA_SUCCESS;
}

#define DEFINE_SETTING(name, most)                                                                                     \
    doca_error_t doca_comch_consumer_completion_set_##name(struct doca_comch_consumer_completion *completion,          \
                                                           uint32_t value) {                                           \
        COMPLETION_CALL(completion);                                                                                   \
        EMU_NOT_STARTED(completion);                                                                                   \
        EMU_REQUIRE(value <= (most), INVALID_VALUE, #name " is at most %d", most);                                     \
        completion->name = value;                                                                                      \
        return DOCA_SUCCESS;                                                                                           \
    }                                                                                                                  \
    doca_error_t doca_comch_consumer_completion_get_##name(const struct doca_comch_consumer_completion *completion,    \
                                                           uint32_t *value) {                                          \
        COMPLETION_CALL(completion);                                                                                   \
        EMU_RETURN(value, completion->name);                                                                           \
    }

DEFINE_SETTING(max_num_consumers, MAX_ENDS)
DEFINE_SETTING(max_num_recv, MAX_TASKS)
DEFINE_SETTING(imm_data_len, EMU_MAX_MESSAGE_BYTES)

doca_error_t doca_comch_consumer_completion_start(struct doca_comch_consumer_completion *completion) {
    COMPLETION_CALL(completion);
    EMU_NOT_STARTED(completion);
    struct doca_dpa_thread *thread = completion->thread;
    EMU_REQUIRE(thread && thread->started && completion->max_num_recv > 0, BAD_STATE,
                "the completion needs a started thread and a size");
    EMU_TRY(emu_device_create(thread->dpa, completion,
                              EMU_DETAILS(emu_handle_of(thread), emu_power_of_two(completion->max_num_recv))));
    thread->started_completions++;
    completion->started = true;
    return DOCA_SUCCESS;
}

static doca_error_t stop(struct doca_comch_consumer_completion *completion) {
    EMU_TRY(emu_check_unused(completion));
    if (completion->started) {
        completion->thread->started_completions--;
        stop_on_device(completion->thread->dpa, completion, &completion->started);
    }
    return DOCA_SUCCESS;
}

doca_error_t doca_comch_consumer_completion_stop(struct doca_comch_consumer_completion *completion) {
    COMPLETION_CALL(completion);
    EMU_STARTED(completion);
    return stop(completion);
}

doca_error_t doca_comch_consumer_completion_destroy(struct doca_comch_consumer_completion *completion) {
    COMPLETION_CALL(completion);
    EMU_TRY(stop(completion));
    return emu_object_destroy(completion);
}

doca_error_t doca_comch_consumer_completion_get_dpa_handle(struct doca_comch_consumer_completion *completion,
                                                           doca_dpa_dev_comch_consumer_completion_t *handle) {
    COMPLETION_CALL(completion);
    EMU_STARTED(completion);
    EMU_RETURN(handle, emu_handle_of(completion));
}
