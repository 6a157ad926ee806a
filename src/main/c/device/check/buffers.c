/* Which memory kernels may use: the app's globals, and the live buffers of the heap. */
#include <link.h>
#include <stdio.h>
#include <sys/mman.h>

#include "device/base/runtime_call.h"
#include "watched.h"

/* One bit marks a window in a grain that has live bytes, and a freed buffer in one that has none. */
#define GRAIN_OF_WINDOW 0x80
#define GRAIN_FREED 0x80
#define HEAP_HISTORY_BYTES (memory.heap_span / WORD * sizeof(struct word_history))
#define BLOCK_HISTORY_BYTES (memory.heap_span / BLOCK * sizeof(struct word_history))
#define NEARBY_BYTES (64 << 10)

struct watched_memory memory;

void *reserve_zeroes(size_t size) {
    void *zeroes = mmap(runtime_address_hint(size), size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (zeroes == MAP_FAILED) {
        fprintf(stderr, "Strict mode cannot reserve %zu MiB of address space: %m. Raise the limit (ulimit -v).\n",
                size >> 20);
        _exit(EXIT_FAILURE);
    }
    madvise(zeroes, size, MADV_DONTDUMP);
    madvise(zeroes, size, MADV_NOHUGEPAGE);
    return zeroes;
}

static void widen(uintptr_t *start, uintptr_t *size, uintptr_t segment, uintptr_t segment_size) {
    *start = *start ? *start : segment / WORD * WORD;
    *size = segment + segment_size - *start;
}

static int find_segments(struct dl_phdr_info *app, size_t size, void *unused) {
    (void)size, (void)unused;
    for (const ElfW(Phdr) *segment = app->dlpi_phdr; segment < app->dlpi_phdr + app->dlpi_phnum; segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_W)
            widen(&memory.globals, &memory.globals_size, app->dlpi_addr + segment->p_vaddr, segment->p_memsz);
        else if (segment->p_type == PT_LOAD && segment->p_flags & PF_X)
            widen(&memory.code, &memory.code_size, app->dlpi_addr + segment->p_vaddr, segment->p_memsz);
    }
    return 1;
}

void check_init(uint64_t heap) {
    dl_iterate_phdr(find_segments, NULL);
    memory.heap = heap;
    memory.heap_span = device.heap_span;
    memory.written = (uint8_t *)heap + memory.heap_span;
    memory.heap_history = reserve_zeroes(HEAP_HISTORY_BYTES);
    memory.block_history = reserve_zeroes(BLOCK_HISTORY_BYTES);
    memory.globals_history = reserve_zeroes((memory.globals_size / WORD + 1) * sizeof(struct word_history));
    memory.sites = reserve_zeroes((memory.code_size / 4 + 1) * sizeof(*memory.sites));
    memory.grains = reserve_zeroes(memory.heap_span / GRAIN);
    write_back_init();
    device.on_runtime_call = check_record_sweeps;
}

void check_release_memory(void) {
    munmap(memory.heap_history, HEAP_HISTORY_BYTES);
    munmap(memory.block_history, BLOCK_HISTORY_BYTES);
}

void check_alloc(uint64_t address, uint64_t size, uint64_t span, bool is_window) {
    uint8_t *first = &memory.grains[(address - memory.heap) / GRAIN], flags = is_window ? GRAIN_OF_WINDOW : 0;
    memset(first, flags | GRAIN, size / GRAIN);
    memset(first + size / GRAIN, 0, span / GRAIN - size / GRAIN);
    if (size % GRAIN != 0)
        first[size / GRAIN] = flags | size % GRAIN;
    if (is_window)
        windows_add(address, size);
}

void check_free(uint64_t address, uint64_t size) {
    memory.frees++;
    memset(&memory.grains[(address - memory.heap) / GRAIN], GRAIN_FREED, (size + GRAIN - 1) / GRAIN);
    history_forget(address - memory.heap, size);
    write_back_forget(address - memory.heap, size);
    windows_remove(address);
}

static unsigned live_bytes(uint64_t grain) {
    return grain < memory.heap_span / GRAIN ? memory.grains[grain] & ~GRAIN_OF_WINDOW : 0;
}

bool buffers_is_window(uintptr_t address) {
    return address - memory.heap < memory.heap_span && memory.grains[(address - memory.heap) / GRAIN] > GRAIN_OF_WINDOW;
}

unsigned buffers_live_bytes(uint64_t offset) {
    uint64_t end = offset - offset % GRAIN, block_end = offset - offset % BLOCK + BLOCK;
    for (unsigned live = GRAIN; live == GRAIN && end < block_end; end += live)
        live = memory.grains[end / GRAIN] & GRAIN_OF_WINDOW ? 0 : memory.grains[end / GRAIN];
    return end > offset ? (unsigned)(end - offset) : 0;
}

/* Says where the byte is, if a buffer is near. */
static void locate(uint64_t offset, char *text, size_t size) {
    snprintf(text, size, "is outside every buffer");
    for (uint64_t distance = 0, at = offset / GRAIN; distance < NEARBY_BYTES / GRAIN; distance++) {
        uint64_t first = at - distance;
        if (live_bytes(first) > 0) {
            uint64_t end = first * GRAIN + live_bytes(first);
            while (live_bytes(first - 1) > 0)
                first--;
            uint64_t start = first * GRAIN, storage = self->local_storage - memory.heap;
            if (self->has_asked_for_storage && storage >= start && storage < end)
                snprintf(text, size, "reaches byte %lu of the thread's local storage, which has only %lu bytes",
                         offset - storage, end - storage);
            else
                snprintf(text, size, "reaches byte %lu of a buffer of %lu bytes", offset - start, end - start);
            return;
        }
        if (live_bytes(at + distance) > 0) {
            snprintf(text, size, "reaches byte -%lu of a buffer", (at + distance) * GRAIN - offset);
            return;
        }
    }
}

static void report_dead(uint64_t offset, uint64_t kind, const void *caller) {
    const char *access = kind & ACCESS_STORES ? "store" : "load";
    if (offset < memory.heap_span && memory.grains[offset / GRAIN] == GRAIN_FREED) {
        /* The host may free a DPA thread's memory once that has signalled, since on a device its run is then over. */
        if (self->kind != RUN_THREAD || watched->frees_before_run == memory.frees)
            REPORT(RULE_FREED, caller,
                   "this %s is in a buffer that has been freed. Keep the buffer open for as long as kernels use it.",
                   access);
    } else if (!is_reported(RULE_OUTSIDE, site_of(caller))) {
        char place[128];
        locate(offset, place, sizeof(place));
        REPORT(RULE_OUTSIDE, caller,
               "this %s %s. A device has other data there, or faults. Check the index against the buffer's size.",
               access, place);
    }
}

/* For a range that is not all live, it also gives the first byte that is not. */
static enum area area_of(uint64_t offset, uint64_t size, uint64_t *dead) {
    for (uint64_t at = offset, left = size;;) {
        uint64_t live = live_bytes(at / GRAIN), inside = at % GRAIN;
        if (inside < live && left <= live - inside)
            return memory.grains[offset / GRAIN] & GRAIN_OF_WINDOW ? AREA_WINDOW : AREA_BUFFER;
        if (live < GRAIN) {
            *dead = inside < live ? at - inside + live : at;
            return AREA_NONE;
        }
        at += GRAIN - inside;
        left -= GRAIN - inside;
    }
}

enum area buffers_check(uint64_t offset, uint64_t size, uint64_t kind, const void *caller) {
    uint64_t dead;
    enum area area = area_of(offset, size, &dead);
    if (area != AREA_NONE)
        return area;
    /* The buffer may have been allocated while this process was stopped. */
    await_deferred_commands();
    area = area_of(offset, size, &dead);
    if (area == AREA_NONE)
        report_dead(dead, kind, caller);
    return area;
}
