#include "region.h"

#include <search.h>

static void *regions;

static int compare_keys(const void *left, const void *right) {
    uint32_t a = emu_region_key(left), b = emu_region_key(right);
    return (a > b) - (a < b);
}

void emu_region_add(struct doca_mmap *mmap) {
    if (tsearch(mmap, &regions, compare_keys) == NULL)
        abort();
}

void emu_region_remove(struct doca_mmap *mmap) {
    tdelete(mmap, &regions, compare_keys);
}

struct doca_mmap *emu_region_find(const struct emu_process *process, uint64_t key) {
    struct doca_mmap wanted = {.object.id = key};
    struct doca_mmap **found = key == emu_region_key(&wanted) ? tfind(&wanted, &regions, compare_keys) : NULL;
    if (found == NULL || (process && (*found)->dpa && (*found)->dpa->base->process != process))
        return NULL;
    return *found;
}

unsigned char *emu_region_bytes(const struct emu_process *process, uint64_t key, uint64_t address, uint64_t length,
                                uint32_t access) {
    const struct doca_mmap *mmap = emu_region_find(process, key);
    if (mmap == NULL || !emu_mmap_holds(mmap, address, length) || (mmap->permissions & access) != access)
        return NULL;
    return mmap->bytes + (address - mmap->address);
}
