/* Ethernet receive and send queues, with their datapath on a DPA. core/wire moves their frames. */
#include "core/call/log.h"
#include "core/wire/queue.h"
#include "verbs.h"

/* What a settings object points to is checked when it is used. */
struct init_attr {
    struct emu_object object;
    struct doca_verbs_pd *pd;
    struct doca_dpa *dpa;
    struct doca_dpa_completion *dpa_completion;
    uint32_t wr_num, max_sges, user_index;
    uint16_t queue_id;
    uint8_t ts_source_type, external_datapath_en;
    int sig_all;
    /* Both kinds of queue number their states alike. */
    enum doca_verbs_eth_rq_state state;
};

static doca_error_t check_owners(const struct doca_verbs_context *context, const struct init_attr *attr) {
    EMU_LIVE(attr->pd, EMU_PD);
    EMU_REQUIRE(attr->dpa && attr->external_datapath_en, NOT_SUPPORTED,
                "the emulator has only Ethernet queues with an external datapath on a DPA");
    EMU_LIVE(attr->dpa, EMU_DPA);
    EMU_TRY(emu_dpa_check_running(attr->dpa));
    EMU_LIVE(attr->dpa_completion, EMU_COMPLETION);
    EMU_STARTED(attr->dpa_completion);
    SAME_CONTEXT(attr, attr->dpa_completion);
    EMU_REQUIRE(context->function.type == DOCA_PCI_FUNC_TYPE_PF, NOT_SUPPORTED, "Ethernet queues on a DPA need a PF");
    EMU_REQUIRE(attr->pd->context == context && attr->dpa->dev->domain == &attr->pd->object, INVALID_VALUE,
                "the DPA context is not on the device of the protection domain");
    return DOCA_SUCCESS;
}

static doca_error_t create(const struct doca_verbs_context *context, const struct init_attr *attr, enum emu_kind kind,
                           struct emu_queue **out) {
    EMU_NOT_NULL(out);
    EMU_TRY(check_owners(context, attr));
    EMU_REQUIRE(attr->wr_num >= 1 && attr->wr_num <= MAX_ETHERNET_DEPTH && attr->max_sges >= 1 &&
                    attr->max_sges <= EMU_MAX_SEGMENTS,
                INVALID_VALUE, "a queue has 1 to %d requests of 1 to %d segments", MAX_ETHERNET_DEPTH,
                EMU_MAX_SEGMENTS);
    EMU_REQUIRE(has_clock(attr->ts_source_type), NOT_SUPPORTED, "the device has no such source of timestamps");
    EMU_FORBID(emu_queue_find(emu_port_of(&context->function), kind, attr->queue_id), INVALID_VALUE,
               "another %s of the device has the queue_id %u", emu_kind_name(kind), attr->queue_id);
    EMU_HAZARD_IF(
        kind == EMU_ETH_RQ && !emu_flow_is_initialised(), is_strict(attr->dpa), BAD_STATE,
        "a receive queue is reported to work only if Flow was initialised before it. Call doca_flow_init first.");
    struct emu_queue *queue = emu_object_new(kind, sizeof(*queue));
    queue->settings = (struct emu_queue_settings){.dpa = attr->dpa,
                                                  .completion = &attr->dpa_completion->object,
                                                  .depth = emu_power_of_two(attr->wr_num),
                                                  .max_segments = attr->max_sges,
                                                  .user_index = attr->user_index,
                                                  .id = attr->queue_id};
    EMU_TRY(emu_queue_open(queue));
    emu_need(queue, attr->pd);
    if (attr->sig_all)
        emu_warn("doubt", "whether a kernel's sends obey sig_all is not known, and here they do not. Flag each send "
                          "that needs a completion as SIGNALED.");
    EMU_RETURN(out, queue);
}

static doca_error_t query(const struct emu_queue *queue, struct init_attr *attr) {
    attr->wr_num = queue->settings.depth;
    attr->state = queue->has_failed ? DOCA_VERBS_ETH_RQ_STATE_ERR : DOCA_VERBS_ETH_RQ_STATE_RDY;
    return DOCA_SUCCESS;
}

static doca_error_t recover(struct emu_queue *queue) {
    EMU_REQUIRE(queue->has_failed, BAD_STATE, "the queue is not in the state ERR");
    emu_queue_recover(queue);
    return DOCA_SUCCESS;
}

#define DEFINE_SETTER(name, KIND, field, type)                                                                         \
    doca_error_t name##_init_attr_set_##field(struct name##_init_attr *attr, type value) {                             \
        EMU_STORE(&attr->common, KIND##_INIT_ATTR, field, value);                                                      \
    }

#define DEFINE_QUEUE(name, KIND)                                                                                       \
    struct name##_init_attr {                                                                                          \
        struct init_attr common;                                                                                       \
    };                                                                                                                 \
    EMU_DEFINE_SETTINGS(name##_init_attr, KIND##_INIT_ATTR)                                                            \
    DEFINE_SETTER(name, KIND, pd, struct doca_verbs_pd *)                                                              \
    DEFINE_SETTER(name, KIND, dpa, struct doca_dpa *)                                                                  \
    DEFINE_SETTER(name, KIND, dpa_completion, struct doca_dpa_completion *)                                            \
    DEFINE_SETTER(name, KIND, wr_num, uint32_t)                                                                        \
    DEFINE_SETTER(name, KIND, max_sges, uint32_t)                                                                      \
    DEFINE_SETTER(name, KIND, user_index, uint32_t)                                                                    \
    DEFINE_SETTER(name, KIND, queue_id, uint16_t)                                                                      \
    DEFINE_SETTER(name, KIND, ts_source_type, uint8_t)                                                                 \
    DEFINE_SETTER(name, KIND, external_datapath_en, uint8_t)                                                           \
    uint32_t name##_init_attr_get_wr_num(const struct name##_init_attr *attr) {                                        \
        EMU_CALL_WITHOUT_STATUS(attr, KIND##_INIT_ATTR, 0);                                                            \
        return attr->common.wr_num;                                                                                    \
    }                                                                                                                  \
    enum name##_state name##_init_attr_get_state(const struct name##_init_attr *attr) {                                \
        EMU_CALL_WITHOUT_STATUS(attr, KIND##_INIT_ATTR, 0);                                                            \
        return (enum name##_state)attr->common.state;                                                                  \
    }                                                                                                                  \
    doca_error_t name##_create(struct doca_verbs_context *context, struct name##_init_attr *attr, struct name **out) { \
        EMU_CALL(context, EMU_VERBS_CONTEXT);                                                                          \
        EMU_LIVE(attr, KIND##_INIT_ATTR);                                                                              \
        return create(context, &attr->common, KIND, (struct emu_queue **)out);                                         \
    }                                                                                                                  \
    doca_error_t name##_destroy(struct name *queue) {                                                                  \
        EMU_CALL(queue, KIND);                                                                                         \
        return emu_queue_destroy((struct emu_queue *)queue);                                                           \
    }                                                                                                                  \
    doca_error_t name##_get_dpa_handle(struct name *queue, struct doca_dpa *dpa, uint64_t *handle) {                   \
        EMU_CALL(queue, KIND);                                                                                         \
        EMU_REQUIRE(dpa == ((struct emu_queue *)queue)->settings.dpa, INVALID_VALUE,                                   \
                    "the queue is of another context");                                                                \
        EMU_RETURN(handle, emu_handle_of(queue));                                                                      \
    }                                                                                                                  \
    doca_error_t name##_query(struct name *queue, struct name##_init_attr *attr) {                                     \
        EMU_CALL(queue, KIND);                                                                                         \
        EMU_LIVE(attr, KIND##_INIT_ATTR);                                                                              \
        return query((struct emu_queue *)queue, &attr->common);                                                        \
    }                                                                                                                  \
    doca_error_t name##_recover_from_error(struct name *queue) {                                                       \
        EMU_CALL(queue, KIND);                                                                                         \
        return recover((struct emu_queue *)queue);                                                                     \
    }

DEFINE_QUEUE(doca_verbs_eth_rq, EMU_ETH_RQ)
DEFINE_QUEUE(doca_verbs_eth_sq, EMU_ETH_SQ)
DEFINE_SETTER(doca_verbs_eth_sq, EMU_ETH_SQ, sig_all, int)
