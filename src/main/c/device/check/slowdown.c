/*
 * Estimates how much of the time went into checking, for the watchdog and the RPC limit to leave out. A fixed factor
 * would also make a kernel that only waits take that much longer to be stopped.
 */
#include "watched.h"

/* This is generous, so that a busy kernel gets the whole allowance on a slow machine too. */
#define NANOSECONDS_PER_WORK 50
#define LARGEST_SLOWDOWN 20

uint64_t check_slowdown(uint64_t elapsed) {
    static uint64_t cpu_counted;
    uint64_t work = 0, cpu = emu_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_counted;
    cpu_counted += cpu;
    FOR_EACH (executor, struct executor, link, &device.executors) {
        struct watched *thread = executor->watched;
        if (thread) {
            uint64_t total = __atomic_load_n(&thread->shortcuts.work, __ATOMIC_RELAXED);
            work += total - thread->work_counted;
            thread->work_counted = total;
        }
    }
    double share = (double)work * NANOSECONDS_PER_WORK / (double)(cpu + 1), most = 1 - 1.0 / LARGEST_SLOWDOWN;
    return (uint64_t)((double)elapsed * (share < most ? share : most));
}
