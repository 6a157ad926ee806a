/* Flow's initialisation, which is for the whole process, and its ports. */
#include "flow.h"

struct doca_flow_cfg {
    struct emu_object object;
    uint16_t pipe_queues;
    uint32_t nr_counters;
    bool is_vnf;
};

struct doca_flow_port_cfg {
    struct emu_object object;
    struct doca_dev *dev;
    uint16_t port_id;
};

static struct link started_ports = LIST_INIT(started_ports);
static uint16_t pipe_queue_count;

EMU_DEFINE_SETTINGS(doca_flow_cfg, EMU_FLOW_CFG)
EMU_DEFINE_SETTINGS(doca_flow_port_cfg, EMU_FLOW_PORT_CFG)

doca_error_t doca_flow_cfg_set_pipe_queues(struct doca_flow_cfg *cfg, uint16_t pipe_queues) {
    EMU_STORE(cfg, EMU_FLOW_CFG, pipe_queues, pipe_queues);
}

doca_error_t doca_flow_cfg_set_nr_counters(struct doca_flow_cfg *cfg, uint32_t nr_counters) {
    EMU_STORE(cfg, EMU_FLOW_CFG, nr_counters, nr_counters);
}

doca_error_t doca_flow_cfg_set_mode_args(struct doca_flow_cfg *cfg, const char *mode_args) {
    EMU_CALL(cfg, EMU_FLOW_CFG);
    EMU_NOT_NULL(mode_args);
    cfg->is_vnf = strcmp(mode_args, "vnf") == 0 || strncmp(mode_args, "vnf,", 4) == 0;
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_init(struct doca_flow_cfg *cfg) {
    EMU_CALL(cfg, EMU_FLOW_CFG);
    EMU_FORBID(emu_flow_is_initialised(), UNKNOWN, "Flow is initialised once for the whole process");
    EMU_REQUIRE(cfg->pipe_queues > 0, INVALID_VALUE, "Flow needs at least one pipe queue");
    EMU_REQUIRE(cfg->is_vnf, NOT_SUPPORTED, "the emulator has only the mode vnf");
    pipe_queue_count = cfg->pipe_queues;
    emu_flow_set_initialised(true);
    return DOCA_SUCCESS;
}

void doca_flow_destroy(void) {
    EMU_CALL_WITHOUT_STATUS(NULL, EMU_NOTHING, );
    if (!list_is_empty(&started_ports))
        emu_misuse(DOCA_ERROR_IN_USE, "a Flow port is still started");
    else if (!emu_flow_is_initialised())
        emu_misuse(DOCA_ERROR_BAD_STATE, "Flow is not initialised");
    else
        emu_flow_set_initialised(false);
}

doca_error_t check_pipe_queue(uint16_t pipe_queue) {
    EMU_FORBID(pipe_queue >= pipe_queue_count, INVALID_VALUE, "Flow has no pipe queue %u", pipe_queue);
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_port_cfg_set_port_id(struct doca_flow_port_cfg *cfg, uint16_t port_id) {
    EMU_STORE(cfg, EMU_FLOW_PORT_CFG, port_id, port_id);
}

doca_error_t doca_flow_port_cfg_set_dev(struct doca_flow_port_cfg *cfg, struct doca_dev *dev) {
    EMU_STORE(cfg, EMU_FLOW_PORT_CFG, dev, dev);
}

doca_error_t doca_flow_port_start(const struct doca_flow_port_cfg *cfg, struct doca_flow_port **port) {
    EMU_CALL(cfg, EMU_FLOW_PORT_CFG);
    EMU_FORBID(!emu_flow_is_initialised(), NOT_PERMITTED, "doca_flow_init must come first");
    EMU_LIVE(cfg->dev, EMU_DEV);
    const struct emu_function *function = &cfg->dev->info->function;
    EMU_REQUIRE(function->type == DOCA_PCI_FUNC_TYPE_PF, NOT_SUPPORTED, "the emulator steers only the frames of a PF");
    struct emu_port *wire = emu_port_of(function);
    EMU_REQUIRE(!wire->has_flow_port, ALREADY_EXIST, "the device has a Flow port already");
    FOR_EACH (other, struct doca_flow_port, link, &started_ports)
        EMU_REQUIRE(other->id != cfg->port_id, ALREADY_EXIST, "another Flow port has the id %u", cfg->port_id);
    EMU_NEW(port, EMU_FLOW_PORT);
    (*port)->id = cfg->port_id;
    (*port)->wire = wire;
    wire->has_flow_port = true;
    list_append(&started_ports, &(*port)->link);
    emu_need(*port, cfg->dev);
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_port_update_default_miss(struct doca_flow_port *port,
                                                enum doca_flow_port_default_miss_type default_miss, bool counter_en) {
    (void)counter_en;
    EMU_CALL(port, EMU_FLOW_PORT);
    EMU_REQUIRE(default_miss == DOCA_FLOW_PORT_DEFAULT_MISS_KERNEL || default_miss == DOCA_FLOW_PORT_DEFAULT_MISS_DROP,
                NOT_SUPPORTED, "the emulator gives a miss to the kernel or drops it");
    port->wire->drops_misses = default_miss == DOCA_FLOW_PORT_DEFAULT_MISS_DROP;
    return DOCA_SUCCESS;
}

/* Many of NVIDIA's samples leave their pipes to this. */
doca_error_t doca_flow_port_stop(struct doca_flow_port *port) {
    EMU_CALL(port, EMU_FLOW_PORT);
    if (port->root)
        destroy_pipe(port->root);
    port->wire->has_flow_port = port->wire->drops_misses = false;
    list_remove(&port->link);
    return emu_object_destroy(port);
}
