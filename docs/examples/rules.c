#include <doca_dpa_dev.h>
#include <dpaintrin.h>

enum action {
    ACTION_DROP,
    ACTION_FORWARD
};

struct rule {
    uint16_t port;
    enum action action;
    uint64_t hits;
};

__dpa_rpc__ uint64_t receive(uint64_t table, uint32_t count, uint32_t port) {
    struct rule *rules = (struct rule *)table;
    for (uint32_t i = 0; i < count; i++) {
        if (rules[i].port == port) {
            rules[i].hits++;
            __dpa_thread_memory_writeback();
            return rules[i].action;
        }
    }
    return ACTION_DROP;
}
