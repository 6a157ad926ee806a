/* Types that several DOCA libraries share. */
#ifndef DOCA_TYPES_H_
#define DOCA_TYPES_H_

#include <stddef.h>
#include <stdint.h>

#define DOCA_GID_BYTE_LENGTH 16

enum doca_access_flag {
    DOCA_ACCESS_FLAG_LOCAL_READ_ONLY = 0,
    DOCA_ACCESS_FLAG_LOCAL_READ_WRITE = 1,
    DOCA_ACCESS_FLAG_RDMA_READ = 2,
    DOCA_ACCESS_FLAG_RDMA_WRITE = 4,
    DOCA_ACCESS_FLAG_RDMA_ATOMIC = 8,
    DOCA_ACCESS_FLAG_PCI_READ_ONLY = 16,
    DOCA_ACCESS_FLAG_PCI_READ_WRITE = 32,
    DOCA_ACCESS_FLAG_PCI_RELAXED_ORDERING = 64,
};

enum doca_pci_func_type {
    DOCA_PCI_FUNC_TYPE_PF = 0,
    DOCA_PCI_FUNC_TYPE_VF = 1,
    DOCA_PCI_FUNC_TYPE_SF = 2,
};

enum doca_mtu_size {
    DOCA_MTU_SIZE_256_BYTES = 0,
    DOCA_MTU_SIZE_512_BYTES = 1,
    DOCA_MTU_SIZE_1K_BYTES = 2,
    DOCA_MTU_SIZE_2K_BYTES = 3,
    DOCA_MTU_SIZE_4K_BYTES = 4,
    DOCA_MTU_SIZE_RAW_ETHERNET = 5,
};

enum doca_gpu_mem_type {
    DOCA_GPU_MEM_TYPE_GPU = 0,
    DOCA_GPU_MEM_TYPE_GPU_CPU = 1,
    DOCA_GPU_MEM_TYPE_CPU_GPU = 2,
};

union doca_data {
    void *ptr;
    uint64_t u64;
};

typedef uint16_t doca_be16_t;
typedef uint32_t doca_be32_t;
typedef int doca_event_handle_t;
typedef doca_event_handle_t doca_notification_handle_t;

#endif
