#include "window.h"

#include <string.h>

#include "region.h"

#define LINE 64

struct window {
    struct link in_process, in_mmap;
    struct emu_process *process;
    struct doca_mmap *mmap;
    struct emu_block *block;
    /* What the kernel sees, and what that was when it last agreed with the host. Bytes that differ are its stores. */
    uint64_t *cached, *clean;
};

/* Words move whole, so that neither side ever sees half of the other's 64-bit store. */
static uint64_t differing_bytes(uint64_t a, uint64_t b) {
    uint64_t mask = 0;
    for (unsigned shift = 0; shift < 64; shift += 8)
        if ((a ^ b) >> shift & 0xff)
            mask |= 0xffull << shift;
    return mask;
}

static void merge(uint64_t *word, uint64_t value, uint64_t mask) {
    uint64_t old = __atomic_load_n(word, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(word, &old, (old & ~mask) | (value & mask), true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED))
        continue;
}

static size_t bytes_from(const struct window *window, size_t offset, size_t most) {
    size_t left = window->mmap->length - offset;
    return left < most ? left : most;
}

static void write_back_word(struct window *window, size_t offset) {
    unsigned char *host = window->mmap->bytes + offset;
    uint64_t value = __atomic_load_n(&window->cached[offset / 8], __ATOMIC_ACQUIRE);
    uint64_t stored = differing_bytes(value, window->clean[offset / 8]);
    size_t size = bytes_from(window, offset, 8);
    if (size == 8 && stored)
        merge((uint64_t *)host, value, stored);
    for (size_t i = 0; size < 8 && i < size; i++)
        if (stored >> 8 * i & 1)
            host[i] = (unsigned char)(value >> 8 * i);
    window->clean[offset / 8] = value;
}

static void invalidate_word(struct window *window, size_t offset) {
    uint64_t *cached = &window->cached[offset / 8], *clean = &window->clean[offset / 8];
    uint64_t host = *clean, old = __atomic_load_n(cached, __ATOMIC_RELAXED), stored;
    size_t size = bytes_from(window, offset, 8);
    if (size == 8)
        host = __atomic_load_n((uint64_t *)(window->mmap->bytes + offset), __ATOMIC_ACQUIRE);
    else
        memcpy(&host, window->mmap->bytes + offset, size);
    do
        stored = differing_bytes(old, *clean);
    while (!__atomic_compare_exchange_n(cached, &old, (old & stored) | (host & ~stored), true, __ATOMIC_SEQ_CST,
                                        __ATOMIC_RELAXED));
    *clean = (*clean & stored) | (host & ~stored);
}

/* Visits the words of each line in which the given bytes differ from the clean copy. */
static void visit_changes(struct window *window, const void *bytes, void (*visit)(struct window *, size_t)) {
    for (size_t line = 0; line < window->mmap->length; line += LINE) {
        size_t size = bytes_from(window, line, LINE);
        if (memcmp((const char *)bytes + line, (char *)window->clean + line, size) != 0)
            for (size_t offset = line; offset < line + size; offset += 8)
                visit(window, offset);
    }
}

static bool has_stores(const struct window *window) {
    return memcmp(window->cached, window->clean, window->mmap->length) != 0;
}

static struct window *find_or_create(struct emu_process *process, struct doca_mmap *mmap) {
    FOR_EACH (window, struct window, in_mmap, &mmap->windows) {
        if (window->process == process)
            return window;
    }
    struct emu_block *block = emu_process_alloc_window(process, mmap->length);
    if (block == NULL)
        return NULL;
    struct window *window = emu_alloc(sizeof(*window));
    window->process = process;
    window->mmap = mmap;
    window->block = block;
    window->cached = (uint64_t *)emu_process_bytes(process, emu_block_address(process, block));
    window->clean = memcpy(emu_alloc(mmap->length + LINE), window->cached, mmap->length + LINE);
    list_append(&process->windows, &window->in_process);
    list_append(&mmap->windows, &window->in_mmap);
    return window;
}

const char *emu_window_open(struct emu_process *process, uint64_t key, uint64_t address, uint64_t *device_address) {
    struct doca_mmap *mmap = emu_region_find(process, key);
    if (mmap == NULL || mmap->bytes == NULL)
        return "the handle is no started, local mmap of this context";
    if (!emu_mmap_holds(mmap, address, 1))
        return "the address is outside the mmap";
    if (address % EMU_WINDOW_ALIGNMENT != 0 || mmap->address % EMU_WINDOW_ALIGNMENT != 0)
        return "a window needs the address, and the start of its mmap, aligned to 64 bytes";
    *device_address = address;
    if (mmap->dpa)
        return NULL;
    struct window *window = find_or_create(process, mmap);
    if (window == NULL)
        return "the emulator has no room for a window this large";
    visit_changes(window, mmap->bytes, invalidate_word);
    *device_address = emu_block_address(process, window->block) + (address - mmap->address);
    return NULL;
}

static struct window *find_writable(const struct emu_process *process, uint64_t key) {
    FOR_EACH (window, struct window, in_process, &process->windows) {
        if (emu_region_key(window->mmap) == key && window->mmap->permissions & DOCA_ACCESS_FLAG_LOCAL_READ_WRITE)
            return window;
    }
    return NULL;
}

void emu_window_fence(struct emu_process *process, uint64_t *arg) {
    for (unsigned i = 0; i < EMU_LEFT_WINDOWS; i++) {
        const struct window *left = find_writable(process, arg[EMU_WINDOW_LEFT + i]);
        if (left && has_stores(left))
            arg[EMU_WINDOW_STALE] = arg[EMU_WINDOW_LEFT + i];
    }
    struct window *current = find_writable(process, arg[EMU_WINDOW_CURRENT]);
    if (current)
        visit_changes(current, current->cached, write_back_word);
}

const char *emu_windows_write_back(struct emu_process *process) {
    FOR_EACH (window, struct window, in_process, &process->windows) {
        if (window->mmap->permissions & DOCA_ACCESS_FLAG_LOCAL_READ_WRITE)
            visit_changes(window, window->cached, write_back_word);
        else if (has_stores(window))
            return "the kernel stored through a window onto a read-only mmap";
    }
    return NULL;
}

void emu_windows_invalidate(struct emu_process *process) {
    FOR_EACH (window, struct window, in_process, &process->windows)
        visit_changes(window, window->mmap->bytes, invalidate_word);
}

void emu_windows_close(struct link *windows, bool of_process) {
    while (!list_is_empty(windows)) {
        struct window *window = of_process ? CONTAINER(windows->next, struct window, in_process)
                                           : CONTAINER(windows->next, struct window, in_mmap);
        if (!window->process->faulted && has_stores(window))
            emu_violation("kernel", "stores through a window were lost for want of __dpa_thread_window_writeback()");
        list_remove(&window->in_process);
        list_remove(&window->in_mmap);
        emu_process_free(window->process, window->block);
        free(window->clean);
        free(window);
    }
}
