#include <doca_dpa_dev.h>
#include <doca_dpa_dev_sync_event.h>
#include <dpaintrin.h>

static uint64_t calls;

__dpa_global__ void square(uint64_t values) {
    int64_t *value = (int64_t *)values + doca_dpa_dev_thread_rank();
    *value *= *value;
    __dpa_thread_memory_writeback();
}

__dpa_rpc__ uint64_t total(uint64_t values, uint32_t count) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += ((uint64_t *)values)[i];
    return sum;
}

__dpa_rpc__ uint64_t echo(uint64_t value) {
    return value;
}

__dpa_rpc__ uint64_t count_calls(void) {
    return ++calls;
}

__dpa_global__ void idle(void) {
}

/* The result depends on the order of the steps. */
__dpa_global__ void mix(uint64_t state, uint64_t step) {
    *(uint64_t *)state = *(uint64_t *)state * 31 + step;
    __dpa_thread_memory_writeback();
}

/* Ends only if all threads of the launch are alive at once. */
__dpa_global__ void meet(uint64_t counters) {
    uint64_t *arrived = (uint64_t *)counters;
    __atomic_fetch_add(&arrived[0], 1, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&arrived[0], __ATOMIC_SEQ_CST) < doca_dpa_dev_num_threads())
        doca_dpa_dev_yield();
    __atomic_fetch_add(&arrived[1], doca_dpa_dev_thread_rank(), __ATOMIC_SEQ_CST);
    __dpa_thread_memory_writeback();
}

/* Holds an RPC open for tests of that. On a device, the host cannot open the gate before the RPC has ended. */
__dpa_rpc__ uint64_t wait_for(doca_dpa_dev_sync_event_t entered, doca_dpa_dev_sync_event_t gate) {
    uint64_t value;
    doca_dpa_dev_sync_event_update_set(entered, 1);
    doca_dpa_dev_sync_event_wait_gt(gate, 0, UINT64_MAX);
    doca_dpa_dev_sync_event_get(gate, &value);
    return value;
}

__dpa_rpc__ uint64_t say(uint64_t number) {
    DOCA_DPA_DEV_LOG_ERR("error %lu\n", number);
    DOCA_DPA_DEV_LOG_WARN("warning ${env:HOME} {} \033[2J\n");
    DOCA_DPA_DEV_LOG_INFO("info\nsecond line\n");
    DOCA_DPA_DEV_LOG_DBG("debug\n");
    return 0;
}

__dpa_rpc__ uint64_t trace(uint64_t count) {
    for (uint64_t i = 0; i < count; i++)
        doca_dpa_dev_trace(i, 0, UINT64_MAX, 10, i * i);
    doca_dpa_dev_trace_flush();
    return 0;
}
