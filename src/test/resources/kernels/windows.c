/* Kernels that use windows of many pages. */
#include <doca_dpa_dev.h>
#include <doca_dpa_dev_buf.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

static volatile uint8_t *bytes;

__dpa_rpc__ uint64_t open_window(doca_dpa_dev_mmap_t memory, uint64_t address) {
    bytes = (uint8_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    return 0;
}

__dpa_rpc__ uint64_t load(uint64_t offset) {
    return bytes[offset];
}

__dpa_rpc__ uint64_t store(uint64_t offset, uint64_t value) {
    bytes[offset] = (uint8_t)value;
    return 0;
}

__dpa_rpc__ uint64_t sum(uint64_t length) {
    uint64_t total = 0;
    for (uint64_t i = 0; i < length; i++)
        total += bytes[i];
    return total;
}

__dpa_rpc__ uint64_t invalidate(uint64_t times) {
    for (uint64_t i = 0; i < times; i++)
        __dpa_thread_window_read_inv();
    return 0;
}

__dpa_rpc__ uint64_t write_back(uint64_t times) {
    for (uint64_t i = 0; i < times; i++)
        __dpa_thread_window_writeback();
    return 0;
}

__dpa_rpc__ uint64_t get_into(doca_dpa_dev_sync_event_t event, uint64_t offset) {
    doca_dpa_dev_sync_event_get(event, (uint64_t *)(bytes + offset));
    __dpa_thread_window_writeback();
    return 0;
}

/* The host writes the first half of each word, and the thread whose turn it is answers in the second. */
__dpa_global__ void echo_halves(doca_dpa_dev_mmap_t memory, uint64_t address, uint64_t stride, uint64_t count) {
    volatile uint8_t *start = (uint8_t *)doca_dpa_dev_mmap_get_external_ptr(memory, address);
    for (uint64_t i = doca_dpa_dev_thread_rank(); i < count; i += doca_dpa_dev_num_threads()) {
        volatile uint32_t *halves = (uint32_t *)(start + i * stride);
        do {
            __dpa_thread_window_read_inv();
        } while (halves[0] == 0);
        halves[1] = (uint32_t)~i;
        __dpa_thread_window_writeback();
    }
}

/* All bytes of each value are alike, so a torn word shows. */
__dpa_global__ void count_until_stopped(doca_dpa_dev_mmap_t memory, uint64_t address, uint64_t offset, uint64_t stop) {
    volatile uint64_t *word = (uint64_t *)(doca_dpa_dev_mmap_get_external_ptr(memory, address) + offset);
    for (uint64_t i = 1; *(volatile uint64_t *)stop == 0; i++) {
        *word = (i % 255 + 1) * 0x0101010101010101;
        __dpa_thread_window_writeback();
    }
}
