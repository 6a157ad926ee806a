/* A sync event, as launches, async ops and the checker see it. */
#ifndef EMU_DEVICE_EVENT_STATE_H_
#define EMU_DEVICE_EVENT_STATE_H_

#include "object.h"

struct event {
    struct device_object object;
    _Atomic uint64_t *counter;
    bool kernels_update, dpa_subscribes;
    /* In the order of their submission. */
    struct link waiting_launches;
    /* The latest unfinished launch that completes on it. */
    struct launch *last_launch;
};

#endif
