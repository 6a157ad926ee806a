/* Log lines and trace records of kernels. */
#ifndef EMU_DEVICE_LOG_H_
#define EMU_DEVICE_LOG_H_

#include "device/base/device.h"

void log_end_run(void);

#endif
