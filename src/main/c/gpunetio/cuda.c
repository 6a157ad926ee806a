/*
 * Just enough of the CUDA driver to have a context. The real libdoca_gpunetio links to libcuda, so doca4j looks these
 * up through it, and a real CUDA in the same process is not disturbed.
 */
#include <stdio.h>
#include <string.h>

#include "gpu.h"

enum {
    SUCCESS,
    NOT_INITIALIZED = 3,
    INVALID_DEVICE = 101,
    INVALID_CONTEXT = 201
};

static atomic_bool initialised;
static atomic_int retained;
static _Thread_local unsigned pushed;

bool doca4j_emu_has_cuda_context(void) {
    return pushed > 0 && retained > 0;
}

static int check(bool is_our_device) {
    return !initialised ? NOT_INITIALIZED : is_our_device ? SUCCESS : INVALID_DEVICE;
}

int cuInit(unsigned flags) {
    initialised = flags == 0;
    return check(true);
}

int cuDeviceGet(int *device, int ordinal) {
    *device = 0;
    return check(ordinal == 0);
}

int cuDeviceGetByPCIBusId(int *device, const char *address) {
    *device = 0;
    return check(strcasecmp(address, GPU_ADDRESS) == 0 || strcasecmp(address, strchr(GPU_ADDRESS, ':') + 1) == 0);
}

int cuDeviceGetPCIBusId(char *address, int capacity, int device) {
    snprintf(address, (size_t)capacity, GPU_ADDRESS);
    return check(device == 0);
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &retained;
    retained += check(device == 0) == SUCCESS;
    return check(device == 0);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    if (device != 0 || retained == 0)
        return INVALID_CONTEXT;
    retained--;
    return SUCCESS;
}

int cuCtxPushCurrent_v2(void *context) {
    if (context != &retained || retained == 0)
        return INVALID_CONTEXT;
    pushed++;
    return SUCCESS;
}

int cuCtxPopCurrent_v2(void **context) {
    if (pushed == 0)
        return INVALID_CONTEXT;
    pushed--;
    *context = &retained;
    return SUCCESS;
}
