/* Fits a DPA process into the limits on address space and on the size of files, which it inherits from the host. */
#ifndef EMU_ROOM_H_
#define EMU_ROOM_H_

#include "process.h"

/* Sets the span of the heap, and the advice that goes with a small one. It fails if even the smallest does not fit. */
doca_error_t emu_choose_heap_span(struct emu_process *process);

/* Growing a file beyond the limit would end the process with a signal. */
bool emu_file_may_hold(uint64_t bytes);

#endif
