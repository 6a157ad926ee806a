/* Turns addresses in the user's code into files and lines, with addr2line. */
#ifndef EMU_DEVICE_SOURCE_H_
#define EMU_DEVICE_SOURCE_H_

#include "device.h"

void source_init(void);
/* What the addresses of the running app have been moved by. */
uintptr_t source_image_bias(void);
void source_print_frames(uintptr_t faulting_pc);
/* Gives "file.c:line", or returns false. */
bool source_find_line(const void *caller, char *line, size_t size);

#endif
