#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>

static __attribute__((noinline)) void store(uint64_t address) {
    *(volatile uint64_t *)address = 1; /* the faulting line */
}

__dpa_rpc__ uint64_t poke(uint64_t address) {
    store(address);
    return 0;
}

__dpa_global__ void poke_later(uint64_t address) {
    store(address);
}

__dpa_rpc__ uint64_t recurse(uint64_t depth) {
    volatile uint64_t frame[32] = {depth};
    return depth ? recurse(depth - 1) + frame[0] : 0;
}

__dpa_rpc__ uint64_t spin(void) {
    for (volatile int forever = 1; forever;)
        continue;
    return 0;
}

__dpa_global__ void spin_later(void) {
    spin();
}

__dpa_rpc__ uint64_t forge_handle(uint64_t handle) {
    doca_dpa_dev_sync_event_update_set(handle, 1);
    return 0;
}

__dpa_rpc__ uint64_t read_at(uint64_t buffer, uint64_t index) {
    return ((volatile uint8_t *)buffer)[index];
}

__dpa_rpc__ uint64_t add_signed(int32_t a, int32_t b) {
    return (uint64_t)(a + b);
}
