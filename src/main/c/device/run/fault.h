/* Turns a kernel's signals into reports of why the process dies. */
#ifndef EMU_DEVICE_FAULT_H_
#define EMU_DEVICE_FAULT_H_

#include "device/base/device.h"

void faults_init(void);
void fault_overrun(struct executor *executor);

#endif
