/* What the files of libdoca_dpa share. */
#ifndef EMU_DPA_H_
#define EMU_DPA_H_

#include "core/ctx.h"

/* The emulated chip. A device lets programs use only the first EMU_DEVICE_UNITS of its units. */
#define CORES 12
#define EUS_PER_CORE 16
#define EU_COUNT (CORES * EUS_PER_CORE)
#define MAX_CONTEXTS 28
#define EU_GROUPS 4
#define MAX_EVENT_CHANNELS 64
#define MAX_COMPLETIONS_PER_CHANNEL 256
#define MAX_QUEUE_SIZE (1u << 16)
#define HEAP_BYTES (1ull << 30)

#define RUNNING_CALL(dpa)                                                                                              \
    EMU_CALL(dpa, EMU_DPA);                                                                                            \
    EMU_TRY(emu_dpa_check_running(dpa))

/* For what hands work or data over, which is where strict mode reports the hazards of kernels. */
#define REPORTING_CALL(dpa)                                                                                            \
    RUNNING_CALL(dpa);                                                                                                 \
    EMU_TRY(emu_process_report_hazards((dpa)->base->process))

/* Creates a child of a context. */
#define NEW_CHILD(out, kind, parent)                                                                                   \
    do {                                                                                                               \
        EMU_NEW(out, kind);                                                                                            \
        emu_need(*(out), (*(out))->dpa = (parent));                                                                    \
    } while (0)

#define SAME_CONTEXT(a, b) EMU_REQUIRE((a)->dpa == (b)->dpa, INVALID_VALUE, #a " and " #b " are of different contexts")

/* One EU, or one EU group. */
struct affinity {
    struct emu_object object;
    struct doca_dpa *dpa;
    bool is_set;
    uint32_t id;
};

struct doca_dpa_eu_affinity {
    struct affinity affinity;
};

struct doca_dpa_eu_group_affinity {
    struct affinity affinity;
};

struct doca_dpa_tg {
    struct emu_object object;
    struct doca_dpa *dpa;
    bool started;
    unsigned size;
    struct doca_dpa_thread *members[];
};

struct doca_dpa_thread {
    struct emu_object object;
    struct doca_dpa *dpa;
    bool started, armed;
    const struct doca4j_emu_function *function;
    uint64_t argument, local_storage;
    struct emu_object *argument_memory, *storage_memory;
    const struct affinity *affinity;
    struct doca_dpa_tg *group;
    unsigned rank;
    bool has_event_channel;
    uint32_t max_completions, started_completions;
};

struct doca_dpa_completion {
    struct emu_object object;
    struct doca_dpa *dpa;
    bool started;
    unsigned size;
    struct doca_dpa_thread *thread;
};

/* Finds a kernel or RPC of the context's app by its host symbol. */
doca_error_t find_function(const struct doca_dpa *dpa, doca_dpa_func_t *key, bool is_rpc,
                           const struct doca4j_emu_function **function);

static inline uint32_t function_index(const struct doca_dpa *dpa, const struct doca4j_emu_function *function) {
    return (uint32_t)(function - dpa->base->app->description->functions);
}

static inline bool is_strict(const struct doca_dpa *dpa) {
    return dpa->base->process ? dpa->base->process->strict : emu_is_strict();
}

/* Whether a thread of the context may run with this affinity. */
doca_error_t check_affinity(const struct doca_dpa *dpa, const struct affinity *affinity);

/* Gives an idle RDMA context or producer the completion of its DPA context. */
static inline doca_error_t attach_completion(struct doca_ctx *ctx, struct doca_dpa_completion **attached,
                                             struct doca_dpa_completion *completion) {
    EMU_LIVE(completion, EMU_COMPLETION);
    EMU_IDLE(ctx);
    EMU_REQUIRE(ctx->dpa == completion->dpa, BAD_STATE, "the datapath is not on the completion's context");
    emu_drop_need(ctx, *attached);
    emu_need(ctx, *attached = completion);
    return DOCA_SUCCESS;
}

/* Ends the device's half of an object, if it has one. */
static inline void stop_on_device(const struct doca_dpa *dpa, const void *object, bool *started) {
    if (*started)
        emu_device_destroy(dpa, object);
    *started = false;
}

#endif
