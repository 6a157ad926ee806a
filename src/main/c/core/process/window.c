#include "window.h"

#include "region.h"

/* A fence looks at this many pages in less time than it takes to learn which of them are touched. */
#define ALWAYS_HOT_PAGES 4

struct window {
    struct link in_process, in_mmap;
    struct emu_process *process;
    struct doca_mmap *mmap;
    uint32_t key;
    struct emu_block *block, *ledger;
    struct emu_window_copy copy;
};

static unsigned char *bytes_of(const struct emu_process *process, const struct emu_block *block) {
    return emu_process_bytes(process, emu_block_address(process, block));
}

/* Strict mode keeps stale data in every page, and a wrapper's tool may not resume a kernel after a page fault. */
static bool learns_hot_pages(const struct window *window) {
    return window->copy.length > ALWAYS_HOT_PAGES * window->copy.page_bytes && !window->process->strict &&
           !emu_wrapper();
}

static void announce(const struct window *window) {
    const struct doca_mmap *mmap = window->mmap;
    struct emu_message message = {.op = EMU_WINDOW_ADD,
                                  .arg = {
                                      [EMU_WINDOW_KEY] = window->key,
                                      [EMU_WINDOW_ADDRESS] = emu_block_address(window->process, window->block),
                                      [EMU_WINDOW_HOST_ADDRESS] = mmap->address,
                                      [EMU_WINDOW_LEDGER] = emu_block_address(window->process, window->ledger),
                                      [EMU_WINDOW_LENGTH] = mmap->length,
                                      [EMU_WINDOW_IS_WRITABLE] = mmap->permissions & DOCA_ACCESS_FLAG_LOCAL_READ_WRITE,
                                      [EMU_WINDOW_SHARED_PAGES] = mmap->shared_pages,
                                      [EMU_WINDOW_LEARNS_HOT_PAGES] = learns_hot_pages(window),
                                  }};
    emu_process_consult(window->process, &message);
}

static struct window *create(struct emu_process *process, struct doca_mmap *mmap) {
    struct emu_block *block = emu_process_alloc(process, mmap->length, EMU_BLOCK_OF_WINDOW);
    size_t ledger_bytes = emu_ledger_bytes(mmap->length, process->checked);
    struct emu_block *ledger = block ? emu_process_alloc(process, ledger_bytes, EMU_BLOCK_OF_EMULATOR) : NULL;
    if (ledger == NULL) {
        if (block)
            emu_process_free(process, block);
        return NULL;
    }
    struct window *window = emu_alloc(sizeof(*window));
    *window = (struct window){.process = process,
                              .mmap = mmap,
                              .key = emu_region_key(mmap),
                              .block = block,
                              .ledger = ledger,
                              .copy = emu_window_copy_at(mmap->bytes, bytes_of(process, block),
                                                         bytes_of(process, ledger), mmap->length, process->checked)};
    memcpy(window->copy.cached, mmap->bytes, mmap->length);
    memcpy(window->copy.clean, window->copy.cached, emu_round_up(mmap->length, 8));
    memset(window->copy.hot, 0xff, emu_round_up(window->copy.page_count, 64) / 8);
    if (window->copy.held)
        memset(window->copy.held, 0, ledger_bytes - emu_ledger_bytes(mmap->length, false));
    list_append(&process->windows, &window->in_process);
    list_append(&mmap->windows, &window->in_mmap);
    announce(window);
    return window;
}

static struct window *find_or_create(struct emu_process *process, struct doca_mmap *mmap) {
    FOR_EACH (window, struct window, in_mmap, &mmap->windows) {
        if (window->process == process)
            return window;
    }
    return create(process, mmap);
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
        return *process->heap_advice ? "the emulator has no room for this window within its limits (ulimit -v, -f)"
                                     : "the emulator has no room for a window this large";
    if (!mmap->shared_pages)
        emu_window_invalidate(&window->copy, EMU_ALL_PAGES);
    *device_address = emu_block_address(process, window->block) + (address - mmap->address);
    return NULL;
}

static bool is_meant(const struct window *window, uint64_t key) {
    return (key == 0 || key == window->key) && !window->mmap->shared_pages;
}

void emu_windows_write_back(const struct emu_process *process, uint64_t key) {
    FOR_EACH (window, struct window, in_process, &process->windows) {
        if (is_meant(window, key) && window->mmap->permissions & DOCA_ACCESS_FLAG_LOCAL_READ_WRITE)
            emu_window_write_back(&window->copy);
    }
}

void emu_windows_invalidate(const struct emu_process *process, uint64_t key, struct emu_pages pages) {
    FOR_EACH (window, struct window, in_process, &process->windows) {
        if (is_meant(window, key))
            emu_window_invalidate(&window->copy, pages);
    }
}

void emu_windows_close(struct link *windows, bool of_process) {
    while (!list_is_empty(windows)) {
        struct window *window = of_process ? CONTAINER(windows->next, struct window, in_process)
                                           : CONTAINER(windows->next, struct window, in_mmap);
        emu_process_consult(window->process, &(struct emu_message){.op = EMU_WINDOW_REMOVE, .arg = {window->key}});
        if (!window->process->faulted && !window->process->shared->has_cut_a_window_short &&
            emu_window_has_stores(&window->copy))
            emu_violation("kernel", "stores through a window were lost for want of __dpa_thread_window_writeback()");
        list_remove(&window->in_process);
        list_remove(&window->in_mmap);
        emu_process_free(window->process, window->block);
        emu_process_free(window->process, window->ledger);
        free(window);
    }
}
