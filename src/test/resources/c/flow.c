/* Uses the emulator's Flow as a C program does, with what the binding itself never asks for. */
#include <arpa/inet.h>
#include <assert.h>
#include <doca4j_emu.h>
#include <doca_dev.h>
#include <doca_flow.h>
#include <stdio.h>
#include <string.h>

#define GIVES(code, call) assert((call) == DOCA_ERROR_##code)
#define OK(call) assert((call) == DOCA_SUCCESS)

static const struct doca_flow_fwd drop = {.type = DOCA_FLOW_FWD_DROP};

static bool is_dropped(uint8_t protocol, uint16_t port) {
    unsigned char bytes[DOCA4J_EMU_WIRE_HEADER + 60] = {[3] = 60}, *frame = bytes + DOCA4J_EMU_WIRE_HEADER;
    frame[12] = 0x08;
    frame[14] = 0x45;
    frame[23] = protocol;
    memcpy(frame + 36, &(uint16_t){htons(port)}, 2);
    int64_t before = doca4j_emu_wire_get("emu0", DOCA4J_EMU_WIRE_DROPPED);
    assert(doca4j_emu_wire_put("emu0", bytes, sizeof(bytes), -1) == sizeof(bytes));
    return doca4j_emu_wire_get("emu0", DOCA4J_EMU_WIRE_DROPPED) > before;
}

static struct doca_flow_match udp_port(uint16_t port) {
    return (struct doca_flow_match){
        .outer = {.l4_type_ext = DOCA_FLOW_L4_TYPE_EXT_UDP, .udp.l4_port.dst_port = htons(port)}};
}

static struct doca_flow_pipe_cfg *root(struct doca_flow_port *port, enum doca_flow_pipe_type type) {
    struct doca_flow_pipe_cfg *cfg;
    OK(doca_flow_pipe_cfg_create(&cfg, port));
    OK(doca_flow_pipe_cfg_set_type(cfg, type));
    OK(doca_flow_pipe_cfg_set_is_root(cfg, true));
    return cfg;
}

static void an_entry_fills_in_the_pipes_match_once_it_is_processed(struct doca_flow_port *port) {
    struct doca_flow_pipe_cfg *cfg = root(port, DOCA_FLOW_PIPE_BASIC);
    struct doca_flow_match any = udp_port(0xffff), dns = udp_port(53);
    any.parser_meta.outer_l4_type = DOCA_FLOW_L4_META_UDP;
    struct doca_flow_pipe *pipe;
    struct doca_flow_pipe_entry *entry;
    OK(doca_flow_pipe_cfg_set_match(cfg, &any, NULL));
    OK(doca_flow_pipe_create(cfg, &drop, NULL, &pipe));
    OK(doca_flow_pipe_basic_add_entry(0, pipe, &dns, 0, NULL, NULL, NULL, 0, NULL, &entry));
    assert(doca_flow_pipe_entry_get_status(entry) == DOCA_FLOW_ENTRY_STATUS_IN_PROCESS && !is_dropped(IPPROTO_UDP, 53));
    OK(doca_flow_entries_process(port, 0, 0, 1));
    assert(is_dropped(IPPROTO_UDP, 53) && !is_dropped(IPPROTO_UDP, 54) && !is_dropped(IPPROTO_TCP, 53));
    OK(doca_flow_pipe_remove_entry(0, 0, entry));
    assert(is_dropped(IPPROTO_UDP, 53));
    OK(doca_flow_entries_process(port, 0, 0, 1));
    assert(!is_dropped(IPPROTO_UDP, 53));
    doca_flow_pipe_destroy(pipe);

    OK(doca_flow_pipe_create(cfg, &drop, &drop, &pipe));
    assert(is_dropped(IPPROTO_TCP, 22));
    doca_flow_pipe_destroy(pipe);
    assert(!is_dropped(IPPROTO_TCP, 22));
    OK(doca_flow_pipe_cfg_destroy(cfg));
}

static doca_error_t add(struct doca_flow_pipe *pipe, struct doca_flow_match match, const struct doca_flow_match *mask,
                        uint32_t priority, struct doca_flow_fwd fwd) {
    return doca_flow_pipe_control_add_entry(0, pipe, &match, mask, NULL, NULL, NULL, NULL, NULL, priority, &fwd, NULL,
                                            NULL);
}

/* It leaves its pipe to the port. */
static void control_entries_go_by_priority_and_mask(struct doca_flow_port *port) {
    struct doca_flow_pipe_cfg *cfg = root(port, DOCA_FLOW_PIPE_CONTROL);
    struct doca_flow_pipe *pipe;
    GIVES(INVALID_VALUE, doca_flow_pipe_create(cfg, &drop, NULL, &pipe));
    OK(doca_flow_pipe_create(cfg, NULL, NULL, &pipe));
    OK(doca_flow_pipe_cfg_destroy(cfg));
    struct doca_flow_fwd to_linux = {.type = DOCA_FLOW_FWD_TARGET};
    OK(doca_flow_get_target(DOCA_FLOW_TARGET_KERNEL, &to_linux.target));
    struct doca_flow_match high_byte = udp_port(0xff00);
    OK(add(pipe, udp_port(0x100), &high_byte, 1, drop));
    OK(add(pipe, udp_port(0x105), NULL, 0, to_linux));
    OK(doca_flow_entries_process(port, 0, 0, 2));
    assert(is_dropped(IPPROTO_UDP, 0x1ff) && !is_dropped(IPPROTO_UDP, 0x105) && !is_dropped(IPPROTO_UDP, 0x200));
    assert(is_dropped(IPPROTO_TCP, 0x1ff));
    OK(doca_flow_port_update_default_miss(port, DOCA_FLOW_PORT_DEFAULT_MISS_DROP, false));
    assert(is_dropped(IPPROTO_UDP, 0x200));

    struct doca_flow_fwd to_no_queue = {.type = DOCA_FLOW_FWD_RSS,
                                        .rss_type = DOCA_FLOW_RESOURCE_TYPE_NON_SHARED,
                                        .rss = {.queues_array = &(uint16_t){7}, .nr_queues = 1}};
    GIVES(INVALID_VALUE, add(pipe, udp_port(1), NULL, 0, to_no_queue));
    GIVES(INVALID_VALUE, add(pipe, udp_port(1), NULL, 8, drop));
}

int main(void) {
    struct doca_devinfo **devices;
    struct doca_dev *pf, *vf;
    struct doca_flow_cfg *cfg;
    struct doca_flow_port_cfg *port_cfg;
    struct doca_flow_port *port, *second;
    OK(doca_devinfo_create_list(&devices, &(uint32_t){0}));
    OK(doca_dev_open(devices[0], &pf));
    OK(doca_dev_open(devices[2], &vf));
    OK(doca_flow_cfg_create(&cfg));
    OK(doca_flow_cfg_set_pipe_queues(cfg, 1));
    OK(doca_flow_cfg_set_mode_args(cfg, "vnf"));
    OK(doca_flow_port_cfg_create(&port_cfg));
    OK(doca_flow_port_cfg_set_dev(port_cfg, vf));

    GIVES(NOT_PERMITTED, doca_flow_port_start(port_cfg, &port));
    OK(doca_flow_init(cfg));
    GIVES(UNKNOWN, doca_flow_init(cfg));
    GIVES(NOT_SUPPORTED, doca_flow_port_start(port_cfg, &port));
    OK(doca_flow_port_cfg_set_dev(port_cfg, pf));
    OK(doca_flow_port_start(port_cfg, &port));
    GIVES(ALREADY_EXIST, doca_flow_port_start(port_cfg, &second));

    an_entry_fills_in_the_pipes_match_once_it_is_processed(port);
    control_entries_go_by_priority_and_mask(port);

    GIVES(IN_USE, doca_dev_close(pf));
    doca_flow_destroy();
    OK(doca_flow_port_stop(port));
    assert(!is_dropped(IPPROTO_UDP, 0x1ff));
    doca_flow_destroy();
    OK(doca_flow_port_cfg_destroy(port_cfg));
    OK(doca_flow_cfg_destroy(cfg));
    OK(doca_dev_close(pf));
    OK(doca_dev_close(vf));
    OK(doca_devinfo_destroy_list(devices));
    char *violations = doca4j_emu_take_violations(), *live = doca4j_emu_live_objects();
    printf("%slive: [%s]\n", violations, live);
    doca4j_emu_free(violations);
    doca4j_emu_free(live);
}
