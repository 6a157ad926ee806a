/* Where a pipe or an entry sends its frames: to queues, to Linux, or nowhere. */
#include "flow.h"

#define IP_FLAGS (DOCA_FLOW_RSS_IPV4 | DOCA_FLOW_RSS_IPV6)
#define TRANSPORT_FLAGS (DOCA_FLOW_RSS_UDP | DOCA_FLOW_RSS_TCP)

static struct doca_flow_target { enum doca_flow_target_type type; } kernel = {DOCA_FLOW_TARGET_KERNEL};

doca_error_t doca_flow_get_target(enum doca_flow_target_type type, struct doca_flow_target **target) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_REQUIRE(type == kernel.type, NOT_SUPPORTED, "the only target is the kernel");
    EMU_RETURN(target, &kernel);
}

static doca_error_t check_rss(const struct emu_port *wire, const struct doca_flow_resource_rss_cfg *rss) {
    EMU_REQUIRE(rss->queues_array && rss->nr_queues > 0, INVALID_VALUE, "RSS needs at least one queue");
    EMU_REQUIRE((rss->outer_flags & IP_FLAGS) != IP_FLAGS && (rss->outer_flags & TRANSPORT_FLAGS) != TRANSPORT_FLAGS,
                INVALID_VALUE, "the flags of RSS may not mix IPv4 with IPv6, or TCP with UDP");
    EMU_REQUIRE(rss->inner_flags == 0, NOT_SUPPORTED, "the emulator does not look into tunnels");
    for (int i = 0; i < rss->nr_queues; i++)
        EMU_REQUIRE(emu_queue_find(wire, EMU_ETH_RQ, rss->queues_array[i]), INVALID_VALUE,
                    "the device has no receive queue with the queue_id %u. Create it first", rss->queues_array[i]);
    return DOCA_SUCCESS;
}

doca_error_t check_forward(const struct emu_port *wire, const struct doca_flow_fwd *fwd) {
    EMU_NOT_NULL(fwd);
    if (fwd->type == DOCA_FLOW_FWD_RSS) {
        EMU_REQUIRE(fwd->rss_type == DOCA_FLOW_RESOURCE_TYPE_NON_SHARED, NOT_SUPPORTED,
                    "the emulator has only RSS of the type NON_SHARED");
        return check_rss(wire, &fwd->rss);
    }
    EMU_REQUIRE(fwd->type == DOCA_FLOW_FWD_DROP || fwd->type == DOCA_FLOW_FWD_TARGET, NOT_SUPPORTED,
                "the emulator has only the forwards RSS, DROP and TARGET");
    EMU_FORBID(fwd->type == DOCA_FLOW_FWD_TARGET && fwd->target != &kernel, INVALID_VALUE,
               "the target is not from doca_flow_get_target");
    return DOCA_SUCCESS;
}

struct emu_forward make_forward(void *owner, const struct emu_port *wire, const struct doca_flow_fwd *fwd) {
    if (fwd->type != DOCA_FLOW_FWD_RSS)
        return (struct emu_forward){.fate = fwd->type == DOCA_FLOW_FWD_DROP ? EMU_TO_NOWHERE : EMU_TO_LINUX};
    struct emu_forward forward = {
        .fate = EMU_TO_QUEUE,
        .hash_flags = fwd->rss.outer_flags,
        .is_symmetric = fwd->rss.rss_hash_func == DOCA_FLOW_RSS_HASH_FUNCTION_SYMMETRIC_TOEPLITZ,
        .queue_count = (uint32_t)fwd->rss.nr_queues,
        .queues = emu_alloc((size_t)fwd->rss.nr_queues * sizeof(*forward.queues)),
    };
    for (uint32_t i = 0; i < forward.queue_count; i++)
        emu_need(owner, forward.queues[i] = emu_queue_find(wire, EMU_ETH_RQ, fwd->rss.queues_array[i]));
    return forward;
}
