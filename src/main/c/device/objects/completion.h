/* Completion queues. A notification completion is one without a queue. */
#ifndef EMU_DEVICE_COMPLETION_H_
#define EMU_DEVICE_COMPLETION_H_

#include "device/base/object.h"

void completion_push(uint64_t handle, struct emu_element element);
extern const struct object_class completion_class;

#endif
