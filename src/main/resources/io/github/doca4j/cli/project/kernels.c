#include <doca_dpa_dev.h>
#include <dpaintrin.h>

#define MAX_VALUES 64

struct step {
    int32_t factor;
    int64_t added_term;
} __dpa_global__;

/* A kernel runs on many threads, and here each takes one value. Java passes a DeviceBuffer for the address. */
__dpa_global__ void apply_step(doca_dpa_dev_uintptr_t values, struct step step) {
    int64_t *value = (int64_t *)values + doca_dpa_dev_thread_rank();
    *value = *value * step.factor + step.added_term;
    __dpa_thread_memory_writeback(); /* lets the host see this thread's stores */
}

/* An RPC runs on one thread, and its caller waits for the result. */
__dpa_rpc__ uint64_t total(doca_dpa_dev_uintptr_t values, uint32_t count) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count && i < MAX_VALUES; i++)
        sum += ((int64_t *)values)[i];
    return sum;
}
