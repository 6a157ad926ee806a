/* The kernel's side of windows onto host memory: which one a thread has, and what its fences do. */
#ifndef EMU_DEVICE_WINDOW_H_
#define EMU_DEVICE_WINDOW_H_

#include "device/base/device.h"

/* These are called without the lock. */
void window_leave(const void *caller, const char *function);
void window_end_run(void);
/* Follows whatever may have told the thread that the host has stored to its window. */
void window_hear_host(void);

#endif
