/* Buffers, windows and asynchronous copies, as kernels see them. */
#ifndef DOCA_DPA_DEV_BUF_H_
#define DOCA_DPA_DEV_BUF_H_

#include <doca_dpa_dev.h>

typedef uint32_t doca_dpa_dev_mmap_t;
typedef uint64_t doca_dpa_dev_buf_t;
typedef uint64_t doca_dpa_dev_buf_arr_t;

doca_dpa_dev_uintptr_t doca_dpa_dev_buf_get_external_ptr(doca_dpa_dev_buf_t buf);
void doca_dpa_dev_post_buf_memcpy(doca_dpa_dev_async_ops_t async_ops_handle, doca_dpa_dev_buf_t dst_buf_handle,
                                  doca_dpa_dev_buf_t src_buf_handle, uint32_t flags);
void doca_dpa_dev_post_memcpy(doca_dpa_dev_async_ops_t async_ops_handle, doca_dpa_dev_mmap_t dst_mmap_handle,
                              uint64_t dst_addr, doca_dpa_dev_mmap_t src_mmap_handle, uint64_t src_addr, size_t length,
                              uint32_t flags);
doca_dpa_dev_uintptr_t doca_dpa_dev_mmap_get_external_ptr(doca_dpa_dev_mmap_t mmap_handle, uint64_t addr);

struct doca_dpa_dev_buf {
    uintptr_t addr;
    uint64_t len;
    doca_dpa_dev_mmap_t mmap;
    unsigned char reserved[12];
} __attribute__((packed));

struct doca_dpa_dev_buf_arr {
    struct doca_dpa_dev_buf *bufs;
    unsigned char reserved[20];
} __attribute__((aligned(64)));

static inline doca_dpa_dev_buf_t doca_dpa_dev_buf_array_get_buf(doca_dpa_dev_buf_arr_t buf_arr,
                                                                const uint64_t buf_idx) {
    return (doca_dpa_dev_buf_t)(((struct doca_dpa_dev_buf_arr *)buf_arr)->bufs + buf_idx);
}

static inline void doca_dpa_dev_buf_set_addr(doca_dpa_dev_buf_t buf, uintptr_t addr) {
    ((struct doca_dpa_dev_buf *)buf)->addr = addr;
}

static inline uintptr_t doca_dpa_dev_buf_get_addr(doca_dpa_dev_buf_t buf) {
    return ((struct doca_dpa_dev_buf *)buf)->addr;
}

static inline void doca_dpa_dev_buf_set_len(doca_dpa_dev_buf_t buf, size_t len) {
    ((struct doca_dpa_dev_buf *)buf)->len = len;
}

static inline uint64_t doca_dpa_dev_buf_get_len(doca_dpa_dev_buf_t buf) {
    return ((struct doca_dpa_dev_buf *)buf)->len;
}

static inline void doca_dpa_dev_buf_set_mmap(doca_dpa_dev_buf_t buf, doca_dpa_dev_mmap_t mmap) {
    ((struct doca_dpa_dev_buf *)buf)->mmap = mmap;
}

static inline doca_dpa_dev_mmap_t doca_dpa_dev_buf_get_mmap(doca_dpa_dev_buf_t buf) {
    return ((struct doca_dpa_dev_buf *)buf)->mmap;
}

#endif
