#include "checker.h"

#define SMALLEST_GAP 256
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
    if (process->checked)
        ask_about_stores(process, &(struct emu_message){.op = EMU_MEMORY_WRITE, .arg = {address, size}});
}

uint64_t emu_checker_gap(const struct emu_process *process, uint64_t size) {
    return !process->checked ? 0 : size < SMALLEST_GAP ? SMALLEST_GAP : size < LARGEST_GAP ? size : LARGEST_GAP;
}

void emu_checker_retire(struct emu_process *process, struct emu_block *block) {
    if (block->span > RETIRED_BYTES / EMU_RETIRED_BLOCKS) {
        /* Large blocks take turns in one place, which bounds the room that they all hold. */
        if (process->large_retired)
            emu_heap_free(&process->heap, process->large_retired);
        process->large_retired = block;
    } else {
        struct emu_block **place = &process->retired[process->retired_count++ % EMU_RETIRED_BLOCKS];
        if (*place)
            emu_heap_free(&process->heap, *place);
        *place = block;
    }
    block->owner = NULL;
}
