#include <doca_dpa_dev.h>
#include <dpaintrin.h>

struct step {
    int32_t factor;
    int64_t added_term;
} __dpa_global__;

__dpa_global__ void apply_step(uint64_t value, struct step step) {
    *(int64_t *)value = *(int64_t *)value * step.factor + step.added_term;
    __dpa_thread_memory_writeback();
}
