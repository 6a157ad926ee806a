/* Contexts, the progress engine and tasks. Callbacks run without the lock, as they call back in. */
#include "core/ctx.h"

#define CTX_CALL(ctx) EMU_CALL(ctx, EMU_CONTEXT)

struct state_change {
    struct doca_ctx *ctx;
    doca_ctx_state_changed_callback_t callback;
    union doca_data user_data;
    enum doca_ctx_states before, after;
};

static struct state_change enter_state(struct doca_ctx *ctx, enum doca_ctx_states state) {
    struct state_change change = {ctx, ctx->on_state_change, ctx->user_data, ctx->state, state};
    ctx->state = state;
    return change;
}

static void announce(const struct state_change *change) {
    if (change->callback)
        change->callback(change->user_data, change->ctx, change->before, change->after);
}

/* Declared before the call's frame, so that the callback runs after the frame has ended. */
#define ANNOUNCED(name) __attribute__((cleanup(announce))) struct state_change name = {0}

doca_error_t doca_ctx_start(struct doca_ctx *ctx) {
    ANNOUNCED(change);
    CTX_CALL(ctx);
    EMU_IDLE(ctx);
    EMU_REQUIRE(ctx->dpa || ctx->pe, NOT_CONNECTED, "the context has neither a DPA nor a progress engine");
    if (ctx->dpa)
        EMU_TRY(emu_dpa_check_running(ctx->dpa));
    EMU_TRY(ctx->start(ctx));
    change = enter_state(ctx, DOCA_CTX_STATE_RUNNING);
    return DOCA_SUCCESS;
}

static struct state_change stop(struct doca_ctx *ctx) {
    ctx->stop(ctx);
    if (ctx->tasks > 0)
        list_append(&ctx->pe->stopping, &ctx->in_pe);
    return enter_state(ctx, ctx->tasks > 0 ? DOCA_CTX_STATE_STOPPING : DOCA_CTX_STATE_IDLE);
}

doca_error_t doca_ctx_stop(struct doca_ctx *ctx) {
    ANNOUNCED(change);
    CTX_CALL(ctx);
    EMU_REQUIRE(ctx->state != DOCA_CTX_STATE_IDLE, BAD_STATE, "the context is idle");
    if (ctx->state == DOCA_CTX_STATE_RUNNING)
        change = stop(ctx);
    return emu_answer(ctx->state == DOCA_CTX_STATE_IDLE ? DOCA_SUCCESS : DOCA_ERROR_IN_PROGRESS);
}

doca_error_t doca_ctx_set_datapath_on_dpa(struct doca_ctx *ctx, struct doca_dpa *dpa_dev) {
    CTX_CALL(ctx);
    EMU_LIVE(dpa_dev, EMU_DPA);
    EMU_IDLE(ctx);
    EMU_REQUIRE(!ctx->dpa, BAD_STATE, "the datapath is on a DPA already");
    emu_need(ctx, ctx->dpa = dpa_dev);
    return DOCA_SUCCESS;
}

doca_error_t doca_ctx_set_user_data(struct doca_ctx *ctx, union doca_data user_data) {
    EMU_STORE(ctx, EMU_CONTEXT, user_data, user_data);
}

doca_error_t doca_ctx_get_user_data(const struct doca_ctx *ctx, union doca_data *user_data) {
    CTX_CALL(ctx);
    EMU_RETURN(user_data, ctx->user_data);
}

doca_error_t doca_ctx_set_state_changed_cb(struct doca_ctx *ctx, doca_ctx_state_changed_callback_t cb) {
    EMU_STORE(ctx, EMU_CONTEXT, on_state_change, cb);
}

doca_error_t doca_ctx_get_state(const struct doca_ctx *ctx, enum doca_ctx_states *state) {
    CTX_CALL(ctx);
    EMU_RETURN(state, ctx->state);
}

doca_error_t doca_pe_create(struct doca_pe **pe) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NEW(pe, EMU_PE);
    list_init(&(*pe)->finished_tasks);
    list_init(&(*pe)->stopping);
    return DOCA_SUCCESS;
}

doca_error_t doca_pe_destroy(struct doca_pe *pe) {
    EMU_CALL(pe, EMU_PE);
    return emu_object_destroy(pe);
}

doca_error_t doca_pe_connect_ctx(struct doca_pe *pe, struct doca_ctx *ctx) {
    CTX_CALL(ctx);
    EMU_LIVE(pe, EMU_PE);
    EMU_IDLE(ctx);
    EMU_REQUIRE(!ctx->pe, NOT_PERMITTED, "the context has a progress engine already");
    emu_need(ctx, ctx->pe = pe);
    return DOCA_SUCCESS;
}

static struct doca_task *next_event(struct doca_pe *pe, struct state_change *change) {
    FOR_EACH (task, struct doca_task, link, &pe->finished_tasks) {
        if (task->status != DOCA_SUCCESS && task->ctx->stops_when_a_task_fails &&
            task->ctx->state == DOCA_CTX_STATE_RUNNING) {
            *change = stop(task->ctx);
            return NULL;
        }
        list_remove(&task->link);
        task->in_flight = false;
        return task;
    }
    FOR_EACH (ctx, struct doca_ctx, in_pe, &pe->stopping) {
        if (ctx->tasks == 0) {
            list_remove(&ctx->in_pe);
            *change = enter_state(ctx, DOCA_CTX_STATE_IDLE);
            break;
        }
    }
    return NULL;
}

uint8_t doca_pe_progress(struct doca_pe *pe) {
    ANNOUNCED(change);
    struct doca_task *task;
    {
        EMU_CALL_WITHOUT_STATUS(pe, EMU_PE, 0);
        task = next_event(pe, &change);
    }
    if (task)
        (task->status == DOCA_SUCCESS ? task->pool->on_success : task->pool->on_error)(task, task->user_data,
                                                                                       task->ctx->user_data);
    return task || change.ctx;
}

doca_error_t doca_task_submit(struct doca_task *task) {
    EMU_CALL(task, EMU_TASK);
    EMU_RUNNING(task->ctx);
    EMU_FORBID(task->in_flight, IN_USE, "the task is in flight already");
    EMU_TRY(task->ctx->submit(task));
    task->in_flight = true;
    return DOCA_SUCCESS;
}

void doca_task_free(struct doca_task *task) {
    EMU_CALL_WITHOUT_STATUS(task, EMU_TASK, );
    if (task->in_flight) {
        emu_misuse(DOCA_ERROR_IN_USE, "the task is in flight");
        return;
    }
    task->pool->taken--;
    task->ctx->tasks--;
    emu_object_free(task);
}

doca_error_t doca_task_get_status(const struct doca_task *task) {
    EMU_CALL_WITHOUT_STATUS(task, EMU_TASK, DOCA_ERROR_INVALID_VALUE);
    return task->status;
}

void doca_task_set_user_data(struct doca_task *task, union doca_data user_data) {
    task->user_data = user_data;
}

union doca_data doca_task_get_user_data(const struct doca_task *task) {
    return task->user_data;
}

struct doca_ctx *doca_task_get_ctx(const struct doca_task *task) {
    return task->ctx;
}
