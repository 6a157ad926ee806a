#ifndef EMU_RECORDS_H_
#define EMU_RECORDS_H_

#include "call.h"

void emu_trace_call(const struct emu_call *call);

#endif
