/* The kernel's side of windows onto host memory; core/process/window.h has the model. */
#include <doca_dpa_dev_buf.h>
#include <dpaintrin.h>

#include "check/check.h"

/* Fences are free until a window is opened. */
static atomic_bool any_opened;

static void replace_left(struct executor *executor, uint32_t key, uint32_t replacement) {
    for (unsigned i = 0; i < EMU_LEFT_WINDOWS; i++) {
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

/* Writes stores back, after the host has looked for those that went through a window that this thread has left. */
static uint64_t fence(struct emu_message request, uint32_t flushed, const void *caller, const char *function) {
    request.arg[EMU_WINDOW_CURRENT] = flushed;
    for (unsigned i = 0; i < EMU_LEFT_WINDOWS; i++)
        request.arg[EMU_WINDOW_LEFT + i] = self->left_windows[i] == flushed ? 0 : self->left_windows[i];
    WHEN_CHECKED(check_tell_outside(request.op == EMU_WINDOW_WRITEBACK && self->window));
    uint64_t result = request_host(&request, function);
    /* The checker has already named the store itself. */
    if (device.checked)
        return result;
    for (unsigned i = 0; i < EMU_LEFT_WINDOWS && request.arg[EMU_WINDOW_STALE]; i++)
        if (self->left_windows[i] == request.arg[EMU_WINDOW_STALE])
            KERNEL_HAZARD(caller, "before this call, the kernel stored through a pointer into a window that it had "
                                  "left. A thread has one window, and opening another, or a get or a set on an event "
                                  "that the host waits for, moves it. Take the pointer again after each of those.");
    return result;
}

static uint64_t open_window(uint32_t mmap, uint64_t address, const void *caller, const char *function) {
    RUNTIME_CALL();
    RULE(self->context == device.base_context, "%s is only for the base context", function);
    any_opened = true;
    struct emu_message request = {.op = EMU_OPEN_WINDOW, .arg = {mmap, address}};
    uint64_t pointer = fence(request, move_window(mmap), caller, function);
    replace_left(self, mmap, 0);
    WHEN_CHECKED(check_move_window(pointer));
    return pointer;
}

void window_leave(const void *caller, const char *function) {
    RUNTIME_CALL();
    fence((struct emu_message){.op = EMU_LEAVE_WINDOW}, move_window(0), caller, function);
    WHEN_CHECKED(check_move_window(0));
}

void window_end_run(void) {
    if (!any_opened)
        return;
    self->window = 0;
    for (unsigned i = 0; i < EMU_LEFT_WINDOWS; i++)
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
    if (any_opened)
        fence((struct emu_message){.op = EMU_WINDOW_WRITEBACK}, 0, CALLER, "__dpa_thread_window_writeback");
}

void doca4j_emu_window_read_inv(void) {
    RUNTIME_CALL();
    WHEN_CHECKED(check_invalidate_window());
    if (!any_opened)
        return;
    request_host(&(struct emu_message){.op = EMU_WINDOW_INVALIDATE}, "__dpa_thread_window_read_inv");
    if (self->window)
        WHEN_CHECKED(check_hear_outside());
}
