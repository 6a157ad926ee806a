/* Pipes and their entries. An entry comes or goes only when doca_flow_entries_process has seen it. */
#include "flow.h"

#define DEFAULT_ENTRIES 8192
#define LOWEST_PRIORITY 7

struct pipe_settings {
    struct doca_flow_port *port;
    enum doca_flow_pipe_type type;
    uint32_t nr_entries;
    bool is_root, has_mask;
    struct doca_flow_match match, mask;
};

struct doca_flow_pipe_cfg {
    struct emu_object object;
    struct pipe_settings settings;
};

struct doca_flow_pipe {
    struct emu_object object;
    struct pipe_settings settings;
    /* Otherwise each entry has its own. */
    bool has_forward;
    struct emu_forward forward, miss_forward;
    struct emu_rule miss;
    struct link entries;
    uint32_t entry_count;
};

struct doca_flow_pipe_entry {
    struct emu_object object;
    struct doca_flow_pipe *pipe;
    struct link link;
    struct emu_rule rule;
    struct emu_forward forward;
    enum {
        ADDING,
        ACTIVE,
        REMOVING
    } state;
    uint16_t pipe_queue;
};

doca_error_t doca_flow_pipe_cfg_create(struct doca_flow_pipe_cfg **cfg, struct doca_flow_port *port) {
    EMU_CALL(port, EMU_FLOW_PORT);
    EMU_NEW(cfg, EMU_FLOW_PIPE_CFG);
    (*cfg)->settings = (struct pipe_settings){.port = port, .nr_entries = DEFAULT_ENTRIES};
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_pipe_cfg_destroy(struct doca_flow_pipe_cfg *cfg) {
    EMU_CALL(cfg, EMU_FLOW_PIPE_CFG);
    return emu_object_destroy(cfg);
}

doca_error_t doca_flow_pipe_cfg_set_name(struct doca_flow_pipe_cfg *cfg, const char *name) {
    EMU_CALL(cfg, EMU_FLOW_PIPE_CFG);
    EMU_NOT_NULL(name);
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_pipe_cfg_set_type(struct doca_flow_pipe_cfg *cfg, enum doca_flow_pipe_type type) {
    EMU_STORE(cfg, EMU_FLOW_PIPE_CFG, settings.type, type);
}

doca_error_t doca_flow_pipe_cfg_set_is_root(struct doca_flow_pipe_cfg *cfg, bool is_root) {
    EMU_STORE(cfg, EMU_FLOW_PIPE_CFG, settings.is_root, is_root);
}

doca_error_t doca_flow_pipe_cfg_set_nr_entries(struct doca_flow_pipe_cfg *cfg, uint32_t nr_entries) {
    EMU_STORE(cfg, EMU_FLOW_PIPE_CFG, settings.nr_entries, nr_entries);
}

doca_error_t doca_flow_pipe_cfg_set_match(struct doca_flow_pipe_cfg *cfg, const struct doca_flow_match *match,
                                          const struct doca_flow_match *match_mask) {
    EMU_CALL(cfg, EMU_FLOW_PIPE_CFG);
    EMU_REQUIRE(match || match_mask, INVALID_VALUE, "the match and its mask are both NULL");
    cfg->settings.match = match ? *match : (struct doca_flow_match){0};
    cfg->settings.has_mask = match_mask != NULL;
    if (match_mask)
        cfg->settings.mask = *match_mask;
    return DOCA_SUCCESS;
}

static doca_error_t check_no_actions(const struct doca_flow_actions *actions, const void *monitor) {
    static const struct doca_flow_actions none;
    EMU_REQUIRE((actions == NULL || memcmp(actions, &none, sizeof(none)) == 0) && monitor == NULL, NOT_SUPPORTED,
                "the emulator only steers frames, and has no actions or monitors");
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_pipe_cfg_set_actions(struct doca_flow_pipe_cfg *cfg, struct doca_flow_actions *const *actions,
                                            struct doca_flow_actions *const *actions_masks,
                                            struct doca_flow_action_descs *const *action_descs, size_t nr_actions) {
    (void)actions_masks;
    EMU_CALL(cfg, EMU_FLOW_PIPE_CFG);
    EMU_REQUIRE(actions && nr_actions > 0, INVALID_VALUE, "there are no actions");
    for (size_t i = 0; i < nr_actions; i++)
        EMU_TRY(check_no_actions(actions[i], action_descs));
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_pipe_create(const struct doca_flow_pipe_cfg *cfg, const struct doca_flow_fwd *fwd,
                                   const struct doca_flow_fwd *fwd_miss, struct doca_flow_pipe **out) {
    EMU_CALL(cfg, EMU_FLOW_PIPE_CFG);
    struct doca_flow_port *port = cfg->settings.port;
    EMU_LIVE(port, EMU_FLOW_PORT);
    bool is_control = cfg->settings.type == DOCA_FLOW_PIPE_CONTROL;
    EMU_REQUIRE(cfg->settings.is_root && port->root == NULL &&
                    (is_control || cfg->settings.type == DOCA_FLOW_PIPE_BASIC),
                NOT_SUPPORTED, "the emulator has one pipe for each port: its root, which is BASIC or CONTROL");
    EMU_REQUIRE(!is_control || (fwd == NULL && fwd_miss == NULL), INVALID_VALUE,
                "only the entries of a control pipe have forwards");
    bool has_forward = fwd && fwd->type != DOCA_FLOW_FWD_NONE && fwd->type != DOCA_FLOW_FWD_CHANGEABLE;
    if (has_forward)
        EMU_TRY(check_forward(port->wire, fwd));
    if (fwd_miss)
        EMU_TRY(check_forward(port->wire, fwd_miss));
    EMU_NEW(out, EMU_FLOW_PIPE);
    struct doca_flow_pipe *pipe = port->root = *out;
    pipe->settings = cfg->settings;
    pipe->has_forward = has_forward;
    list_init(&pipe->entries);
    list_init(&pipe->miss.link);
    emu_need(pipe, port);
    if (has_forward)
        pipe->forward = make_forward(pipe, port->wire, fwd);
    if (fwd_miss) {
        pipe->miss_forward = make_forward(pipe, port->wire, fwd_miss);
        pipe->miss = (struct emu_rule){.priority = UINT32_MAX, .forward = &pipe->miss_forward};
        emu_port_add_rule(port->wire, &pipe->miss);
    }
    return DOCA_SUCCESS;
}

static void destroy_entry(struct doca_flow_pipe_entry *entry) {
    list_remove(&entry->rule.link);
    list_remove(&entry->link);
    entry->pipe->entry_count--;
    free(entry->forward.queues);
    emu_object_free(entry);
}

void destroy_pipe(struct doca_flow_pipe *pipe) {
    FOR_EACH (entry, struct doca_flow_pipe_entry, link, &pipe->entries)
        destroy_entry(entry);
    list_remove(&pipe->miss.link);
    pipe->settings.port->root = NULL;
    free(pipe->forward.queues);
    free(pipe->miss_forward.queues);
    emu_object_free(pipe);
}

void doca_flow_pipe_destroy(struct doca_flow_pipe *pipe) {
    EMU_CALL_WITHOUT_STATUS(pipe, EMU_FLOW_PIPE, );
    destroy_pipe(pipe);
}

static doca_error_t add_entry(uint16_t pipe_queue, struct doca_flow_pipe *pipe, struct emu_rule rule,
                              const struct doca_flow_fwd *fwd, struct doca_flow_pipe_entry **out) {
    const struct emu_port *wire = pipe->settings.port->wire;
    EMU_TRY(check_pipe_queue(pipe_queue));
    if (!pipe->has_forward)
        EMU_TRY(check_forward(wire, fwd));
    EMU_REQUIRE(pipe->entry_count < pipe->settings.nr_entries, DRIVER, "the pipe is full");
    struct doca_flow_pipe_entry *entry = emu_object_new(EMU_FLOW_ENTRY, sizeof(*entry));
    entry->pipe = pipe;
    entry->pipe_queue = pipe_queue;
    entry->rule = rule;
    entry->rule.forward = pipe->has_forward ? &pipe->forward : &entry->forward;
    if (!pipe->has_forward)
        entry->forward = make_forward(entry, wire, fwd);
    list_init(&entry->rule.link);
    list_append(&pipe->entries, &entry->link);
    pipe->entry_count++;
    if (out)
        *out = entry;
    return DOCA_SUCCESS;
}

doca_error_t doca_flow_pipe_basic_add_entry(uint16_t pipe_queue, struct doca_flow_pipe *pipe,
                                            const struct doca_flow_match *match, uint8_t action_idx,
                                            const struct doca_flow_actions *actions,
                                            const struct doca_flow_monitor *monitor, const struct doca_flow_fwd *fwd,
                                            uint32_t flags, void *usr_ctx, struct doca_flow_pipe_entry **entry) {
    (void)action_idx, (void)flags, (void)usr_ctx;
    EMU_CALL(pipe, EMU_FLOW_PIPE);
    const struct pipe_settings *settings = &pipe->settings;
    EMU_REQUIRE(settings->type == DOCA_FLOW_PIPE_BASIC, INVALID_VALUE, "the pipe is no basic pipe");
    EMU_TRY(check_no_actions(actions, monitor));
    struct emu_rule rule = {0};
    match_basic_entry(&rule, &settings->match, settings->has_mask ? &settings->mask : NULL, match);
    return add_entry(pipe_queue, pipe, rule, fwd, entry);
}

doca_error_t doca_flow_pipe_control_add_entry(
    uint16_t pipe_queue, struct doca_flow_pipe *pipe, const struct doca_flow_match *match,
    const struct doca_flow_match *match_mask, const struct doca_flow_match_condition *condition,
    const struct doca_flow_actions *actions, const struct doca_flow_actions *actions_mask,
    const struct doca_flow_action_descs *action_descs, const struct doca_flow_monitor *monitor, uint32_t priority,
    const struct doca_flow_fwd *fwd, void *usr_ctx, struct doca_flow_pipe_entry **entry) {
    (void)actions_mask, (void)usr_ctx;
    EMU_CALL(pipe, EMU_FLOW_PIPE);
    EMU_REQUIRE(pipe->settings.type == DOCA_FLOW_PIPE_CONTROL, INVALID_VALUE, "the pipe is no control pipe");
    EMU_REQUIRE(priority <= LOWEST_PRIORITY, INVALID_VALUE, "a priority is 0 to %d", LOWEST_PRIORITY);
    EMU_REQUIRE(condition == NULL && action_descs == NULL, NOT_SUPPORTED, "the emulator has no conditions or actions");
    EMU_TRY(check_no_actions(actions, monitor));
    struct emu_rule rule = {.priority = priority};
    match_control_entry(&rule, match, match_mask);
    return add_entry(pipe_queue, pipe, rule, fwd, entry);
}

doca_error_t doca_flow_pipe_remove_entry(uint16_t pipe_queue, uint32_t flags, struct doca_flow_pipe_entry *entry) {
    (void)flags;
    EMU_CALL(entry, EMU_FLOW_ENTRY);
    EMU_TRY(check_pipe_queue(pipe_queue));
    EMU_FORBID(entry->state == REMOVING, INVALID_VALUE, "the entry is being removed already");
    entry->state = REMOVING;
    entry->pipe_queue = pipe_queue;
    return DOCA_SUCCESS;
}

/* A limit of 0 stands for all. */
doca_error_t doca_flow_entries_process(struct doca_flow_port *port, uint16_t pipe_queue, uint64_t timeout,
                                       uint32_t max_processed_entries) {
    (void)timeout;
    EMU_CALL(port, EMU_FLOW_PORT);
    EMU_TRY(check_pipe_queue(pipe_queue));
    if (port->root == NULL)
        return DOCA_SUCCESS;
    uint32_t processed = 0;
    FOR_EACH (entry, struct doca_flow_pipe_entry, link, &port->root->entries) {
        if (entry->state == ACTIVE || entry->pipe_queue != pipe_queue)
            continue;
        if (entry->state == REMOVING) {
            destroy_entry(entry);
        } else {
            entry->state = ACTIVE;
            emu_port_add_rule(port->wire, &entry->rule);
        }
        if (++processed == max_processed_entries)
            break;
    }
    return DOCA_SUCCESS;
}

enum doca_flow_entry_status doca_flow_pipe_entry_get_status(struct doca_flow_pipe_entry *entry) {
    EMU_CALL_WITHOUT_STATUS(entry, EMU_FLOW_ENTRY, DOCA_FLOW_ENTRY_STATUS_ERROR);
    return entry->state == ACTIVE ? DOCA_FLOW_ENTRY_STATUS_SUCCESS : DOCA_FLOW_ENTRY_STATUS_IN_PROCESS;
}
