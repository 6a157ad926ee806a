/* The way from a kernel into the runtime and back. A run is cut short only outside the runtime. */
#ifndef EMU_DEVICE_RUNTIME_CALL_H_
#define EMU_DEVICE_RUNTIME_CALL_H_

#include "device.h"

/* Every function that kernels call starts with one of these. */
#define RUNTIME_CALL() __attribute__((cleanup(runtime_leave), unused)) bool locked_ = runtime_enter(false)
#define LOCKED_CALL() __attribute__((cleanup(runtime_leave), unused)) bool locked_ = runtime_enter(true)

/* In a function that kernels call, the place in the kernel. */
#define CALLER __builtin_return_address(0)

bool runtime_enter(bool locks);
void runtime_leave(const bool *locked);
/* Jumps out of the kernel, to the end of its run. */
_Noreturn void leave_kernel(enum run_end end);
/* Does so if the host has asked the thread to stop and the thread is not inside the runtime. */
void leave_kernel_if_asked(void);
/* Waits, with no lock held, until the host's commands up to this one are done. */
void await_command(uint64_t sequence);
/* The same for the commands that the host gave while this process was stopped. */
void await_deferred_commands(void);
/* After a poll that found nothing, since the kernel that it waits for may need this core. */
void yield_core(void);

#endif
