#include "device.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

struct device device = {.lock = PTHREAD_MUTEX_INITIALIZER, .executors = LIST_INIT(device.executors)};

_Thread_local struct executor *self;

void *device_alloc(size_t size) {
    void *memory = calloc(1, size);
    if (memory == NULL)
        abort();
    return memory;
}

void device_fail_to_start(const char *what) {
    perror(what);
    _exit(EXIT_FAILURE);
}

void *runtime_address_hint(size_t size) {
    static _Atomic uint64_t used;
    uint64_t page = (uint64_t)getpagesize(), whole_pages = (size + page - 1) / page * page;
    return (void *)(EMU_RUNTIME_REGION + atomic_fetch_add(&used, whole_pages) % EMU_REGION_BYTES);
}

void *map_memory(enum emu_fd file, uint64_t hint, size_t size, uint64_t offset) {
    void *place = hint ? (void *)hint : runtime_address_hint(size);
    void *address = mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    if (address == MAP_FAILED)
        device_fail_to_start("cannot map the DPA's memory");
    madvise(address, size, MADV_DONTDUMP);
    return address;
}

void *map_heap_again(uintptr_t address, size_t size) {
    return map_memory(EMU_FD_SHARED, 0, size, EMU_HEAP_OFFSET + (address - (uintptr_t)device.heap));
}

bool is_in_heap(uintptr_t address) {
    return address - (uintptr_t)device.heap < device.heap_span;
}
