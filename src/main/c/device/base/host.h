/* Asks the host, without the lock. A touch of a window may ask too, so no kernel's pointer is used under the lock. */
#ifndef EMU_DEVICE_HOST_H_
#define EMU_DEVICE_HOST_H_

#include "device.h"

uint64_t request_host(struct emu_message *request, const char *function);

#endif
