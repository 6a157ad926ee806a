/* The kernel's side of windows onto host memory; core/process/window.h has the model. */
#include <doca_dpa_dev_buf.h>
#include <dpaintrin.h>

#include "device.h"

static uint64_t open_window(uint32_t mmap, uint64_t address, const char *function) {
    RUNTIME_CALL();
    RULE(self->context == device.base_context, "%s is only for the base context", function);
    return request_host(&(struct emu_message){.op = EMU_OPEN_WINDOW, .arg = {mmap, address}}, function);
}

doca_dpa_dev_uintptr_t doca_dpa_dev_mmap_get_external_ptr(doca_dpa_dev_mmap_t mmap_handle, uint64_t addr) {
    return open_window(mmap_handle, addr, __func__);
}

doca_dpa_dev_uintptr_t doca_dpa_dev_buf_get_external_ptr(doca_dpa_dev_buf_t buf) {
    return open_window(doca_dpa_dev_buf_get_mmap(buf), doca_dpa_dev_buf_get_addr(buf), __func__);
}

void doca4j_emu_window_writeback(void) {
    RUNTIME_CALL();
    request_host(&(struct emu_message){.op = EMU_WINDOW_WRITEBACK}, "__dpa_thread_window_writeback");
}

void doca4j_emu_window_read_inv(void) {
    RUNTIME_CALL();
    request_host(&(struct emu_message){.op = EMU_WINDOW_INVALIDATE}, "__dpa_thread_window_read_inv");
}
