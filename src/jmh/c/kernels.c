/* The device side of the benchmarks. */
#include <doca4j_stream.h>
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

__dpa_rpc__ uint64_t sum(uint64_t first, uint64_t second, uint32_t third) {
    return first + second + third;
}

__dpa_global__ void nothing(uint64_t first, uint64_t second, uint32_t third) {
    (void)first, (void)second, (void)third;
}

__dpa_rpc__ uint64_t block(doca_dpa_dev_sync_event_t entered, uint64_t microseconds) {
    uint64_t began = __dpa_thread_time();
    doca_dpa_dev_sync_event_update_add(entered, 1);
    while (__dpa_thread_time() - began < microseconds) {
    }
    return 0;
}

struct item {
    struct item *next;
    uint64_t value;
};

__dpa_rpc__ uint64_t sum_items(uint64_t head) {
    uint64_t total = 0;
    for (const struct item *item = (const struct item *)head; item; item = item->next)
        total += item->value;
    return total;
}

struct terms {
    uint64_t first, second;
};

struct sum {
    uint64_t value;
};

static void add(const struct terms *terms, struct sum *sum) {
    sum->value = terms->first + terms->second;
}

DOCA4J_STREAM_HANDLER(add, struct terms, struct sum);
