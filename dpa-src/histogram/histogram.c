/* A histogram of bytes. Each thread counts its own share, so no two write to one counter. */
#include <doca_dpa_dev.h>
#include <dpaintrin.h>

#define BINS 256

/* Fills one row of BINS counters for each thread. */
__dpa_global__ void count_bytes(uint64_t data_address, uint64_t length, uint64_t rows_address) {
    const uint8_t *data = (const uint8_t *)data_address;
    uint64_t rank = doca_dpa_dev_thread_rank(), threads = doca_dpa_dev_num_threads();
    uint32_t *row = (uint32_t *)rows_address + rank * BINS;
    for (unsigned bin = 0; bin < BINS; bin++)
        row[bin] = 0;
    for (uint64_t i = length * rank / threads; i < length * (rank + 1) / threads; i++)
        row[data[i]]++;
    __dpa_thread_memory_writeback();
}

/* Adds the rows up, with the bins dealt out among the threads. */
__dpa_global__ void merge_rows(uint64_t rows_address, uint32_t row_count, uint64_t totals_address) {
    const uint32_t *rows = (const uint32_t *)rows_address;
    uint32_t *totals = (uint32_t *)totals_address;
    for (unsigned bin = doca_dpa_dev_thread_rank(); bin < BINS; bin += doca_dpa_dev_num_threads()) {
        totals[bin] = 0;
        for (uint32_t row = 0; row < row_count; row++)
            totals[bin] += rows[row * BINS + bin];
    }
    __dpa_thread_memory_writeback();
}

__dpa_rpc__ uint64_t fullest_bin(uint64_t totals_address) {
    const uint32_t *totals = (const uint32_t *)totals_address;
    unsigned fullest = 0;
    for (unsigned bin = 1; bin < BINS; bin++)
        if (totals[bin] > totals[fullest])
            fullest = bin;
    return fullest;
}
