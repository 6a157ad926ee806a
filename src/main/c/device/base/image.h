/* What the app's executable tells about how it was built. */
#ifndef EMU_DEVICE_IMAGE_H_
#define EMU_DEVICE_IMAGE_H_

#include "device.h"

void image_init(void);
/* Whether the call was made by a function that is marked DOCA4J_UNCHECKED. */
bool image_is_unchecked(const void *caller);
bool image_is_built_by_clang(void);
bool image_has_bit_fields(void);

#endif
