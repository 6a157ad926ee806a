/* Hash tables that kernels fill. */
#ifndef EMU_DEVICE_HASH_TABLE_H_
#define EMU_DEVICE_HASH_TABLE_H_

#include "device/base/object.h"

extern const struct object_class hash_table_class;

#endif
