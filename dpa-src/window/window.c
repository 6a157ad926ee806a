/* A kernel that works in the host's memory, through a window. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <dpaintrin.h>

__dpa_global__ void running_sums(doca_dpa_dev_mmap_t memory, uint64_t address, uint32_t count) {
    uint32_t *values = (uint32_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    __dpa_thread_window_read_inv();
    for (uint32_t i = 1; i < count; i++)
        values[i] += values[i - 1];
    __dpa_thread_window_writeback();
}
