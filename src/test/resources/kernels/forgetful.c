/* The README shows this kernel and its finding. */
#include <doca_dpa_dev.h>

__dpa_global__ void square(uint64_t values) {
    int64_t *value = (int64_t *)values + doca_dpa_dev_thread_rank();
    *value *= *value;
}
