/*
 * Windows onto host memory. A kernel works on a copy, as it would on its cache: its stores reach the host at a
 * write-back, and the host's stores reach it at an invalidation. Functions that return text name a broken rule.
 */
#ifndef EMU_WINDOW_H_
#define EMU_WINDOW_H_

#include "process.h"

const char *emu_window_open(struct emu_process *process, uint64_t key, uint64_t address, uint64_t *device_address);
/* Acts on the fields of enum emu_window_field, and fills in the reply's. */
void emu_window_fence(struct emu_process *process, uint64_t *arg);
const char *emu_windows_write_back(struct emu_process *process);
void emu_windows_invalidate(struct emu_process *process);

/* Closes the windows of a process, or those of an mmap. */
void emu_windows_close(struct link *windows, bool of_process);

#endif
