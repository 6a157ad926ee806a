/* The calls of the CUDA driver API that give doca_gpu_create the context that it needs. Each returns a CUresult. */
#ifndef DOCA4J_CUDA_DRIVER_H_
#define DOCA4J_CUDA_DRIVER_H_

int cuInit(unsigned flags);
int cuDeviceGet(int *device, int ordinal);
int cuDeviceGetByPCIBusId(int *device, const char *address);
int cuDeviceGetPCIBusId(char *address, int capacity, int device);
int cuDevicePrimaryCtxRetain(void **context, int device);
int cuDevicePrimaryCtxRelease_v2(int device);
int cuCtxPushCurrent_v2(void *context);
int cuCtxPopCurrent_v2(void **context);

#endif
