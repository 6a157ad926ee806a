#include <doca_dpa_dev.h>
#include <dpaintrin.h>

struct rectangle {
    uint32_t width;
    uint32_t height;
} __dpa_global__;

__dpa_rpc__ uint64_t area(struct rectangle shape) {
    return (uint64_t)shape.width * shape.height;
}

__dpa_global__ void square(uint64_t values) {
    int64_t *value = (int64_t *)values + doca_dpa_dev_thread_rank();
    *value *= *value;
    __dpa_thread_memory_writeback();
}
