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

struct doca_ctx {
    struct emu_object object;
    enum doca_ctx_states state;
    /* Its datapath is on one of these. */
    struct doca_dpa *dpa;
    struct doca_pe *pe;
    union doca_data user_data;
    doca_ctx_state_changed_callback_t on_state_change;
    struct link in_pe;
    uint32_t tasks, max_tasks;
    void (*on_success)(struct doca_task *, union doca_data, union doca_data);
    void (*on_error)(struct doca_task *, union doca_data, union doca_data);

    doca_error_t (*start)(struct doca_ctx *ctx);
    /* Finishes the tasks in flight with an error. */
    void (*stop)(struct doca_ctx *ctx);
    doca_error_t (*submit)(struct doca_task *task);
};

struct doca_task {
    struct emu_object object;
    struct doca_ctx *ctx;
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
