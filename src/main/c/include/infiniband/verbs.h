/* The part of libibverbs with which NVIDIA's samples register the buffers of Ethernet queues. */
#ifndef INFINIBAND_VERBS_H
#define INFINIBAND_VERBS_H

/* Programs count on the real header for these. */
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ibv_context;
struct ibv_pd;

enum ibv_access_flags {
    IBV_ACCESS_LOCAL_WRITE = 1,
    IBV_ACCESS_REMOTE_WRITE = 2,
    IBV_ACCESS_REMOTE_READ = 4,
};

struct ibv_mr {
    struct ibv_context *context;
    struct ibv_pd *pd;
    void *addr;
    size_t length;
    uint32_t handle, lkey, rkey;
};

/* Returns NULL and sets errno if it fails. */
struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access);
/* Returns 0 or an errno value. */
int ibv_dereg_mr(struct ibv_mr *mr);

#ifdef __cplusplus
}
#endif

#endif
