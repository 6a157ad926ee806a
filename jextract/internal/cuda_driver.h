/* The calls of the CUDA driver API that give doca_gpu_create its context, and copy memory. Each returns a CUresult. */
#ifndef DOCA4J_CUDA_DRIVER_H_
#define DOCA4J_CUDA_DRIVER_H_

#define CU_STREAM_NON_BLOCKING 1

int cuInit(unsigned flags);
int cuDeviceGet(int *device, int ordinal);
int cuDeviceGetByPCIBusId(int *device, const char *address);
int cuDeviceGetPCIBusId(char *address, int capacity, int device);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxRelease_v2(int device);
int cuCtxPushCurrent_v2(void *context);
int cuCtxPopCurrent_v2(void **context);
int cuStreamCreate(void **stream, unsigned flags);
int cuStreamSynchronize(void *stream);
int cuStreamDestroy_v2(void *stream);
int cuMemcpyHtoDAsync_v2(unsigned long long target, const void *source, unsigned long bytes, void *stream);
int cuMemcpyDtoHAsync_v2(void *target, unsigned long long source, unsigned long bytes, void *stream);

#endif
