/* Divides the shared memory of a DPA process. The books stay on the host, out of a kernel's reach. */
#ifndef EMU_HEAP_H_
#define EMU_HEAP_H_

#include "core/call/call.h"

struct emu_block {
    struct link by_offset;
    uint64_t offset, span;
    /* The bytes that were asked for, or 0 while it is free. */
    uint64_t size;
    /* Its doca_dpa_mem_alloc object, or NULL for the emulator's own blocks. */
    struct emu_object *owner;
};

struct emu_heap {
    struct link blocks;
    /* Free blocks are ordered by their span, and used ones by their offset. */
    void *free_tree, *used_tree;
};

void emu_heap_init(struct emu_heap *heap, uint64_t span);
void emu_heap_release(struct emu_heap *heap);
struct emu_block *emu_heap_alloc(struct emu_heap *heap, uint64_t size);
void emu_heap_free(struct emu_heap *heap, struct emu_block *block);

/* The used block that holds the whole range, or NULL. */
struct emu_block *emu_heap_find(const struct emu_heap *heap, uint64_t offset, uint64_t size);

#endif
