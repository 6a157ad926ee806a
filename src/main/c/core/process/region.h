/* Started mmaps, by the 32-bit key that kernels and peers name them with. */
#ifndef EMU_REGION_H_
#define EMU_REGION_H_

#include "process.h"

/* An imported mmap has the key that its owner gave it. */
uint32_t emu_region_key(const struct doca_mmap *mmap);

/* NULL for an unknown key, and for DPA memory of another process. Any process may be named by NULL. */
struct doca_mmap *emu_region_find(const struct emu_process *process, uint64_t key);

/* NULL unless the mmap holds the whole range and grants the access. */
unsigned char *emu_region_bytes(const struct emu_process *process, uint64_t key, uint64_t address, uint64_t length,
                                uint32_t access);

/* The same for a queue of a device, which reaches only its own protection domain. */
unsigned char *emu_domain_bytes(const struct doca_dev *dev, uint64_t key, uint64_t address, uint64_t length,
                                uint32_t access);

bool emu_mmap_is_on(const struct doca_mmap *mmap, const struct doca_dev *dev);

static inline bool emu_mmap_holds(const struct doca_mmap *mmap, uint64_t address, uint64_t length) {
    return address >= mmap->address && length <= mmap->length && address - mmap->address <= mmap->length - length;
}

#endif
