/* What RDMA contexts, producers and consumers start with, and the tasks that run on them. */
#ifndef EMU_CTX_H_
#define EMU_CTX_H_

#include <doca_ctx.h>
#include <doca_pe.h>

#include "core/process/process.h"

struct doca_pe {
    struct emu_object object;
    struct link finished_tasks;
    /* Contexts that wait for their tasks to be freed. */
    struct link stopping;
};

/* A context's tasks of one kind. */
struct emu_task_pool {
    void (*on_success)(struct doca_task *, union doca_data, union doca_data);
    void (*on_error)(struct doca_task *, union doca_data, union doca_data);
    uint32_t size, taken;
};

struct doca_ctx {
    struct emu_object object;
    enum doca_ctx_states state;
    /* Its datapath is on the DPA if it has one. It may have a progress engine even so, which then has no work. */
    struct doca_dpa *dpa;
    struct doca_pe *pe;
    union doca_data user_data;
    doca_ctx_state_changed_callback_t on_state_change;
    struct link in_pe;
    /* How many it has, of all kinds. */
    uint32_t tasks;
    bool stops_when_a_task_fails;

    doca_error_t (*start)(struct doca_ctx *ctx);
    /* Finishes the tasks in flight with an error. */
    void (*stop)(struct doca_ctx *ctx);
    doca_error_t (*submit)(struct doca_task *task);
};

struct doca_task {
    struct emu_object object;
    struct doca_ctx *ctx;
    struct emu_task_pool *pool;
    struct link link;
    bool in_flight;
    doca_error_t status;
    union doca_data user_data;
    /* The consumer that it goes to, or the producer that it came from. */
    uint32_t peer;
    uint32_t length;
    uint8_t *message;
    uint8_t received[EMU_MAX_MESSAGE_BYTES];
};

#define EMU_IDLE(ctx) EMU_REQUIRE((ctx)->state == DOCA_CTX_STATE_IDLE, BAD_STATE, "the context is not idle")
#define EMU_RUNNING(ctx) EMU_REQUIRE((ctx)->state == DOCA_CTX_STATE_RUNNING, BAD_STATE, "the context is not running")

static inline doca_error_t emu_pool_configure(const struct doca_ctx *ctx, struct emu_task_pool *pool,
                                              void (*on_success)(void), void (*on_error)(void), uint32_t size,
                                              uint32_t most) {
    EMU_IDLE(ctx);
    EMU_REQUIRE(on_success && on_error && size >= 1 && size <= most, INVALID_VALUE,
                "tasks need both callbacks, and number 1 to %u", most);
    pool->on_success = (__typeof__(pool->on_success))on_success;
    pool->on_error = (__typeof__(pool->on_error))on_error;
    pool->size = size;
    return DOCA_SUCCESS;
}

/* Makes a struct of that many bytes that starts with a doca_task. */
static inline doca_error_t emu_pool_take(struct doca_ctx *ctx, struct emu_task_pool *pool, size_t bytes, void *out) {
    EMU_NOT_NULL(out);
    EMU_RUNNING(ctx);
    EMU_REQUIRE(ctx->dpa == NULL, BAD_STATE, "the datapath is on a DPA, so the host has no tasks");
    EMU_REQUIRE(pool->taken < pool->size, NO_MEMORY, "all tasks are in use");
    struct doca_task *task = *(struct doca_task **)out = emu_object_new(EMU_TASK, bytes);
    emu_need(task, task->ctx = ctx);
    task->pool = pool;
    pool->taken++;
    ctx->tasks++;
    return DOCA_SUCCESS;
}

/* Queues the task's callback for the next doca_pe_progress. */
static inline void emu_task_finish(struct doca_task *task, doca_error_t status) {
    task->status = status;
    list_append(&task->ctx->pe->finished_tasks, &task->link);
}

static inline doca_error_t emu_ctx_get_dpa_handle(const struct doca_ctx *ctx, uint64_t *handle) {
    EMU_RUNNING(ctx);
    EMU_REQUIRE(ctx->dpa != NULL, BAD_STATE, "the datapath is not on a DPA");
    EMU_RETURN(handle, emu_handle_of(ctx));
}

/* The rule that a kernel's request on the context breaks, or NULL. */
static inline const char *emu_ctx_check_request(const struct doca_ctx *ctx, const struct emu_message *request) {
    return ctx->state == DOCA_CTX_STATE_RUNNING ? emu_check_selected(ctx->dpa, request) : "the object is not running";
}

static inline bool emu_ctx_runs_on(const struct doca_ctx *ctx, const struct doca_dpa *base) {
    return ctx->state == DOCA_CTX_STATE_RUNNING && ctx->dpa && ctx->dpa->base == base;
}

#endif
