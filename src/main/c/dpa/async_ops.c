#include "dpa.h"

struct doca_dpa_async_ops {
    struct emu_object object;
    struct doca_dpa *dpa;
    bool started;
    unsigned size;
    uint64_t user_data;
    struct doca_dpa_completion *completion;
};

doca_error_t doca_dpa_async_ops_create(struct doca_dpa *dpa, unsigned int queue_size, uint64_t user_data,
                                       struct doca_dpa_async_ops **async_ops) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_REQUIRE(queue_size >= 1 && queue_size <= MAX_QUEUE_SIZE, INVALID_VALUE, "a queue has 1 to %u entries",
                MAX_QUEUE_SIZE);
    EMU_REQUIRE(user_data >> DOCA_DPA_COMPLETION_LOG_MAX_USER_DATA == 0, INVALID_VALUE, "user data must be below 2^24");
    NEW_CHILD(async_ops, EMU_ASYNC_OPS, dpa);
    (*async_ops)->size = emu_power_of_two(queue_size);
    (*async_ops)->user_data = user_data;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_async_ops_get_queue_size(struct doca_dpa_async_ops *async_ops, unsigned int *queue_size) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    EMU_RETURN(queue_size, async_ops->size);
}

doca_error_t doca_dpa_async_ops_get_user_data(struct doca_dpa_async_ops *async_ops, uint64_t *user_data) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    EMU_RETURN(user_data, async_ops->user_data);
}

doca_error_t doca_dpa_async_ops_attach(struct doca_dpa_async_ops *async_ops, struct doca_dpa_completion *dpa_comp) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    EMU_LIVE(dpa_comp, EMU_COMPLETION);
    SAME_CONTEXT(async_ops, dpa_comp);
    EMU_NOT_STARTED(async_ops);
    emu_drop_need(async_ops, async_ops->completion);
    emu_need(async_ops, async_ops->completion = dpa_comp);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_async_ops_start(struct doca_dpa_async_ops *async_ops) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    EMU_NOT_STARTED(async_ops);
    EMU_REQUIRE(async_ops->completion && async_ops->completion->started, BAD_STATE,
                "no started completion is attached");
    EMU_TRY(
        emu_device_create(async_ops->dpa, async_ops,
                          EMU_DETAILS(emu_handle_of(async_ops->completion), async_ops->size, async_ops->user_data)));
    async_ops->started = true;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_async_ops_stop(struct doca_dpa_async_ops *async_ops) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    EMU_STARTED(async_ops);
    stop_on_device(async_ops->dpa, async_ops, &async_ops->started);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_async_ops_destroy(struct doca_dpa_async_ops *async_ops) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    stop_on_device(async_ops->dpa, async_ops, &async_ops->started);
    return emu_object_destroy(async_ops);
}

doca_error_t doca_dpa_async_ops_get_dpa_handle(struct doca_dpa_async_ops *async_ops, doca_dpa_dev_async_ops_t *handle) {
    EMU_CALL(async_ops, EMU_ASYNC_OPS);
    EMU_STARTED(async_ops);
    EMU_RETURN(handle, emu_handle_of(async_ops));
}
