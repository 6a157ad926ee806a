/* What a DPA process keeps for each window onto host memory; core/window_copy.h has the model. */
#ifndef EMU_WINDOW_CACHE_H_
#define EMU_WINDOW_CACHE_H_

#include "core/window_copy.h"
#include "device/base/device.h"

/* The record of a closed window is used again and never freed, so the list can be read without a lock. */
struct window_cache {
    struct window_cache *next;
    /* Guards all that follows. It is never held while the host is asked, since the host may be closing the window. */
    pthread_mutex_t lock;
    /* That of the mmap, or 0 if the window is closed. */
    _Atomic uint32_t key;
    uint64_t closings;
    bool is_writable;
    struct emu_window_copy copy;
    /* Where the mmap starts, as work requests name it. */
    uint64_t host_address;

    /* The rest is hot_pages.c's. Kernels reach the copy at this address, or it is 0 if every page is always hot. */
    _Atomic uintptr_t guarded_address;
    uint64_t invalidations;
    /* For each cold page, the count of invalidations when it was last hot. */
    uint64_t *cooled_at;
    size_t hot_count, work_since_cooling, faults_since_fence;
};

/* window_cache.c. Where a window may be NULL, that stands for all of them. */
void window_cache_add(const uint64_t *fields);
void window_cache_remove(uint32_t key);
struct window_cache *window_cache_find(uint32_t key);
/* The window whose copy has the address, where accesses are checked; or NULL. */
struct window_cache *window_cache_at(uintptr_t address);
uint64_t window_cache_open(uint32_t key, uint64_t address, const char *function);
/* For the window of a writable mmap, and otherwise they do nothing. */
bool window_cache_has_stores(uint32_t key);
bool window_cache_has_stores_in(struct emu_segment range);
void window_cache_flush(uint32_t key, const char *function);
void window_cache_write_back(struct window_cache *window, const char *function);
/* Returns false if it saw for itself that the host had changed nothing. */
bool window_cache_invalidate(struct window_cache *window, const char *function);
/* Returns whether the fault was the first touch of a cold page, which the kernel can now use. */
bool window_cache_take_fault(uintptr_t address);

/* hot_pages.c: under the window's lock. */
void hot_pages_start(struct window_cache *window, uintptr_t address);
void hot_pages_stop(struct window_cache *window);
void hot_pages_count_fence(struct window_cache *window);
bool hot_pages_guard(const struct window_cache *window, uintptr_t address);
/* Makes a touched page hot, maybe with some after it, and says whether they have missed an invalidation. */
struct emu_pages hot_pages_warm(struct window_cache *window, uintptr_t address, bool *are_outdated);
bool hot_pages_admit_kernels(const struct window_cache *window, struct emu_pages pages);

#endif
