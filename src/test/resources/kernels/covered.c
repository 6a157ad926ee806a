/* A kernel with a line that its tests never reach. */
#include <assert.h>
#include <doca_dpa_dev.h>

__dpa_rpc__ uint64_t halve(uint64_t number) {
    assert(number != 0); /* asserts */
    if (number % 2)
        DOCA_DPA_DEV_LOG_ERR("odd\n"); /* never runs */
    return number / 2;                 /* always runs */
}
