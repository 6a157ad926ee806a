#include "window.h"

#include <doca_dpa_dev_buf.h>
#include <dpaintrin.h>
#include <sched.h>

#include "device/base/death.h"
#include "device/base/hazard.h"
#include "device/base/runtime_call.h"
#include "device/cache/window_cache.h"
#include "device/check/check.h"

/* The thread that a kernel polls for may need this core. */
#define IDLE_INVALIDATIONS_FOR_A_YIELD 32

/* Fences are free until a window is opened. */
static atomic_bool any_opened;

static void replace_left(struct executor *executor, uint32_t key, uint32_t replacement) {
    for (unsigned i = 0; i < LEFT_WINDOWS; i++) {
        if (executor->left_windows[i] == key) {
            executor->left_windows[i] = replacement;
            return;
        }
    }
}

/*
 * Threads share the copy behind a window, so a store in it is known to be stale only while no thread has that window.
 * Returns the key that this thread had before.
 */
static uint32_t move_window(uint32_t key) {
    LOCKED_CALL();
    uint32_t old = atomic_exchange(&self->window, key);
    bool is_still_shown = false;
    FOR_EACH (executor, struct executor, link, &device.executors) {
        is_still_shown |= executor->window == old;
        if (executor != self)
            replace_left(executor, key, 0);
    }
    if (!is_still_shown)
        replace_left(self, 0, old);
    return old;
}

/* Precedes a write-back, which would hide the stores that went through a window that this thread has left. */
static void check_left_windows(uint32_t flushed, const void *caller) {
    /* The checker has already named the store itself. */
    for (unsigned i = 0; i < LEFT_WINDOWS && !device.checked; i++) {
        uint32_t left = self->left_windows[i];
        if (left != flushed && window_cache_has_stores(left) && self->left_windows[i] == left)
            KERNEL_HAZARD(caller, "before this call, the kernel stored through a pointer into a window that it had "
                                  "left. A thread has one window, and opening another, or a get or a set on an event "
                                  "that the host waits for, moves it. Take the pointer again after each of those.");
    }
}

static void flush_and_move(uint32_t key, const void *caller, const char *function) {
    uint32_t old = move_window(key);
    WHEN_CHECKED(check_tell_outside(false));
    check_left_windows(old, caller);
    window_cache_flush(old, function);
}

static uint64_t open_window(uint32_t mmap, uint64_t address, const void *caller, const char *function) {
    RUNTIME_CALL();
    RULE(self->context == device.base_context, "%s is only for the base context", function);
    any_opened = true;
    flush_and_move(mmap, caller, function);
    uint64_t pointer = window_cache_open(mmap, address, function);
    struct window_cache *window = window_cache_find(mmap);
    self->only_window = !self->has_opened_window || self->only_window == window ? window : NULL;
    self->has_opened_window = true;
    replace_left(self, mmap, 0);
    WHEN_CHECKED(check_move_window(pointer));
    return pointer;
}

void window_leave(const void *caller, const char *function) {
    RUNTIME_CALL();
    flush_and_move(0, caller, function);
    WHEN_CHECKED(check_move_window(0));
}

/*
 * Without the checker, a store shows only by differing from the copy. So the copy must be up to date before a store
 * that follows one of the host's, even though the kernel need not invalidate what it does not load.
 */
void window_hear_host(void) {
    if (device.checked || self->window == 0)
        return;
    RUNTIME_CALL();
    struct window_cache *window = window_cache_find(self->window);
    if (window)
        window_cache_invalidate(window, "an access through a window");
}

void window_end_run(void) {
    if (!any_opened)
        return;
    self->window = 0;
    self->only_window = NULL;
    self->has_opened_window = false;
    for (unsigned i = 0; i < LEFT_WINDOWS; i++)
        self->left_windows[i] = 0;
}

doca_dpa_dev_uintptr_t doca_dpa_dev_mmap_get_external_ptr(doca_dpa_dev_mmap_t mmap_handle, uint64_t addr) {
    return open_window(mmap_handle, addr, CALLER, __func__);
}

doca_dpa_dev_uintptr_t doca_dpa_dev_buf_get_external_ptr(doca_dpa_dev_buf_t buf) {
    return open_window(doca_dpa_dev_buf_get_mmap(buf), doca_dpa_dev_buf_get_addr(buf), CALLER, __func__);
}

void doca4j_emu_window_writeback(void) {
    RUNTIME_CALL();
    if (!any_opened)
        return;
    WHEN_CHECKED(check_tell_outside(self->window));
    check_left_windows(0, CALLER);
    window_cache_write_back(self->only_window, "__dpa_thread_window_writeback");
}

void doca4j_emu_window_read_inv(void) {
    RUNTIME_CALL();
    WHEN_CHECKED(check_invalidate_window());
    if (!any_opened)
        return;
    if (window_cache_invalidate(self->only_window, "__dpa_thread_window_read_inv"))
        self->idle_invalidations = 0;
    else if (++self->idle_invalidations % IDLE_INVALIDATIONS_FOR_A_YIELD == 0)
        sched_yield();
    if (self->window)
        WHEN_CHECKED(check_hear_outside());
}
