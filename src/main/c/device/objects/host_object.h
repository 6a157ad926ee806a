/* What the calls on RDMA, Comch and verbs objects share. Those objects live on the host. */
#ifndef EMU_DEVICE_HOST_OBJECT_H_
#define EMU_DEVICE_HOST_OBJECT_H_

#include "device/base/device.h"

#define KNOWN_SUBMIT_FLAGS (DOCA_DPA_DEV_SUBMIT_FLAG_FLUSH | DOCA_DPA_DEV_SUBMIT_FLAG_OPTIMIZE_REPORTS)

/* Has the host carry out a call, as request_host does. */
uint64_t request_object(enum emu_request op, uint64_t handle, uint64_t first, uint64_t second,
                        const struct emu_work *work, const char *function);

#endif
