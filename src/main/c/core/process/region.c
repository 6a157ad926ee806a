#include "region.h"

#include "checker.h"

/* Keys differ between processes, so that one peer's key means nothing to another. Each frame needs this. */
static uint32_t key_base(void) {
    static _Atomic uint32_t base;
    if (base == 0)
        base = (uint32_t)getpid() * 2654435761u >> 2 | 0x40000000;
    return base;
}

uint32_t emu_region_key(const struct doca_mmap *mmap) {
    return mmap->bytes ? key_base() + (uint32_t)mmap->object.id : (uint32_t)mmap->descriptor.name;
}

struct doca_mmap *emu_region_find(const struct emu_process *process, uint64_t key) {
    struct doca_mmap *mmap = emu_find(EMU_MMAP, key - key_base());
    bool is_foreign = mmap && process && mmap->dpa && mmap->dpa->base->process != process;
    return mmap && mmap->started && mmap->bytes && !is_foreign ? mmap : NULL;
}

static void note_access(struct emu_process *process, uint64_t address, uint64_t length, uint32_t access) {
    bool writes = access & (DOCA_ACCESS_FLAG_LOCAL_READ_WRITE | DOCA_ACCESS_FLAG_RDMA_WRITE);
    if (!writes) {
        emu_checker_note_read(process, address, length, EMU_READER_NIC);
        emu_checker_note_look(process);
    }
    if (writes || access & DOCA_ACCESS_FLAG_RDMA_ATOMIC)
        emu_checker_note_write(process, address, length);
}

static unsigned char *bytes_in(const struct doca_mmap *mmap, uint64_t address, uint64_t length, uint32_t access) {
    if (mmap == NULL || !emu_mmap_holds(mmap, address, length) || (mmap->permissions & access) != access)
        return NULL;
    if (mmap->dpa)
        note_access(mmap->dpa->base->process, address, length, access);
    return mmap->bytes + (address - mmap->address);
}

unsigned char *emu_region_bytes(const struct emu_process *process, uint64_t key, uint64_t address, uint64_t length,
                                uint32_t access) {
    return bytes_in(emu_region_find(process, key), address, length, access);
}

unsigned char *emu_domain_bytes(const struct doca_dev *dev, uint64_t key, uint64_t address, uint64_t length,
                                uint32_t access) {
    const struct doca_mmap *mmap = emu_region_find(NULL, key);
    return mmap && emu_mmap_is_on(mmap, dev) ? bytes_in(mmap, address, length, access) : NULL;
}

bool emu_mmap_is_on(const struct doca_mmap *mmap, const struct doca_dev *dev) {
    for (unsigned i = 0; i < mmap->object.need_count; i++)
        if (mmap->object.needs[i]->kind == EMU_DEV && emu_same_domain((struct doca_dev *)mmap->object.needs[i], dev))
            return true;
    return mmap->dpa && emu_same_domain(mmap->dpa->dev, dev);
}
