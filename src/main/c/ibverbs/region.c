/* A memory region is an mmap on the device of its protection domain, and an ibv_pd is DOCA's own protection domain. */
#include <doca_dev.h>
#include <doca_mmap.h>
#include <doca_verbs.h>
#include <infiniband/verbs.h>

#include "core/call/call.h"

struct region {
    struct ibv_mr mr;
    struct doca_dev *dev;
    struct doca_mmap *mmap;
};

static doca_error_t start(struct region *region, int access) {
    uint32_t permissions = (access & IBV_ACCESS_LOCAL_WRITE ? DOCA_ACCESS_FLAG_LOCAL_READ_WRITE : 0) |
                           (access & IBV_ACCESS_REMOTE_WRITE ? DOCA_ACCESS_FLAG_RDMA_WRITE : 0) |
                           (access & IBV_ACCESS_REMOTE_READ ? DOCA_ACCESS_FLAG_RDMA_READ : 0);
    EMU_TRY(doca_verbs_pd_as_doca_dev((struct doca_verbs_pd *)region->mr.pd, &region->dev));
    EMU_TRY(doca_mmap_create(&region->mmap));
    EMU_TRY(doca_mmap_add_dev(region->mmap, region->dev));
    EMU_TRY(doca_mmap_set_memrange(region->mmap, region->mr.addr, region->mr.length));
    EMU_TRY(doca_mmap_set_permissions(region->mmap, permissions));
    EMU_TRY(doca_mmap_start(region->mmap));
    return doca_mmap_dev_get_dpa_handle(region->mmap, region->dev, &region->mr.lkey);
}

struct ibv_mr *ibv_reg_mr(struct ibv_pd *pd, void *addr, size_t length, int access) {
    struct region *region = emu_alloc(sizeof(*region));
    region->mr = (struct ibv_mr){.pd = pd, .addr = addr, .length = length};
    if (start(region, access) != DOCA_SUCCESS) {
        ibv_dereg_mr(&region->mr);
        errno = EINVAL;
        return NULL;
    }
    region->mr.rkey = region->mr.lkey;
    return &region->mr;
}

int ibv_dereg_mr(struct ibv_mr *mr) {
    struct region *region = CONTAINER(mr, struct region, mr);
    if (region->mmap && doca_mmap_destroy(region->mmap) != DOCA_SUCCESS)
        return EBUSY;
    doca_error_t status = doca_dev_close(region->dev);
    free(region);
    return status == DOCA_SUCCESS ? 0 : EIO;
}
