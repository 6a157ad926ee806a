/* The GPU device and its memory, as far as GPI needs them. */
#ifndef DOCA_GPUNETIO_H_
#define DOCA_GPUNETIO_H_

#include <doca_error.h>
#include <doca_types.h>

#ifdef __cplusplus
extern "C" {
#endif

struct doca_gpu;
struct doca_gpu_dev_gpi_channel;
struct doca_gpu_gpi_channel;

doca_error_t doca_gpu_create(const char *gpu_bus_id, struct doca_gpu **gpu_dev);
doca_error_t doca_gpu_destroy(struct doca_gpu *gpu_dev);
doca_error_t doca_gpu_mem_alloc(struct doca_gpu *gpu_dev, size_t size, size_t alignment, enum doca_gpu_mem_type mtype,
                                void **memptr_gpu, void **memptr_cpu);
doca_error_t doca_gpu_mem_free(struct doca_gpu *gpu, void *memptr_gpu);
doca_error_t doca_gpu_dmabuf_fd(struct doca_gpu *gpu_dev, void *memptr_gpu, size_t size, int *dmabuf_fd);
doca_error_t doca_gpu_gpi_export_channel(struct doca_gpu_gpi_channel *ch, struct doca_gpu_dev_gpi_channel **ch_dev);

#ifdef __cplusplus
}
#endif

#endif
