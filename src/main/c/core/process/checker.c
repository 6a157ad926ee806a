#include "checker.h"

#include "core/written.h"

#define SMALLEST_GAP 256
/* A struct that is much larger than its small buffer reaches far. Such gaps may take an eighth of the addresses. */
#define WIDE_GAP (64 << 10)
#define MAX_WIDE_GAPS 1024
#define LARGEST_GAP (1 << 20)
#define RETIRED_BYTES (256 << 20)

static void ask_about_stores(struct emu_process *process, struct emu_message *message) {
    if (process->shared->threads_with_unwritten_stores > 0)
        emu_process_consult(process, message);
}

void emu_checker_note_read(struct emu_process *process, uint64_t address, uint64_t size, enum emu_reader reader) {
    if (process->checked)
        ask_about_stores(process, &(struct emu_message){.op = EMU_MEMORY_READ, .arg = {address, size, reader}});
}

void emu_checker_note_write(struct emu_process *process, uint64_t address, uint64_t size) {
    emu_checker_note_signal(process);
    if (!process->checked)
        return;
    emu_mark_written(emu_process_written(process), address - process->heap_address, size);
    ask_about_stores(process, &(struct emu_message){.op = EMU_MEMORY_WRITE, .arg = {address, size}});
}

uint64_t emu_checker_gap(const struct emu_process *process, uint64_t size) {
    bool is_wide = process->block_count < MAX_WIDE_GAPS && process->block_count * WIDE_GAP < process->heap_span / 8;
    uint64_t least = is_wide ? WIDE_GAP : SMALLEST_GAP;
    return !process->checked ? 0 : size < least ? least : size < LARGEST_GAP ? size : LARGEST_GAP;
}

static void replace_retired(struct emu_process *process, struct emu_block **place, struct emu_block *block) {
    if (*place)
        emu_heap_free(&process->heap, *place);
    *place = block;
}

void emu_checker_retire(struct emu_process *process, struct emu_block *block) {
    /* Large blocks take turns in one place, which bounds the room that they all hold. */
    if (block->span > RETIRED_BYTES / EMU_RETIRED_BLOCKS)
        replace_retired(process, &process->large_retired, block);
    else
        replace_retired(process, &process->retired[process->retired_count++ % EMU_RETIRED_BLOCKS], block);
    block->owner = NULL;
}

void emu_checker_free_retired(struct emu_process *process) {
    replace_retired(process, &process->large_retired, NULL);
    for (unsigned i = 0; i < EMU_RETIRED_BLOCKS; i++)
        replace_retired(process, &process->retired[i], NULL);
}
