/* The doctor's smoke test: a launch, an RPC and the copies around them. */
#include <doca_dpa_dev.h>
#include <dpaintrin.h>

__dpa_global__ void add_rank(uint64_t values) {
    ((uint64_t *)values)[doca_dpa_dev_thread_rank()] += doca_dpa_dev_thread_rank() + 1;
    __dpa_thread_memory_writeback();
}

__dpa_rpc__ uint64_t sum(uint64_t values, uint64_t count) {
    uint64_t total = 0;
    for (uint64_t i = 0; i < count; i++)
        total += ((uint64_t *)values)[i];
    return total;
}
