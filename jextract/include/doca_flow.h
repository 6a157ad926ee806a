/* Flow, as far as steering frames to Ethernet queues needs it. */
#ifndef DOCA_FLOW_H_
#define DOCA_FLOW_H_

#include <doca_error.h>
#include <doca_types.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_dev;
struct doca_flow_action_descs;
struct doca_flow_cfg;
struct doca_flow_match_condition;
struct doca_flow_monitor;
struct doca_flow_pipe;
struct doca_flow_pipe_cfg;
struct doca_flow_pipe_entry;
struct doca_flow_port;
struct doca_flow_port_cfg;
struct doca_flow_target;

#define DOCA_FLOW_ETHER_ADDR_LEN 6
#define DOCA_FLOW_ETHER_TYPE_IPV4 0x0800
#define DOCA_FLOW_ETHER_TYPE_IPV6 0x86dd

enum doca_flow_pipe_type {
    DOCA_FLOW_PIPE_BASIC = 0,
    DOCA_FLOW_PIPE_CONTROL = 1,
};

enum doca_flow_port_default_miss_type {
    DOCA_FLOW_PORT_DEFAULT_MISS_KERNEL = 0,
    DOCA_FLOW_PORT_DEFAULT_MISS_RSS = 1,
    DOCA_FLOW_PORT_DEFAULT_MISS_DROP = 2,
};

enum doca_flow_entry_status {
    DOCA_FLOW_ENTRY_STATUS_IN_PROCESS = 0,
    DOCA_FLOW_ENTRY_STATUS_SUCCESS = 1,
    DOCA_FLOW_ENTRY_STATUS_ERROR = 2,
};

enum doca_flow_entry_flags {
    DOCA_FLOW_ENTRY_FLAGS_NO_WAIT = 1,
    DOCA_FLOW_ENTRY_FLAGS_WAIT_FOR_BATCH = 2,
};

enum doca_flow_target_type {
    DOCA_FLOW_TARGET_KERNEL = 0,
};

enum doca_flow_fwd_type {
    DOCA_FLOW_FWD_NONE = 0,
    DOCA_FLOW_FWD_RSS = 1,
    DOCA_FLOW_FWD_DROP = 4,
    DOCA_FLOW_FWD_TARGET = 5,
    DOCA_FLOW_FWD_CHANGEABLE = 100,
};

enum doca_flow_resource_type {
    DOCA_FLOW_RESOURCE_TYPE_NONE = 0,
    DOCA_FLOW_RESOURCE_TYPE_SHARED = 1,
    DOCA_FLOW_RESOURCE_TYPE_NON_SHARED = 2,
};

enum doca_rss_type {
    DOCA_FLOW_RSS_IPV4 = 1,
    DOCA_FLOW_RSS_IPV6 = 2,
    DOCA_FLOW_RSS_UDP = 4,
    DOCA_FLOW_RSS_TCP = 8,
    DOCA_FLOW_RSS_ESP = 16,
    DOCA_FLOW_RSS_AUTO = 1073741824,
};

enum doca_flow_rss_hash_function {
    DOCA_FLOW_RSS_HASH_FUNCTION_TOEPLITZ = 0,
    DOCA_FLOW_RSS_HASH_FUNCTION_SYMMETRIC_TOEPLITZ = 1,
};

enum doca_flow_l3_meta {
    DOCA_FLOW_L3_META_NONE = 0,
    DOCA_FLOW_L3_META_IPV4 = 1,
    DOCA_FLOW_L3_META_IPV6 = 2,
};

enum doca_flow_l4_meta {
    DOCA_FLOW_L4_META_NONE = 0,
    DOCA_FLOW_L4_META_TCP = 1,
    DOCA_FLOW_L4_META_UDP = 2,
};

enum doca_flow_l3_type {
    DOCA_FLOW_L3_TYPE_NONE = 0,
    DOCA_FLOW_L3_TYPE_IP4 = 1,
    DOCA_FLOW_L3_TYPE_IP6 = 2,
};

enum doca_flow_l4_type_ext {
    DOCA_FLOW_L4_TYPE_EXT_NONE = 0,
    DOCA_FLOW_L4_TYPE_EXT_TCP = 1,
    DOCA_FLOW_L4_TYPE_EXT_UDP = 2,
    DOCA_FLOW_L4_TYPE_EXT_TRANSPORT = 5,
};

/*
 * These structs have DOCA's names, but only the fields that the emulator acts on. DOCA's own layouts move between
 * releases, so Java never fills one in: C that is compiled against the installed header does.
 */
struct doca_flow_header_eth {
    uint8_t src_mac[DOCA_FLOW_ETHER_ADDR_LEN];
    uint8_t dst_mac[DOCA_FLOW_ETHER_ADDR_LEN];
    doca_be16_t type;
};

struct doca_flow_header_l4_port {
    doca_be16_t src_port;
    doca_be16_t dst_port;
};

struct doca_flow_header_udp {
    struct doca_flow_header_l4_port l4_port;
};

struct doca_flow_header_tcp {
    struct doca_flow_header_l4_port l4_port;
};

struct doca_flow_header_format {
    struct doca_flow_header_eth eth;
    enum doca_flow_l3_type l3_type;
    enum doca_flow_l4_type_ext l4_type_ext;
    union {
        struct doca_flow_header_udp udp;
        struct doca_flow_header_tcp tcp;
        struct doca_flow_header_l4_port transport;
    };
};

struct doca_flow_parser_meta {
    enum doca_flow_l3_meta outer_l3_type;
    enum doca_flow_l4_meta outer_l4_type;
};

struct doca_flow_match {
    struct doca_flow_parser_meta parser_meta;
    struct doca_flow_header_format outer;
};

struct doca_flow_actions {
    struct doca_flow_header_format outer;
};

struct doca_flow_resource_rss_cfg {
    uint32_t outer_flags;
    uint32_t inner_flags;
    uint16_t *queues_array;
    int nr_queues;
    enum doca_flow_rss_hash_function rss_hash_func;
};

struct doca_flow_fwd {
    enum doca_flow_fwd_type type;
    union {
        struct {
            enum doca_flow_resource_type rss_type;
            struct doca_flow_resource_rss_cfg rss;
        };
        struct doca_flow_target *target;
    };
};

doca_error_t doca_flow_cfg_create(struct doca_flow_cfg **cfg);
doca_error_t doca_flow_cfg_destroy(struct doca_flow_cfg *cfg);
doca_error_t doca_flow_cfg_set_pipe_queues(struct doca_flow_cfg *cfg, uint16_t pipe_queues);
doca_error_t doca_flow_cfg_set_mode_args(struct doca_flow_cfg *cfg, const char *mode_args);
doca_error_t doca_flow_cfg_set_nr_counters(struct doca_flow_cfg *cfg, uint32_t nr_counters);
doca_error_t doca_flow_init(struct doca_flow_cfg *cfg);
void doca_flow_destroy(void);
doca_error_t doca_flow_port_cfg_create(struct doca_flow_port_cfg **cfg);
doca_error_t doca_flow_port_cfg_destroy(struct doca_flow_port_cfg *cfg);
doca_error_t doca_flow_port_cfg_set_port_id(struct doca_flow_port_cfg *cfg, uint16_t port_id);
doca_error_t doca_flow_port_cfg_set_dev(struct doca_flow_port_cfg *cfg, struct doca_dev *dev);
doca_error_t doca_flow_port_start(const struct doca_flow_port_cfg *cfg, struct doca_flow_port **port);
doca_error_t doca_flow_port_stop(struct doca_flow_port *port);
doca_error_t doca_flow_port_update_default_miss(struct doca_flow_port *port,
                                                enum doca_flow_port_default_miss_type default_miss, bool counter_en);
doca_error_t doca_flow_pipe_cfg_create(struct doca_flow_pipe_cfg **cfg, struct doca_flow_port *port);
doca_error_t doca_flow_pipe_cfg_destroy(struct doca_flow_pipe_cfg *cfg);
doca_error_t doca_flow_pipe_cfg_set_name(struct doca_flow_pipe_cfg *cfg, const char *name);
doca_error_t doca_flow_pipe_cfg_set_type(struct doca_flow_pipe_cfg *cfg, enum doca_flow_pipe_type type);
doca_error_t doca_flow_pipe_cfg_set_is_root(struct doca_flow_pipe_cfg *cfg, bool is_root);
doca_error_t doca_flow_pipe_cfg_set_nr_entries(struct doca_flow_pipe_cfg *cfg, uint32_t nr_entries);
doca_error_t doca_flow_pipe_cfg_set_match(struct doca_flow_pipe_cfg *cfg, const struct doca_flow_match *match,
                                          const struct doca_flow_match *match_mask);
doca_error_t doca_flow_pipe_cfg_set_actions(struct doca_flow_pipe_cfg *cfg, struct doca_flow_actions *const *actions,
                                            struct doca_flow_actions *const *actions_masks,
                                            struct doca_flow_action_descs *const *action_descs, size_t nr_actions);
doca_error_t doca_flow_pipe_create(const struct doca_flow_pipe_cfg *cfg, const struct doca_flow_fwd *fwd,
                                   const struct doca_flow_fwd *fwd_miss, struct doca_flow_pipe **pipe);
void doca_flow_pipe_destroy(struct doca_flow_pipe *pipe);
doca_error_t doca_flow_pipe_basic_add_entry(uint16_t pipe_queue, struct doca_flow_pipe *pipe,
                                            const struct doca_flow_match *match, uint8_t action_idx,
                                            const struct doca_flow_actions *actions,
                                            const struct doca_flow_monitor *monitor, const struct doca_flow_fwd *fwd,
                                            uint32_t flags, void *usr_ctx, struct doca_flow_pipe_entry **entry);
doca_error_t doca_flow_pipe_control_add_entry(
    uint16_t pipe_queue, struct doca_flow_pipe *pipe, const struct doca_flow_match *match,
    const struct doca_flow_match *match_mask, const struct doca_flow_match_condition *condition,
    const struct doca_flow_actions *actions, const struct doca_flow_actions *actions_mask,
    const struct doca_flow_action_descs *action_descs, const struct doca_flow_monitor *monitor, uint32_t priority,
    const struct doca_flow_fwd *fwd, void *usr_ctx, struct doca_flow_pipe_entry **entry);
doca_error_t doca_flow_pipe_remove_entry(uint16_t pipe_queue, uint32_t flags, struct doca_flow_pipe_entry *entry);
doca_error_t doca_flow_entries_process(struct doca_flow_port *port, uint16_t pipe_queue, uint64_t timeout,
                                       uint32_t max_processed_entries);
enum doca_flow_entry_status doca_flow_pipe_entry_get_status(struct doca_flow_pipe_entry *entry);
doca_error_t doca_flow_get_target(enum doca_flow_target_type type, struct doca_flow_target **target);

#ifdef __cplusplus
}
#endif

#endif
