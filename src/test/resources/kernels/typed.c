/* Structs, enums and nested arrays, which the kernels read as C does. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

enum action {
    ACTION_DROP = -1,
    ACTION_FORWARD = 7,
    ACTION_SEND_BACK = 300,
    ACTION_DEFAULT = ACTION_FORWARD
};

struct entry {
    uint8_t port;
    enum action action;
    int16_t grid[2][3];
    uint64_t hits;
} __dpa_global__;

struct slot {
    doca_dpa_dev_sync_event_t event;
    uint64_t *counter;
};

struct cube {
    uint8_t pairs[2][3][2];
};

__dpa_rpc__ uint64_t value_of(enum action action) {
    return (uint64_t)(int64_t)action;
}

__dpa_rpc__ uint64_t weigh(struct entry entry) {
    return entry.port + entry.action + 1000 * entry.grid[1][0];
}

static void visit(struct entry *entries, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        entries[i].hits = weigh(entries[i]);
        entries[i].grid[0][2] = -9;
        entries[i].action = ACTION_DROP;
    }
}

__dpa_rpc__ uint64_t visit_heap(uint64_t address, uint32_t count) {
    visit((struct entry *)address, count);
    __dpa_thread_memory_writeback();
    return sizeof(struct entry);
}

__dpa_rpc__ uint64_t visit_host(doca_dpa_dev_mmap_t memory, uint64_t address, uint32_t count) {
    struct entry *entries = (struct entry *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    __dpa_thread_window_read_inv();
    visit(entries, count);
    __dpa_thread_window_writeback();
    return 0;
}

/* It says that it has started, and runs until the host gives the entry some hits. */
__dpa_rpc__ uint64_t await_hits(doca_dpa_dev_sync_event_t started, doca_dpa_dev_mmap_t memory, uint64_t address) {
    doca_dpa_dev_sync_event_update_set(started, 1);
    volatile struct entry *entry = (struct entry *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    while (entry->hits == 0)
        __dpa_thread_window_read_inv();
    return entry->hits;
}

__dpa_global__ void count_in(uint64_t address, uint32_t index) {
    const struct slot *slots = (const struct slot *)address;
    ++*slots[index].counter;
    __dpa_thread_memory_writeback();
}

__dpa_rpc__ uint64_t corner(uint64_t address) {
    const struct cube *cube = (const struct cube *)address;
    return cube->pairs[1][0][1];
}
