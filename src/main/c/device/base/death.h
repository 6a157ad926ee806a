/* Ends the process and says why, and where in the user's code. What it prints becomes the crash file. */
#ifndef EMU_DEVICE_DEATH_H_
#define EMU_DEVICE_DEATH_H_

#include "device.h"

/* The watchdog sends this signal to a thread that has run for too long. */
#define OVERRUN_SIGNAL SIGXCPU

#define ONLY_IN(kinds, who) RULE(self->kind &(kinds), "%s is only for " who, __func__)
#define RULE(condition, ...) ((condition) ? (void)0 : device_misuse(__VA_ARGS__))

_Noreturn void device_die(const char *reason, uintptr_t faulting_pc, bool is_misuse);
_Noreturn void device_misuse(const char *format, ...) PRINTF_LIKE(1);

#endif
