/* What a device says that its verbs can do. */
#include "verbs.h"

/* Timestamps count nanoseconds. */
#define CLOCK_KILOHERTZ 1000000

struct doca_verbs_device_attr {
    struct emu_object object;
    bool has_dpa;
};

doca_error_t doca_verbs_query_device(struct doca_verbs_context *context, struct doca_verbs_device_attr **attr) {
    EMU_CALL(context, EMU_VERBS_CONTEXT);
    EMU_NEW(attr, EMU_DEVICE_ATTR);
    (*attr)->has_dpa = context->function.profile->dpa_target != NULL;
    return DOCA_SUCCESS;
}

doca_error_t doca_verbs_device_attr_free(struct doca_verbs_device_attr *attr) {
    EMU_CALL(attr, EMU_DEVICE_ATTR);
    return emu_object_destroy(attr);
}

doca_error_t doca_verbs_device_attr_get_is_dpa_external_datapath_supported(const struct doca_verbs_device_attr *attr) {
    EMU_CALL(attr, EMU_DEVICE_ATTR);
    return emu_answer(attr->has_dpa ? DOCA_SUCCESS : DOCA_ERROR_NOT_SUPPORTED);
}

#define DEFINE_CLOCK_QUESTION(name)                                                                                    \
    doca_error_t doca_verbs_device_attr_get_##name(const struct doca_verbs_device_attr *attr, uint8_t source) {        \
        EMU_CALL(attr, EMU_DEVICE_ATTR);                                                                               \
        return emu_answer(has_clock(source) ? DOCA_SUCCESS : DOCA_ERROR_NOT_SUPPORTED);                                \
    }

DEFINE_CLOCK_QUESTION(is_eth_sq_ts_source_type_supported)
DEFINE_CLOCK_QUESTION(is_eth_rq_ts_source_type_supported)

#define DEFINE_GETTER(name, value)                                                                                     \
    uint32_t doca_verbs_device_attr_get_##name(const struct doca_verbs_device_attr *attr) {                            \
        EMU_CALL_WITHOUT_STATUS(attr, EMU_DEVICE_ATTR, 0);                                                             \
        return value;                                                                                                  \
    }

DEFINE_GETTER(max_eth_sq_wr_num, MAX_ETHERNET_DEPTH)
DEFINE_GETTER(max_eth_rq_wr_num, MAX_ETHERNET_DEPTH)
DEFINE_GETTER(max_sge, EMU_MAX_SEGMENTS)
DEFINE_GETTER(ts_free_running_clock_frequency, CLOCK_KILOHERTZ)
