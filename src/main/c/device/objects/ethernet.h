/* The DPA's side of Ethernet queues; core/ethernet_ring.h has the model. */
#ifndef EMU_ETHERNET_H_
#define EMU_ETHERNET_H_

#include "device/base/object.h"

/* Turns the results that the host has put into a queue's ring into completion elements. It needs the lock. */
void ethernet_collect(uint64_t handle);
extern const struct object_class ethernet_class;

#endif
