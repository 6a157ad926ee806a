/*
 * Just enough of the CUDA driver to have a context and to copy. The real libdoca_gpunetio links to libcuda, so doca4j
 * looks these up through it, and a real CUDA in the same process is not disturbed.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu.h"

enum {
    SUCCESS,
    OUT_OF_MEMORY = 2,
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

/* A copy is put off until the next call on its stream, so that a caller who does not synchronise sees no bytes. */
struct stream {
    void *target;
    const void *source;
    size_t bytes;
};

int cuStreamCreate(void **stream, unsigned flags) {
    (void)flags;
    if (!doca4j_emu_has_cuda_context())
        return INVALID_CONTEXT;
    *stream = calloc(1, sizeof(struct stream));
    return *stream ? SUCCESS : OUT_OF_MEMORY;
}

static int enqueue(struct stream *stream, struct stream next) {
    if (!doca4j_emu_has_cuda_context())
        return INVALID_CONTEXT;
    if (stream->bytes > 0)
        memcpy(stream->target, stream->source, stream->bytes);
    *stream = next;
    return SUCCESS;
}

int cuStreamSynchronize(void *stream) {
    return enqueue(stream, (struct stream){0});
}

int cuStreamDestroy_v2(void *stream) {
    int result = cuStreamSynchronize(stream);
    if (result == SUCCESS)
        free(stream);
    return result;
}

int cuMemcpyHtoDAsync_v2(unsigned long long target, const void *source, size_t bytes, void *stream) {
    return enqueue(stream, (struct stream){(void *)(uintptr_t)target, source, bytes});
}

int cuMemcpyDtoHAsync_v2(void *target, unsigned long long source, size_t bytes, void *stream) {
    return enqueue(stream, (struct stream){target, (const void *)(uintptr_t)source, bytes});
}
