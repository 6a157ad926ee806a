#include <doca_dpa_dev.h>
#include <dpaintrin.h>

__dpa_global__ void square(uint64_t values) {
    int64_t *value = (int64_t *)values + doca_dpa_dev_thread_rank();
    *value *= *value;
    __dpa_thread_memory_writeback(); /* lets the host see this thread's stores */
}

__dpa_rpc__ uint64_t total(uint64_t values, uint32_t count) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += ((int64_t *)values)[i];
    return sum;
}
