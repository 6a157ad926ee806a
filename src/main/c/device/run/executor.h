/* Runs the user's functions on host threads with small stacks, under the watchdog. */
#ifndef EMU_DEVICE_EXECUTOR_H_
#define EMU_DEVICE_EXECUTOR_H_

#include "device/base/device.h"

void executor_start(struct executor *executor, void *(*body)(void *), void *argument);
void executor_join(struct executor *executor);
void executor_interrupt(struct executor *executor);
enum run_end executor_run(enum run_kind kind, uint32_t function, const unsigned char *arguments, uint64_t *result);
void executors_init(void);
void executors_check_watchdog(void);
bool executors_are_idle(void);

#endif
