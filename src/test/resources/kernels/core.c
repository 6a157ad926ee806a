/* For the tests of locks, deadlines, delivery and closing. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

/* Java writes one word and kernels the other, so each has a cache line of its own. */
#define MARK_WORD 0
#define RELEASE_WORD 8

struct rule {
    uint64_t id;
    union {
        uint64_t wide;
        uint8_t bytes[8];
    } key;
} __dpa_global__;

struct link {
    uint64_t next;
    uint64_t weight;
};

static void spin(uint64_t microseconds) {
    for (uint64_t start = __dpa_thread_time(); __dpa_thread_time() - start < microseconds;) {
    }
}

static volatile uint64_t *set_mark(doca_dpa_dev_mmap_t flags, uint64_t address) {
    volatile uint64_t *words = (uint64_t *)doca_dpa_dev_mmap_get_external_ptr(flags, address);
    words[MARK_WORD] = 1;
    __dpa_thread_window_writeback();
    return words;
}

__dpa_rpc__ uint64_t echo(uint64_t value) {
    return value;
}

__dpa_global__ void idle(void) {
}

__dpa_global__ void handler(void) {
    doca_dpa_dev_thread_reschedule();
}

__dpa_global__ void mark(doca_dpa_dev_mmap_t flags, uint64_t address) {
    set_mark(flags, address);
}

/* Keeps the context busy until Java releases it. It gives up before DOCA would give up on the RPC. */
__dpa_rpc__ uint64_t hold(doca_dpa_dev_mmap_t flags, uint64_t address) {
    volatile uint64_t *words = set_mark(flags, address);
    for (uint64_t start = __dpa_thread_time(); __dpa_thread_time() - start < 5000000;) {
        __dpa_thread_window_read_inv();
        if (words[RELEASE_WORD])
            return 1;
        spin(1000);
    }
    return 0;
}

__dpa_rpc__ uint64_t linger(uint64_t microseconds) {
    spin(microseconds);
    return 0;
}

__dpa_global__ void linger_then_trace(uint64_t microseconds) {
    spin(microseconds);
    doca_dpa_dev_trace(microseconds, 0, 0, 0, 0);
    doca_dpa_dev_trace_flush();
}

__dpa_rpc__ uint64_t ignore_event(doca_dpa_dev_sync_event_t event) {
    (void)event;
    return 0;
}

__dpa_rpc__ uint64_t open_gate(doca_dpa_dev_sync_event_t gate) {
    doca_dpa_dev_sync_event_update_set(gate, 1);
    return 0;
}

/* The records are numbered, and otherwise as long as they can be. */
__dpa_rpc__ uint64_t trace_range(uint64_t first, uint64_t count) {
    for (uint64_t i = first; i < first + count; i++)
        doca_dpa_dev_trace(i, UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX);
    doca_dpa_dev_trace_flush();
    return 0;
}

/* Each line is its number, with zeros in front. */
__dpa_rpc__ uint64_t log_range(uint64_t first, uint64_t count) {
    for (uint64_t i = first; i < first + count; i++)
        DOCA_DPA_DEV_LOG_ERR("%0200lu\n", i);
    return 0;
}

__dpa_rpc__ uint64_t weigh_rule(struct rule rule) {
    return rule.id + rule.key.wide;
}

__dpa_rpc__ uint64_t weigh_rule_at(uint64_t address) {
    const struct rule *rule = (struct rule *)address;
    return rule->id + rule->key.wide;
}

__dpa_global__ void take_rule(struct rule rule) {
    (void)rule;
}

__dpa_rpc__ uint64_t weigh_list(uint64_t head) {
    uint64_t weight = 0;
    for (const struct link *link = (struct link *)head; link; link = (struct link *)link->next)
        weight += link->weight;
    return weight;
}
