/* Maps handles to the device's objects, so that a stale or made-up handle is a reported fault. */
#ifndef EMU_DEVICE_OBJECT_H_
#define EMU_DEVICE_OBJECT_H_

#include "device.h"

/* The first member of whatever a handle names. */
struct device_object {
    uint64_t handle;
    uint64_t context;
    const struct object_class *class;
};

struct object_class {
    size_t size;
    /* The details are arg[2] onwards of EMU_CREATE. */
    void (*init)(void *object, const uint64_t *details);
    void (*release)(void *object);
    /* May be NULL. */
    void (*report_status)(const void *object, const struct emu_status *status);
};

/* Finds what a kernel's handle names. OWN also insists that the kernel has selected its context. */
#define SHARED(handle, kind) object_resolve(handle, kind, false, __func__)
#define OWN(handle, kind) object_resolve(handle, kind, true, __func__)

void object_create(const struct object_class *class, const uint64_t *arg);
void object_destroy(uint64_t handle);
/* Writes the counters of one object to shared memory, or for 0 the stalls of all. */
void objects_report_status(uint64_t handle);
void *object_find(uint64_t handle);
void *object_resolve(uint64_t handle, enum emu_kind kind, bool own_context, const char *function);

#endif
