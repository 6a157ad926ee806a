/* It is an app of its own, because any bit-field makes the checker more careful with what clang has built. */
#include <doca_dpa_dev.h>
#include <dpaintrin.h>

struct flags {
    uint32_t low : 3, high : 5;
};

__dpa_rpc__ uint64_t set_and_get(uint64_t address, uint64_t set, uint64_t get) {
    struct flags *flags = (struct flags *)address;
    flags[set].high = 9;
    __dpa_thread_memory_writeback();
    return flags[get].high; /* gets */
}
