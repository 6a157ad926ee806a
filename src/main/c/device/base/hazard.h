/* Tells the host of hazards, once for each place. The kernel goes on; the host decides whether a call fails. */
#ifndef EMU_DEVICE_HAZARD_H_
#define EMU_DEVICE_HAZARD_H_

#include "device.h"

/* For a caller inside the runtime, under any lock. The place and the kernel's name may each be NULL. */
void device_hazard(const void *caller, const char *kernel, const char *format, ...) PRINTF_LIKE(3);
/* For what some devices are reported to refuse and others to allow. It is a warning in either mode. */
void device_doubt(const void *caller, const char *format, ...) PRINTF_LIKE(2);
/* For those who word a hazard themselves. The first gives "file.c:line", or returns false. */
bool hazard_find_line(const void *caller, char *line, size_t size);
void hazard_publish(const char *text);
#define KERNEL_HAZARD(caller, ...) device_hazard(caller, self->entry->name, __VA_ARGS__)

#endif
