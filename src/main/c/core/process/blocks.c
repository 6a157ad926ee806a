/* Allocates and frees blocks of a DPA process's heap, and tells the process of them where it must know. */
#include <sys/mman.h>

#include "checker.h"
#include "core/written.h"

#define LARGE_BLOCK (1 << 20)

static struct emu_block *find_room(struct emu_process *process, uint64_t size) {
    uint64_t with_gap = size + emu_checker_gap(process, size);
    struct emu_block *block = emu_heap_alloc(&process->heap, with_gap);
    if (block)
        return block;
    emu_checker_free_retired(process);
    return emu_heap_alloc(&process->heap, with_gap);
}

struct emu_block *emu_process_alloc(struct emu_process *process, uint64_t size, enum emu_block_use use) {
    struct emu_block *block = find_room(process, size);
    if (block == NULL)
        return NULL;
    block->size = size;
    process->block_count++;
    uint64_t address = emu_block_address(process, block);
    memset(emu_process_bytes(process, address), EMU_FRESH_HEAP_BYTE, size);
    if (process->checked)
        memset(emu_process_written(process) + block->offset / 8, use == EMU_BLOCK_OF_USER ? 0 : 0xff, (size + 7) / 8);
    struct emu_message notice = {.op = EMU_MEMORY_ALLOC,
                                 .arg = {address, size, block->span, use == EMU_BLOCK_OF_WINDOW}};
    if (process->sanitized || process->checked)
        emu_process_consult(process, &notice);
    return block;
}

static void give_pages_back(const unsigned char *bytes, uint64_t size) {
    uintptr_t page = (uintptr_t)getpagesize(), first_page = ((uintptr_t)bytes + page - 1) / page * page;
    madvise((void *)first_page, ((uintptr_t)bytes + size - first_page) / page * page, MADV_REMOVE);
}

void emu_process_free(struct emu_process *process, struct emu_block *block) {
    uint64_t address = emu_block_address(process, block);
    struct emu_message notice = {.op = EMU_MEMORY_FREE, .arg = {address, block->size}};
    if ((process->sanitized || process->checked || emu_process_has_launches(process)) &&
        emu_process_ask_if_alive(process, &notice))
        emu_violation(emu_current_call()->function, "DPA memory is freed under a launch that was given it");
    if (block->size >= LARGE_BLOCK) {
        give_pages_back(emu_process_bytes(process, address), block->size);
        give_pages_back(emu_process_written(process) + block->offset / 8, block->size / 8);
    }
    process->block_count--;
    /* A process that was stopped may still be in the middle of using the block. */
    if (process->checked || emu_process_has_deferred_commands(process))
        emu_checker_retire(process, block);
    else
        emu_heap_free(&process->heap, block);
}

struct emu_block *emu_process_find(const struct emu_process *process, uint64_t address, uint64_t size) {
    struct emu_block *block = emu_heap_find(&process->heap, address - process->heap_address, size);
    return block && block->owner ? block : NULL;
}
