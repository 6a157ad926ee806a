/* Asynchronous copies and waits. One engine thread works through each queue in order, as far as it was flushed. */
#ifndef EMU_DEVICE_ASYNC_OPS_H_
#define EMU_DEVICE_ASYNC_OPS_H_

#include "device/base/object.h"

void async_ops_wake(void);
extern const struct object_class async_ops_class;

#endif
