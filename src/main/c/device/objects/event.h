/* A kernel's calls on sync events. */
#ifndef EMU_DEVICE_EVENT_H_
#define EMU_DEVICE_EVENT_H_

#include "device/base/object.h"

extern const struct object_class event_class;

#endif
