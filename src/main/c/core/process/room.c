#include "room.h"

#include <stdio.h>
#include <sys/resource.h>

#define SMALLEST_HEAP_SPAN (8 << 20)
/* The checker's history takes four times the span, and the process also needs room for its threads. */
#define DEVICE_SPANS 8
/* The host program, and its other contexts, must be left most of the address space that is still free. */
#define HOST_SHARES 4

static uint64_t limit_on(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

bool emu_file_may_hold(uint64_t bytes) {
    return bytes <= limit_on(RLIMIT_FSIZE);
}

static uint64_t address_space_in_use(void) {
    unsigned long pages = 0;
    FILE *sizes = fopen("/proc/self/statm", "re");
    if (sizes == NULL)
        return 0;
    if (fscanf(sizes, "%lu", &pages) != 1)
        pages = 0;
    fclose(sizes);
    return pages * (uint64_t)getpagesize();
}

static const char *advice_against(uint64_t span, uint64_t in_use) {
    if (!emu_file_may_hold(emu_shared_bytes(span)))
        return " The emulator keeps the heap in a file in memory, so raise the limit on the size of files (ulimit -f).";
    uint64_t most = limit_on(RLIMIT_AS);
    if (span * DEVICE_SPANS > most || in_use + emu_shared_bytes(span) * HOST_SHARES > most)
        return " Raise the limit on address space (ulimit -v).";
    return NULL;
}

doca_error_t emu_choose_heap_span(struct emu_process *process) {
    uint64_t in_use = address_space_in_use();
    process->heap_advice = "";
    process->heap_span = EMU_FULL_HEAP_SPAN;
    for (const char *advice; (advice = advice_against(process->heap_span, in_use)); process->heap_span /= 2) {
        EMU_REQUIRE(process->heap_span > SMALLEST_HEAP_SPAN, NO_MEMORY, "there is no room for a DPA heap of %d MiB.%s",
                    SMALLEST_HEAP_SPAN >> 20, advice);
        process->heap_advice = advice;
    }
    return DOCA_SUCCESS;
}
