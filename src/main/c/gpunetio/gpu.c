#include "gpu.h"

#include <string.h>
#include <sys/mman.h>

#include "gpi/gpi.h"

#define GPU_PAGE_BYTES 65536
#define GPU_BYTES (4ull << 30)
#define FRESH_MEMORY_BYTE 0x5a

int cuDeviceGetByPCIBusId(int *device, const char *address);

struct doca_gpu {
    struct emu_object object;
    struct link allocations;
    size_t allocated;
};

struct allocation {
    struct emu_object object;
    struct link link;
    unsigned char *bytes;
    size_t size;
};

doca_error_t doca_gpu_create(const char *gpu_bus_id, struct doca_gpu **gpu_dev) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NOT_NULL(gpu_bus_id);
    REQUIRE_CUDA();
    int device;
    EMU_REQUIRE(cuDeviceGetByPCIBusId(&device, gpu_bus_id) == 0, NOT_FOUND, "the only GPU is at " GPU_ADDRESS);
    EMU_NEW(gpu_dev, EMU_GPU);
    list_init(&(*gpu_dev)->allocations);
    return DOCA_SUCCESS;
}

doca_error_t doca_gpu_destroy(struct doca_gpu *gpu_dev) {
    EMU_CALL(gpu_dev, EMU_GPU);
    return emu_object_destroy(gpu_dev);
}

doca_error_t doca_gpu_mem_alloc(struct doca_gpu *gpu_dev, size_t size, size_t alignment, enum doca_gpu_mem_type mtype,
                                void **memptr_gpu, void **memptr_cpu) {
    EMU_CALL(gpu_dev, EMU_GPU);
    REQUIRE_CUDA();
    EMU_REQUIRE(size > 0 && (alignment & (alignment - 1)) == 0 && mtype <= DOCA_GPU_MEM_TYPE_CPU_GPU && memptr_gpu &&
                    (memptr_cpu || mtype == DOCA_GPU_MEM_TYPE_GPU),
                INVALID_VALUE, "the size, alignment, type or an output is not valid");
    void *bytes = NULL;
    EMU_REQUIRE(size <= GPU_BYTES - gpu_dev->allocated &&
                    posix_memalign(&bytes, alignment > GPU_PAGE_BYTES ? alignment : GPU_PAGE_BYTES, size) == 0,
                NO_MEMORY, "the GPU has no room for %zu more bytes", size);
    struct allocation *allocation = emu_object_new(EMU_GPU_MEMORY, sizeof(*allocation));
    allocation->bytes = *memptr_gpu = memset(bytes, FRESH_MEMORY_BYTE, size);
    gpu_dev->allocated += allocation->size = size;
    list_append(&gpu_dev->allocations, &allocation->link);
    emu_need(allocation, gpu_dev);
    if (memptr_cpu)
        *memptr_cpu = mtype == DOCA_GPU_MEM_TYPE_GPU ? NULL : bytes;
    return DOCA_SUCCESS;
}

static doca_error_t find(struct doca_gpu *gpu, const void *address, struct allocation **found) {
    FOR_EACH (allocation, struct allocation, link, &gpu->allocations) {
        if (allocation->bytes == address)
            EMU_RETURN(found, allocation);
    }
    return emu_misuse(DOCA_ERROR_INVALID_VALUE, "the address starts no live allocation of this GPU");
}

doca_error_t doca_gpu_mem_free(struct doca_gpu *gpu, void *memptr_gpu) {
    EMU_CALL(gpu, EMU_GPU);
    REQUIRE_CUDA();
    struct allocation *allocation = NULL;
    EMU_TRY(find(gpu, memptr_gpu, &allocation));
    gpu->allocated -= allocation->size;
    list_remove(&allocation->link);
    free(allocation->bytes);
    return emu_object_destroy(allocation);
}

/* The descriptor has the right size and no contents: an mmap over it uses the address. */
doca_error_t doca_gpu_dmabuf_fd(struct doca_gpu *gpu_dev, void *memptr_gpu, size_t size, int *dmabuf_fd) {
    EMU_CALL(gpu_dev, EMU_GPU);
    REQUIRE_CUDA();
    struct allocation *allocation = NULL;
    EMU_TRY(find(gpu_dev, memptr_gpu, &allocation));
    EMU_REQUIRE(dmabuf_fd && size <= allocation->size, INVALID_VALUE, "the size is beyond the allocation");
    int fd = memfd_create("gpu-dmabuf", MFD_CLOEXEC);
    if (fd < 0 || ftruncate(fd, (off_t)size) != 0) {
        close(fd);
        return emu_fail(DOCA_ERROR_NOT_SUPPORTED, "cannot make a dmabuf");
    }
    EMU_RETURN(dmabuf_fd, fd);
}

doca_error_t doca_gpu_gpi_export_channel(struct doca_gpu_gpi_channel *ch, struct doca_gpu_dev_gpi_channel **ch_dev) {
    EMU_CALL(NULL, EMU_NOTHING);
    REQUIRE_CUDA();
    const struct doca_gpi_channel *channel = emu_find_handle((uintptr_t)ch ^ CPU_SIDE_BIT);
    EMU_FORBID(channel == NULL || channel->object.kind != EMU_GPI_CHANNEL, INVALID_VALUE,
               "the handle is of no live channel");
    EMU_RETURN(ch_dev, (struct doca_gpu_dev_gpi_channel *)emu_handle_of(channel));
}
