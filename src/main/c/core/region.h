/* Started mmaps, by the 32-bit key that kernels name them with. */
#ifndef EMU_REGION_H_
#define EMU_REGION_H_

#include "process.h"

static inline uint32_t emu_region_key(const struct doca_mmap *mmap) {
    return (uint32_t)mmap->object.id | 0x40000000;
}

void emu_region_add(struct doca_mmap *mmap);
void emu_region_remove(struct doca_mmap *mmap);

/* NULL for an unknown key, and for DPA memory of another process. Any process may be named by NULL. */
struct doca_mmap *emu_region_find(const struct emu_process *process, uint64_t key);

/* NULL unless the mmap holds the whole range and grants the access. */
unsigned char *emu_region_bytes(const struct emu_process *process, uint64_t key, uint64_t address, uint64_t length,
                                uint32_t access);

static inline bool emu_mmap_holds(const struct doca_mmap *mmap, uint64_t address, uint64_t length) {
    return address >= mmap->address && length <= mmap->length && address - mmap->address <= mmap->length - length;
}

#endif
